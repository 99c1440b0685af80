"""What to offer a person who is typing a question. The grammar decides what is valid."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from qanom_seq2seq.scheme import Question, VerbForms, complete_question, is_grammatical
from qanom_seq2seq.scheme.grammar import END, PREPOSITIONS
from qanom_seq2seq.scheme.question import ADJUNCT_WH
from qanom_seq2seq.scheme.stance import Stance

MAX_QUESTIONS = 12
_FIRST = Question("who", obj="something")
_NO_STANCE = Stance()


@dataclass(frozen=True)
class Offer:
    questions: list[str]
    """Whole questions that start with what was typed."""
    continuations: list[str]
    """What was typed, with its last word finished or one word more."""


def offer(
    typed: str,
    forms: VerbForms,
    asked: Sequence[Question],
    tokens: Sequence[str],
    stance: Stance = _NO_STANCE,
) -> Offer:
    start = re.sub(r"\s+", " ", typed.lstrip().lower())
    # If the last word is whole, it may be followed by another or grow into one: "to", "toward".
    steps = complete_question(typed, forms) + complete_question(typed + " ", forms)
    steps = sorted(dict.fromkeys(steps), key=lambda step: step.lower() != start)
    tokens = [token for token in tokens if token.lower() not in forms["stem"].split()]
    suggested = [stance.reword(question).render(forms) for question in suggest(asked, tokens)]
    endings = [end for step in steps for end in complete_question(step + END, forms)]
    questions = [
        *complete_question(typed.rstrip(f" {END}") + END, forms),
        *(text for text in suggested if text.lower().startswith(start)),
        *endings,
    ]
    continuations = [step for step in steps if not step.endswith(END)]
    return Offer(list(dict.fromkeys(questions))[:MAX_QUESTIONS], continuations)


def suggest(asked: Sequence[Question], tokens: Sequence[str]) -> list[Question]:
    """Questions about the roles not yet asked about, in the tense and voice of the latest one.

    The likeliest come first. Prepositions are taken from `tokens`, in their order.
    """
    roles = {question.role for question in asked}
    words = dict.fromkeys(token.lower() for token in tokens)
    # "Of" and "by" mostly mark the object and the subject, which have questions of their own.
    prepositions = [word for word in words if word in PREPOSITIONS and word not in ("of", "by")]
    candidates = _wordings(asked[-1] if asked else _FIRST, prepositions)
    return [q for q in map(_with_do, candidates) if q.role not in roles and is_grammatical(q)]


def _wordings(model: Question, prepositions: Sequence[str]) -> Iterator[Question]:
    bare = replace(model, subj="", obj="", prep="", obj2="")
    if model.is_passive:
        clause = replace(bare, subj=model.subj or _placeholder(model))
        subject = replace(bare, wh="what")
        other = replace(clause, wh="who", prep="by")
        variants = [replace(subject, wh="who"), replace(other, wh="what")]
    else:
        obj = model.obj or (_placeholder(model) if model.role == "R1" else "")
        clause = replace(bare, subj=model.subj or _placeholder(model), obj=obj)
        subject = replace(bare, wh="who", obj=obj)
        other = replace(clause, wh="what", obj="")
        variants = [replace(subject, wh="what"), replace(other, wh="who")]
        variants += [replace(subject, wh=wh, obj="") for wh in ("what", "who") if obj]
    adjuncts = [replace(clause, wh=wh) for wh in ADJUNCT_WH]
    obliques = [replace(clause, wh="what", prep=prep) for prep in prepositions]

    yield from (subject, other, *variants[:2], *adjuncts[:4], *obliques[:1], *adjuncts[4:])
    yield from (*obliques[1:], *variants[2:])
    yield from (replace(oblique, wh="who") for oblique in obliques)
    if clause.is_passive:
        yield replace(clause, wh="what")


def _placeholder(question: Question) -> str:
    """The word that stands for a question's answer in the other questions."""
    return "someone" if question.wh == "who" else "something"


def _with_do(question: Question) -> Question:
    """Add "did" or "does" to a simple tense that has a subject, and take it from one without."""
    if question.subj and not question.aux:
        aux = "did" if question.inflection == "past" else "does"
        return replace(question, aux=aux, inflection="stem")
    if not question.subj and question.aux == "did":
        return replace(question, aux="", inflection="past")
    if not question.subj and question.aux == "does":
        return replace(question, aux="", inflection="present_singular_3rd")
    return question
