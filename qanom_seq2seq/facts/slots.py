"""Where a question's answer and its placeholders stand in an active statement."""

from typing import Literal, NamedTuple

from qanom_seq2seq.scheme import Question
from qanom_seq2seq.scheme.question import NOUN_WH

_DO = ("do", "doing")


class Slot(NamedTuple):
    kind: Literal["subject", "object", "second", "prep", "do", "adjunct"]
    words: str = ""
    """A preposition, "to do" and the like, or an adjunct's wh-word."""


SUBJECT, OBJECT, SECOND = Slot("subject"), Slot("object"), Slot("second")
WHERE = Slot("adjunct", "where")


class Shape(NamedTuple):
    gap: Slot
    """What the question asks for."""
    first: Slot
    """Its grammatical subject."""
    places: dict[str, Slot]
    """The slot of each placeholder, by the question's field: "subj", "obj" or "obj2"."""


def shape_of(question: Question) -> Shape:
    last = _last(question)
    is_stranded = question.obj2 in _DO or bool(question.prep and not question.obj2)
    first, obj = (OBJECT, SECOND) if question.is_passive else (SUBJECT, OBJECT)
    if question.wh not in NOUN_WH:
        gap = Slot("adjunct", question.wh)
    elif not question.subj:
        if question.is_passive and is_stranded and last.kind == "prep" and not question.obj:
            first = last  # "Who was searched for?"
        gap = first
    elif is_stranded:
        gap = last
    elif last == SECOND and (question.wh, question.obj2) == ("what", "someone"):
        gap, last = SECOND, OBJECT  # "What did someone give someone?"
    else:
        gap = SECOND if question.obj else obj
    places = {"subj": first, "obj": obj, "obj2": last}
    held = {name: slot for name, slot in places.items() if getattr(question, name).startswith("so")}
    return Shape(gap, first, held)


def placeholders(question: Question) -> dict[Slot, str]:
    """What stands in each slot of a question, its own included, if nothing is known of it."""
    shape = shape_of(question)
    own = {shape.gap: "someone" if question.wh == "who" else "something"}
    others = {slot: getattr(question, name) for name, slot in shape.places.items()}
    return (own if question.wh in NOUN_WH else {}) | others


def _last(question: Question) -> Slot:
    """The slot that the preposition and the second object make."""
    if question.obj2 in _DO:
        return Slot("do", f"{question.prep} {question.obj2}".strip())
    if question.prep.endswith(_DO):
        return Slot("do", question.prep)
    if question.prep:
        return (
            SUBJECT
            if question.is_passive and question.prep == "by"
            else Slot("prep", question.prep)
        )
    return WHERE if question.obj2 == "somewhere" else SECOND
