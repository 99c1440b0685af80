"""A file's lines of text, and errors that say which line is at fault."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import webencodings

from qanom_seq2seq.errors import InputError

T = TypeVar("T")


@contextmanager
def open_bytes(path: str | Path) -> Iterator[io.BufferedIOBase]:
    """A name that ends in .gz is decompressed."""
    opener = gzip.open if str(path).lower().endswith(".gz") else open
    try:
        with opener(path, "rb") as stream:
            yield stream
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file: {error}") from error


def read_lines(path: str | Path, encoding: str = "utf-8", errors: str = "strict") -> Iterator[str]:
    """Each line with its line break as written. A byte-order mark overrules `encoding`."""
    with open_bytes(path) as stream:
        yield from decode_lines(stream, path, encoding, errors)


def decode_lines(
    stream: io.BufferedIOBase, name: str | Path, encoding: str, errors: str
) -> Iterator[str]:
    fallback = webencodings.Encoding(encoding, codecs.lookup(checked_encoding(encoding)))
    try:
        blocks = iter(lambda: stream.read1(io.DEFAULT_BUFFER_SIZE), b"")
        pieces, _ = webencodings.iter_decode(blocks, fallback, errors)
        # Files joined with `cat` have a byte-order mark at the start of each.
        yield from (line.removeprefix("\ufeff") for line in _lines(pieces))
    except UnicodeError as error:
        raise InputError(f"{name}: {encoding_advice(encoding)}") from error


def checked_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}") from None
    return encoding


def encoding_advice(encoding: str) -> str:
    return (
        f"it is not {encoding.upper()} text; save it as UTF-8, "
        "or give --encoding (Windows uses cp1252)"
    )


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    unfinished: list[str] = []
    for piece in pieces:
        unfinished.append(piece)
        if "\n" in piece or "\r" in piece:
            lines = io.StringIO("".join(unfinished), newline="").readlines()
            unfinished = [] if lines[-1].endswith("\n") else [lines.pop()]
            yield from lines
    yield from io.StringIO("".join(unfinished), newline="")


def parse_json_lines(
    lines: Iterable[str], source: str | Path, parse: Callable[[dict[str, Any]], T]
) -> Iterator[T]:
    """What `parse` makes of each line's object. Empty lines are skipped."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            yield parse(_json_object(line))
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from error


def _json_object(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        raise InputError(f"each line must be one whole JSON object ({reason})") from error
    if not isinstance(record, dict):
        raise InputError(f"each line must be a JSON object, not a {type(record).__name__}")
    return record
