"""The project's files that go into Hub repositories, and folders that are written whole."""

import filecmp
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

from qanom_seq2seq.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]
PROJECT = PACKAGE / "_project" if (PACKAGE / "_project").is_dir() else PACKAGE.parent
"""Holds `hub/`, `app.py` and the project's metadata: the checkout, or their copy in a wheel."""


def filled(template: str, **values: str) -> str:
    """The text of a file in `hub/`, with its `$names` filled in."""
    return Template((PROJECT / "hub" / template).read_text(encoding="utf-8")).substitute(values)


@contextmanager
def draft_of(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files go to `folder` once all is well. None replaces another file."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder")
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        yield draft
        for file in draft.rglob("*"):
            old = folder / file.relative_to(draft)
            if file.is_file() and old.exists() and not filecmp.cmp(file, old, shallow=False):
                raise InputError(f"{old} would be overwritten; remove it or choose another folder")
        for file in draft.rglob("*"):
            if file.is_file():
                new = folder / file.relative_to(draft)
                new.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, new)
