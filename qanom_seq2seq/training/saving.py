"""Writing a run's files, so that a full disk costs only the steps since the last checkpoint."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from qanom_seq2seq.errors import ModelError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:
        # After a write has failed, torch raises an error of its own as it closes the archive.
        cause = error.__context__ if isinstance(error, RuntimeError) else error
        if not isinstance(cause, OSError) or not cause.strerror:
            raise
        raise ModelError(
            f"cannot write {path}: {cause.strerror}; "
            "once that is mended, the same command goes on from the last checkpoint"
        ) from error


def save_state(state: dict[str, Any], path: Path) -> None:
    """Replace the file whole, or leave it as it was."""
    partial = path.with_suffix(".partial")
    with writing(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:  # Given a path, torch hides why a write failed.
                torch.save(state, file)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
