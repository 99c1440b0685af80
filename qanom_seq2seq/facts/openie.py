"""Open IE tuples: (subject; relation; object; further arguments), a row each."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from qanom_seq2seq.facts.events import (
    Parsed,
    as_document,
    complement,
    frames_of,
    lowest_score,
    participant,
)
from qanom_seq2seq.facts.frame import Frame
from qanom_seq2seq.facts.mentions import Mention
from qanom_seq2seq.facts.participants import preposition_for
from qanom_seq2seq.facts.slots import SUBJECT
from qanom_seq2seq.facts.verb_group import VerbGroup
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.outputs.result import Result
from qanom_seq2seq.formats.outputs.sheet import sheet_format
from qanom_seq2seq.scheme import Document, Modality


class Extraction(NamedTuple):
    sentence_idx: int
    sentence: str
    confidence: float | None
    is_negated: bool
    modality: Modality
    subject: str
    relation: str
    object: str
    arguments: tuple[str, ...]


_COLUMNS = Extraction._fields[:-1]


def tuples(source: str | Mapping[str, Any], predicates: Parsed) -> list[Extraction]:
    """The Open IE tuples of one input: `tuples(text, pipe(text, verbs=True))`."""
    return list(tuples_of(as_document(source, predicates)))


def tuples_of(document: Document) -> Iterator[Extraction]:
    """One for each pair of a subject and an object. Either may be missing."""
    for number, sentence, frame in frames_of(document):
        others = frame.others
        subjects: Sequence[Mention | None] = frame.filling(SUBJECT) or (None,)
        objects: Sequence[Mention | None] = frame.objects or (None,)
        for subject, object in product(subjects, objects) if frame.mentions else ():
            yield Extraction(
                number,
                sentence,
                lowest_score(frame, filter(None, (subject, object, *others))),
                frame.is_negated,
                frame.modality,
                participant(subject, is_subject=True) if subject else "",
                _relation(frame, object),
                participant(object) if object else "",
                tuple(map(complement, others)),
            )


def _relation(frame: Frame, object: Mention | None) -> str:
    """The verb with its modal, negation, particle and preposition: "might not call off"."""
    words = [frame.group.modal or VerbGroup.of_question(frame.question).modal]
    words += ["not" if frame.group.is_negated else "", frame.predicate.verb_form]
    if object:
        words.append(preposition_for(object))
    return " ".join(" ".join(words).split())


def _rows(result: Result) -> Iterator[Json]:
    for found in tuples_of(result.document):
        row = dict(zip(_COLUMNS, found, strict=False))
        yield row | {f"argument_{n}": text for n, text in enumerate(found.arguments, 3)}


OPENIE = sheet_format("openie", _COLUMNS, _rows, "\t")
