"""A parsed record, and what an output format has to provide."""

from collections.abc import Callable, Collection, Container, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from qanom_seq2seq.formats.escaping import valid_unicode
from qanom_seq2seq.formats.inputs import Record
from qanom_seq2seq.scheme import Document, Predicate, Sentence, Span

MAX_EXCERPT = 1000
"""In characters."""


@dataclass(frozen=True, slots=True)
class Result:
    record: Record
    document: Document
    """Without sentences if there is an `error`."""
    error: str | None = None

    @classmethod
    def failed(cls, record: Record, error: str) -> "Result":
        return cls(record, Document(record.text, ()), error)

    @property
    def has_parse(self) -> bool:
        return self.error is None and any(sentence.tokens for sentence in self.document.sentences)

    def words(self, sentence: Sentence) -> str:
        """A sentence as the text has it."""
        if not sentence.tokens:
            return ""
        start, end = sentence.characters(Span(0, len(sentence.tokens)))
        return self.document.text[start:end]


def excerpt(document: Document, sentence: Sentence, predicate: Predicate) -> str:
    """The sentence, for a table that repeats it: of a long one, what is near the predicate."""
    first, last = sentence.characters(Span(0, len(sentence.tokens)))
    middle = sentence.offsets[predicate.index].start
    start = max(first, min(middle - MAX_EXCERPT // 2, last - MAX_EXCERPT))
    end = min(last, start + MAX_EXCERPT)
    return "…" * (start > first) + document.text[start:end] + "…" * (end < last)


@dataclass(frozen=True)
class OutputFormat:
    """Output is made in pieces, so that a run can stop after any of them and go on later."""

    name: str
    encode: Callable[[Sequence[Result]], bytes]
    """The piece for some results. It depends on nothing that came before."""
    header: bytes = b""
    assemble: Callable[[IO[bytes]], Iterator[bytes]] | None = None
    """For a format that must know every column first: turns all the pieces into the output."""
    refuses: tuple[str, ...] = ()
    """The options whose results it cannot hold."""


def free_names(names: Collection[str], reserved: Container[str]) -> Iterator[str]:
    """For the names of records' own fields. One that the output needs becomes "input_<name>"."""
    for name in names:
        free = name
        while free in reserved or (free != name and free in names):
            free = f"input_{free}"
        yield free


def utf8(text: str) -> bytes:
    return valid_unicode(text).encode()
