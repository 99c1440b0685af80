"""A check's result. Offsets count in the text, and those of evidence in the source."""

from dataclasses import dataclass
from typing import TypedDict

from qanom_seq2seq.formats.outputs.result import Result


class Quote(TypedDict):
    text: str
    start: int
    end: int


class SentenceVerdict(TypedDict):
    start: int
    end: int
    score: float
    is_supported: bool
    evidence: list[Quote]


class FactVerdict(TypedDict):
    statement: str
    question: str
    predicate: Quote
    answer: Quote
    sentence_idx: int
    score: float
    is_supported: bool
    evidence: list[Quote]


class Check(TypedDict):
    score: float
    """The share of facts that are supported or, if there are none, of sentences."""
    sentences: list[SentenceVerdict]
    facts: list[FactVerdict]


@dataclass(frozen=True, slots=True)
class CheckedRecord(Result):
    """A row of a table of pairs. Its source is among its record's fields."""

    check: Check | None = None

    @property
    def has_parse(self) -> bool:
        return self.check is not None
