"""Sentences and their annotation, be it gold data, a prediction or an annotator's work."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from qanom_seq2seq.scheme.question import Modality, Question

Pos = Literal["noun", "verb"]


class Span(NamedTuple):
    """A run of tokens or characters. The end is exclusive."""

    start: int
    end: int

    def overlap(self, other: "Span") -> int:
        return max(0, min(self.end, other.end) - max(self.start, other.start))

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def iou(self, other: "Span") -> float:
        """Intersection over union."""
        shared = self.overlap(other)
        if not shared:
            return 0.0
        return shared / (max(self.end, other.end) - min(self.start, other.start))


@dataclass(frozen=True, slots=True)
class Answer:
    span: Span
    """Token indices within its own sentence."""
    score: float | None = None
    sentences_back: int = 0
    """How far its sentence lies before the predicate's."""
    length: int | None = None
    """Its number of characters, if it is only the start of a token: "state" in "state-run"."""
    statement: str | None = None


@dataclass(frozen=True, slots=True)
class QA:
    question: Question
    text: str
    """The question as written, which in a corpus can differ from what its slots render."""
    answers: tuple[Answer, ...]
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """What the source file held besides, so that it can be written back."""
    contextual_question: str | None = None


@dataclass(frozen=True, slots=True)
class Predicate:
    """A candidate word. It is a predicate proper if `is_verbal`."""

    index: int
    verb_form: str
    pos: Pos = "noun"
    is_verbal: bool = True
    qas: tuple[QA, ...] = ()
    score: float | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    is_negated: bool | None = None
    modality: Modality | None = None
    is_event: bool | None = None
    """These three are None where nobody said, as in the crowd's corpora."""
    statement: str | None = None
    annotator: str = field(default="", compare=False)
    is_partial: bool = field(default=False, compare=False)
    """Whether other candidates of its sentence were left unlabelled."""

    def arguments(self) -> Iterator[tuple[Question, Answer]]:
        """Every answer, with its question."""
        return ((qa.question, answer) for qa in self.qas for answer in qa.answers)

    def local(self) -> "Predicate":
        """Without its answers from earlier sentences, and the questions that had no other."""
        if not any(answer.sentences_back for _, answer in self.arguments()):
            return self
        own = ((qa, tuple(a for a in qa.answers if not a.sentences_back)) for qa in self.qas)
        return replace(self, qas=tuple(replace(qa, answers=some) for qa, some in own if some))

    def is_flagged(self, name: str) -> bool:
        """Whether a field of `extra` is true, be it from JSON or as a CSV file spells it."""
        return str(self.extra.get(name)).lower() == "true"


@dataclass(frozen=True, slots=True)
class Sentence:
    tokens: tuple[str, ...]
    predicates: tuple[Predicate, ...] = ()
    id: str = ""
    offsets: tuple[Span, ...] = ()
    """Each token's characters in the text of its `Document`; empty outside a document."""
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def characters(self, tokens: Span) -> Span:
        """Where a run of tokens lies in the document's text."""
        return Span(self.offsets[tokens.start].start, self.offsets[tokens.end - 1].end)

    def local(self) -> "Sentence":
        """Without answers from earlier sentences, so that every span counts in its own tokens."""
        return replace(self, predicates=tuple(predicate.local() for predicate in self.predicates))


@dataclass(frozen=True, slots=True)
class Document:
    """One input: its text as given, and the sentences whose offsets point into it."""

    text: str
    sentences: tuple[Sentence, ...]

    def characters(self, sentence_idx: int, answer: Answer) -> Span:
        """Where in the text an answer lies, given its predicate's sentence."""
        start, end = self.sentences[sentence_idx - answer.sentences_back].characters(answer.span)
        return Span(start, end if answer.length is None else start + answer.length)

    @classmethod
    def from_tokens(
        cls, tokens: Sequence[str], predicates: Sequence[Predicate] = (), id: str = ""
    ) -> "Document":
        """One tokenised sentence, whose text is its tokens joined by spaces."""
        offsets, start = [], 0
        for token in tokens:
            offsets.append(Span(start, start + len(token)))
            start += len(token) + 1
        sentence = Sentence(tuple(tokens), tuple(predicates), id, tuple(offsets))
        return cls(" ".join(tokens), (sentence,))
