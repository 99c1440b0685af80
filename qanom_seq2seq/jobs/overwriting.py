"""Keep a command from writing over a file that it reads, by whatever name or link."""

import os
import stat
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.inputs import STDIN, ReadOptions, select_files
from qanom_seq2seq.formats.inputs.selection import Selection


def check_not_an_input(output: Path | None, inputs: Iterable[str | Path | None]) -> None:
    """No `output` stands for standard output. An input may be absent, or no file at all."""
    written = _written(output)
    for path in map(Path, filter(None, inputs)):
        if written and written == _identity(sys.stdin if path == STDIN else path):
            name = "standard input" if path == STDIN else path
            raise InputError(f"{name} is both an input and the output; write to another file")


def select_inputs(paths: Sequence[Path], reading: ReadOptions, output: Path | None) -> Selection:
    """The output may lie in an input folder, if it is new or `qanom parse` wrote it."""
    written = _written(output)

    def is_this_runs(path: Path) -> bool:
        return (
            written is not None
            and written == _identity(path)
            and (not path.stat().st_size or path.with_name(f".{path.name}.resume").is_dir())
        )

    check_not_an_input(output, paths)
    selection = select_files(paths, reading, is_this_runs)
    check_not_an_input(output, selection.files)
    return selection


def _written(output: Path | None) -> tuple[int, int] | None:
    return _identity(sys.stdout if output is None or output == STDIN else output)


def _identity(file: Path | IO[Any]) -> tuple[int, int] | None:
    """The same for two names of one regular file."""
    try:
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
