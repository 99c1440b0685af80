"""JSON Lines: one `{"id", "text", "predicates"}` for each record, with its other fields."""

import base64
import json
from collections.abc import Iterable, Sequence
from datetime import date, time
from typing import Any

from qanom_seq2seq.formats.escaping import escape_controls
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.outputs.result import OutputFormat, Result, free_names, utf8
from qanom_seq2seq.scheme.output import predicate_dicts

KEYS = ("id", "text", "tokens", "predicates", "error")


def result_dict(result: Result) -> Json:
    record = result.record
    own = {"id": record.id, "text": record.text}
    if record.tokens is not None:
        own["tokens"] = list(record.tokens)
    own["predicates"] = predicate_dicts(result.document)
    if result.error is not None:
        own["error"] = result.error
    return own | dict(zip(free_names(record.fields, KEYS), record.fields.values(), strict=True))


def json_lines(values: Iterable[Any]) -> bytes:
    return utf8("".join(f"{to_json(value)}\n" for value in values))


def to_json(value: Any) -> str:
    """Strict JSON, with null for NaN, and strings for the types that only Parquet has."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=_spell)
    except ValueError:
        return to_json(json.loads(json.dumps(value, default=_spell), parse_constant=lambda _: None))
    return escape_controls(text)


def as_text(value: Any) -> str | None:
    """A value for a column of text: a string as it is, and anything else as JSON."""
    if value is None or isinstance(value, str):
        return value
    return to_json(value) if isinstance(value, int | float | list | dict) else _spell(value)


def _spell(value: Any) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def _encode(results: Sequence[Result]) -> bytes:
    return json_lines(map(result_dict, results))


JSONL = OutputFormat("jsonl", _encode)
