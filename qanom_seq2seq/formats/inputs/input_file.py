"""A file as it is being read, and its records: paragraphs, lines, rows or tokenised sentences."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from io import BufferedIOBase
from pathlib import Path
from typing import Any, cast

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.escaping import valid_unicode
from qanom_seq2seq.formats.files import decode_lines, encoding_advice, open_bytes, read_lines
from qanom_seq2seq.formats.inputs.options import ReadOptions
from qanom_seq2seq.scheme import Document, Predicate
from qanom_seq2seq.text.segment import segment

STDIN = Path("-")
MAX_RECORD_CHARACTERS = 10_000_000
"""A record is parsed, held in memory and saved as one piece."""


@dataclass(frozen=True, slots=True)
class Record:
    id: Any
    """As the file gives it, or else made from the record's number."""
    text: str = ""
    """For a tokenised record, its tokens joined by spaces."""
    tokens: tuple[str, ...] | None = None
    requested: Any = None
    """The "predicates" that came with "tokens", unchecked, as the pipeline takes them."""
    marked: tuple[Predicate, ...] | None = None
    """The annotation, if the record comes from an annotated corpus."""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Everything else that the record holds."""
    place: str = ""
    """Where to find it: "notes.csv, line 7"."""
    error: str | None = None
    """Why it cannot be parsed, starting with its place."""

    def document(self) -> Document:
        """The record's sentences and tokens, without any annotation."""
        if self.tokens is None:
            return segment(self.text)
        return Document.from_tokens(self.tokens, id=str(self.id))


@dataclass
class InputFile:
    """One file as it is being read. Its records are made here, so that all are checked alike."""

    path: Path
    options: ReadOptions
    is_alone: bool = True
    count: int = 0
    sheet: str | None = None
    """The one being read, in a workbook."""
    notes: list[str] = field(default_factory=list)
    """What parts of it are left out. They are known before its first record."""

    @property
    def id_prefix(self) -> str:
        """What keeps the numbers of one file's records apart from those of another's."""
        return "" if self.is_alone else f"{valid_unicode(self.path.as_posix())}:"

    @property
    def name(self) -> str:
        name = "standard input" if self.path == STDIN else str(self.path)
        return name if self.sheet is None else f"{name}, sheet {self.sheet!r}"

    def open(self) -> AbstractContextManager[BufferedIOBase]:
        """For the formats that are not read from start to end."""
        if self.path == STDIN or self.path.is_fifo():
            raise InputError(f"{self.name}: this format cannot be read from a pipe; give a file")
        return open_bytes(self.path)

    def lines(self) -> Iterator[str]:
        """A byte that does not decode is kept as a surrogate, and fails its own record alone."""
        decoding = self.options.encoding, "surrogateescape"
        if self.path == STDIN:
            return decode_lines(cast(BufferedIOBase, sys.stdin.buffer), self.name, *decoding)
        return read_lines(self.path, *decoding)

    def record(self, line: int, *, unit: str = "line", problem: str = "", **parts: Any) -> Record:
        self.count += 1
        place = f"{self.name}, {unit} {line}"
        parts.setdefault("id", f"{self.id_prefix}{self.count}")
        if parts.get("tokens") is not None:
            parts["text"] = " ".join(parts["tokens"])
        if len(parts.get("text", "")) > MAX_RECORD_CHARACTERS:
            parts |= {"text": "", "tokens": None}
            problem = (
                f"it has more than {MAX_RECORD_CHARACTERS:,} characters; "
                "split it, or use --lines for plain text"
            )
        if not problem and _is_undecoded(parts):
            problem = encoding_advice(self.options.encoding)
        if problem:
            parts["error"] = f"{place}: {problem}"
        return Record(place=place, **parts)


def is_rereadable(path: Path) -> bool:
    """False for standard input and other pipes, which a look ahead would use up."""
    return path != STDIN and path.is_file()


def _is_undecoded(parts: dict[str, Any]) -> bool:
    content = json.dumps(parts, ensure_ascii=False, default=str)
    return content != valid_unicode(content)
