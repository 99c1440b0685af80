"""Which files the paths stand for."""

import errno
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.inputs.input_file import STDIN
from qanom_seq2seq.formats.inputs.options import ReadOptions, named_format


def find_files(
    paths: Iterable[str | Path], options: ReadOptions, skipped: list[Path] | None = None
) -> list[Path]:
    """The paths, with each folder replaced by the files under it, in order of name.

    Hidden files are left out. So are those of no known format, which are added to `skipped`.
    """
    files = []
    for path in map(Path, paths):
        if path != STDIN and not path.exists():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
        if path == STDIN or not path.is_dir():
            files.append(path)
            continue
        known: list[Path] = []
        unknown = [] if skipped is None else skipped
        for file in _files_under(path):
            (known if options.input_format or named_format(file) else unknown).append(file)
        if not known:
            raise InputError(
                f"{path} holds no file whose name shows a known format; give --input-format"
            )
        files += known
    return files


def _files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # a link back up would loop
            yield from _files_under(path)
