"""A JSON object whose shape is not ours to define."""

from typing import Any

Json = dict[str, Any]
