"""A label is one person's verdict on one item: as it is typed, checked and stored."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import QA, Answer, Modality, Predicate, Question, Span
from qanom_seq2seq.scheme.stance import Stance
from qanom_seq2seq.text.inflection import verb_lemma
from qanom_seq2seq.text.lexicon import is_known_verb, verb_for_noun
from qanom_seq2seq.text.own_forms import own_forms, read_question

_VERB = re.compile(r"(?=.{1,50}\Z)[^\W\d_]+([-'][^\W\d_]+)*( [^\W\d_]+){0,2}")
_STATED = ("is_negated", "modality", "is_event")


@dataclass
class TypedQA:
    question: str
    answers: list[tuple[int, int]]


@dataclass
class DraftLabel:
    """A label as the editor holds it."""

    verb: str
    is_verbal: bool
    qas: list[TypedQA]
    is_negated: bool | None = None
    modality: Modality | None = None
    is_event: bool | None = None

    @classmethod
    def of(cls, predicate: Predicate) -> "DraftLabel":
        """Where the label is silent, its questions speak, or else it is a plain, actual event."""
        qas = [TypedQA(qa.text, [answer.span for answer in qa.answers]) for qa in predicate.qas]
        is_negated, modality = Stance.of(predicate)
        if not qas:
            is_negated, modality = bool(is_negated), modality or "actual"
        is_event = predicate.is_event is not False
        return cls(predicate.verb_form, predicate.is_verbal, qas, is_negated, modality, is_event)

    def checked(self, candidate: Predicate, tokens: Sequence[str]) -> Predicate:
        """The candidate with this label, or an error that says which rule the label breaks."""
        verb = candidate.verb_form if self.verb == candidate.verb_form else check_verb(self.verb)
        if not self.is_verbal:
            return replace(candidate, verb_form=verb, is_verbal=False, qas=())
        forms = own_forms(verb, " ".join(qa.question for qa in self.qas))
        spans: dict[Question, list[Span]] = {}
        for qa in self.qas:
            if not qa.answers:
                raise InputError(f"{qa.question!r} has no answer")
            question = read_question(qa.question, verb)
            if not Stance(self.is_negated, self.modality).admits(question):
                raise InputError(f"{qa.question!r} differs from its item in negation or modality")
            spans.setdefault(question, []).extend(Span(*answer) for answer in qa.answers)
        _check_answers([span for group in spans.values() for span in group], tokens)
        qas = tuple(
            QA(question, question.render(forms), tuple(map(Answer, sorted(group))))
            for question, group in spans.items()
        )
        stated = {name: getattr(self, name) for name in _STATED}
        return replace(candidate, verb_form=verb, is_verbal=True, qas=qas, **stated)


def check_verb(typed: str) -> str:
    """A verb's base form, with any particle. It may be new, but not a known word's other form."""
    verb = " ".join(typed.lower().split()).removeprefix("to ")
    if not _VERB.fullmatch(verb):
        raise InputError(f"“{typed}” is not a verb; give a base form, like “sell” or “call off”")
    head, space, particle = verb.partition(" ")
    if not is_known_verb(head):
        lemma = verb_lemma(head)
        stem = lemma if lemma != head and is_known_verb(lemma) else verb_for_noun(head) or lemma
        if stem != head:
            meant = stem + space + particle
            raise InputError(f"“{verb}” is not a verb's base form; did you mean “{meant}”?")
    return verb


def _check_answers(spans: Sequence[Span], tokens: Sequence[str]) -> None:
    if not all(0 <= span.start < span.end <= len(tokens) for span in spans):
        raise InputError("an answer must be a run of the sentence's words")
    for first, second in pairwise(sorted(spans)):
        if first.overlap(second):
            raise InputError(f"two answers overlap at {tokens[second.start]!r}")


def dump_label(predicate: Predicate) -> str:
    """What the project file stores. It keeps the slots, so reading it needs no grammar."""
    qas = [
        {"question": qa.text, "slots": asdict(qa.question), "answers": [a.span for a in qa.answers]}
        for qa in predicate.qas
    ]
    label = {"verb": predicate.verb_form, "is_verbal": predicate.is_verbal, "qas": qas}
    return json.dumps(label | {name: getattr(predicate, name) for name in _STATED})


def load_label(stored: str, candidate: Predicate) -> Predicate:
    label = json.loads(stored)
    qas = tuple(
        QA(Question(**qa["slots"]), qa["question"], tuple(Answer(Span(*a)) for a in qa["answers"]))
        for qa in label["qas"]
    )
    stated = {name: label.get(name) for name in _STATED}
    return replace(
        candidate, verb_form=label["verb"], is_verbal=label["is_verbal"], qas=qas, **stated
    )
