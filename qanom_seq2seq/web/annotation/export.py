"""Writing labels to a file, whole or not at all."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.bank import write_bank
from qanom_seq2seq.formats.qanom_csv import write_qanom_csv
from qanom_seq2seq.scheme import Sentence
from qanom_seq2seq.web.annotation.project import is_project


def export(sentences: Sequence[Sentence], path: Path, overwrite: bool = False) -> None:
    """Write QANom CSV or QA-SRL Bank JSONL, by the file's name."""
    write = {".csv": write_qanom_csv, ".jsonl": write_bank}.get(path.suffix.lower())
    if write is None:
        raise InputError(f"{path}: the name must end in .csv or .jsonl")
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder")
    if is_project(path):
        raise InputError(f"{path} is an annotation project, and is never overwritten")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; give --overwrite to replace it")
    with TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        draft = Path(folder, path.name)
        with draft.open("w", encoding="utf-8", newline="") as file:
            write(sentences, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
