"""A table with a row for each event: who did what to whom, where, when, why and how."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from qanom_seq2seq.errors import InputTypeError
from qanom_seq2seq.facts.adjuncts import adjunct_phrase
from qanom_seq2seq.facts.frame import Frame
from qanom_seq2seq.facts.mentions import Mention
from qanom_seq2seq.facts.participants import noun_phrase, with_preposition
from qanom_seq2seq.facts.slots import SUBJECT
from qanom_seq2seq.facts.statements import full_statement
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.outputs.result import Result, excerpt
from qanom_seq2seq.formats.outputs.sheet import sheet_format
from qanom_seq2seq.formats.parses import document_from_record
from qanom_seq2seq.scheme import Document, Modality

Parsed = Sequence[Mapping[str, Any]]
"""What the pipeline returns for one input."""


class Event(NamedTuple):
    """A cell is empty where the text does not say, and "; " parts several answers."""

    sentence_idx: int
    sentence: str
    predicate: str
    verb: str
    is_negated: bool
    modality: Modality
    subject: str
    object: str
    others: str
    where: str
    when: str
    why: str
    how: str
    statement: str
    score: float | None


def events(source: str | Mapping[str, Any], predicates: Parsed) -> list[Event]:
    """The events of one input: `events(text, pipe(text, verbs=True))`."""
    return list(events_of(as_document(source, predicates)))


def as_document(source: str | Mapping[str, Any], predicates: Parsed) -> Document:
    is_one = isinstance(source, str) or (isinstance(source, Mapping) and "tokens" in source)
    is_parse = isinstance(predicates, list) and all(isinstance(p, Mapping) for p in predicates)
    if not (is_one and is_parse):
        raise InputTypeError("give one input and its parse, such as (text, pipe(text))")
    given = {"text": source} if isinstance(source, str) else {"tokens": source["tokens"]}
    return document_from_record({**given, "predicates": predicates})


def frames_of(document: Document) -> Iterator[tuple[int, str, Frame]]:
    """Each predicate, after the number and the text of its sentence."""
    for number, sentence in enumerate(document.sentences):
        for predicate in (predicate for predicate in sentence.predicates if predicate.is_verbal):
            text = " ".join(excerpt(document, sentence, predicate).split())
            yield number, text, Frame.of(document, number, predicate)


def events_of(document: Document) -> Iterator[Event]:
    """Nouns that name a person or a thing are left out."""
    for number, sentence, frame in frames_of(document):
        if frame.predicate.is_event is not False:
            yield _event(number, sentence, frame)


def lowest_score(frame: Frame, mentions: Iterable[Mention]) -> float | None:
    scores = (frame.predicate.score, *(mention.answer.score for mention in mentions))
    return min((score for score in scores if score is not None), default=None)


def participant(mention: Mention, is_subject: bool = False) -> str:
    """Without its preposition, and with a capital if the text has one."""
    text = noun_phrase([mention], is_subject)
    return mention.written if text.lower() == mention.written.lower() else text


def complement(mention: Mention) -> str:
    """With its preposition."""
    return (
        adjunct_phrase(mention) if mention.slot.kind == "adjunct" else with_preposition([mention])
    )


def _event(number: int, sentence: str, frame: Frame) -> Event:
    def adjuncts(*wh: str) -> str:
        return "; ".join(
            complement(m) for m in others if m.slot.kind == "adjunct" and m.slot.words in wh
        )

    others = frame.others
    return Event(
        number,
        sentence,
        frame.tokens[frame.predicate.index],
        frame.predicate.verb_form,
        frame.is_negated,
        frame.modality,
        subject="; ".join(participant(mention, True) for mention in frame.filling(SUBJECT)),
        object="; ".join(map(participant, frame.objects)),
        others="; ".join(complement(m) for m in others if m.slot.kind != "adjunct"),
        where=adjuncts("where"),
        when=adjuncts("when", "how long"),
        why=adjuncts("why"),
        how=adjuncts("how", "how much"),
        statement=full_statement(frame),
        score=lowest_score(frame, frame.mentions),
    )


def _rows(result: Result) -> Iterator[Json]:
    return (event._asdict() for event in events_of(result.document))


EVENTS = sheet_format("events", Event._fields, _rows, ",", BOM_UTF8)
