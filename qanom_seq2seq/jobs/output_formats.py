"""Choose the output format, and fit it to where it is going."""

import gzip
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.facts import events, openie
from qanom_seq2seq.formats.escaping import escape_controls
from qanom_seq2seq.formats.outputs import annotated, flat, jsonl
from qanom_seq2seq.formats.outputs.result import OutputFormat, Result
from qanom_seq2seq.views import html, terminal

OUTPUT_FORMATS = (
    "view",
    "jsonl",
    "parquet",
    "csv",
    "tsv",
    "qanom",
    "bank",
    "openie",
    "events",
    "html",
)

_BY_SUFFIX = {
    **dict.fromkeys(("", ".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".html", ".htm"), "html"),
    **{".csv": "csv", ".tsv": "tsv", ".txt": "view"},
}


class Formats(NamedTuple):
    """Those of one command."""

    names: tuple[str, ...]
    load: Callable[[str, bool], OutputFormat]
    """From a name, and whether there may be colour."""


def _parse_format(name: str, colour: bool) -> OutputFormat:
    if name == "parquet":
        from qanom_seq2seq.formats.outputs.parquet import PARQUET  # pyarrow is slow to import

        return PARQUET
    formats = (
        *(jsonl.JSONL, flat.CSV, flat.TSV, annotated.QANOM, annotated.BANK, openie.OPENIE),
        *(terminal.terminal_format(colour), html.HTML, events.EVENTS),
    )
    return {format.name: format for format in formats}[name]


PARSES = Formats(OUTPUT_FORMATS, _parse_format)


def choose_format(
    name: str | None, path: Path | None, terminal: bool = False, formats: Formats = PARSES
) -> OutputFormat:
    """The named format, or else the one that suits the file's name, a terminal or a pipe."""
    if terminal:
        return _for_terminal(name or "view", formats)
    if path is None:
        return formats.load(name or "jsonl", False)
    format = formats.load(name or _named_by(path, formats.names), False)
    return _filtered(format, _compress) if path.suffix.lower() == ".gz" else format


def _named_by(path: Path, names: Sequence[str]) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if _BY_SUFFIX.get(suffix) not in names:
        raise InputError(
            f"cannot tell the format from the name {path.name}; "
            f"give --format, one of {', '.join(names)}"
        )
    return _BY_SUFFIX[suffix]


def _for_terminal(name: str, formats: Formats) -> OutputFormat:
    if name == "parquet":
        raise InputError("Parquet is not text; write it to a file with -o")
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    format = formats.load(name, not is_plain)
    return format if name == "view" else _filtered(format, _printable)


def _filtered(format: OutputFormat, change: Callable[[bytes], bytes]) -> OutputFormat:
    """The format with `change` applied to each part of the output."""
    if (assemble := format.assemble) is not None:

        def assemble_changed(pieces: IO[bytes]) -> Iterator[bytes]:
            return map(change, assemble(pieces))

        return replace(format, assemble=assemble_changed)

    def encode_changed(results: Sequence[Result]) -> bytes:
        return change(format.encode(results))

    return replace(format, encode=encode_changed, header=change(format.header))


def _compress(part: bytes) -> bytes:
    """Gzip files joined end to end are one gzip file."""
    return gzip.compress(part, mtime=0)


def _printable(part: bytes) -> bytes:
    return escape_controls(part.decode("utf-8-sig").replace("\r\n", "\n")).encode()
