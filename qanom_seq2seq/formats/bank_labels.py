"""One question of the QA-SRL Bank's format, with its judges' answers, read and written."""

import re
from collections.abc import Sequence
from functools import lru_cache

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import Json, checked_length, checked_span, field
from qanom_seq2seq.scheme import QA, Answer, Inflection, Question, Span, VerbForms, parse_question
from qanom_seq2seq.scheme.grammar import END, walk

FORM_NAMES: dict[str, Inflection] = {
    "stem": "stem",
    "presentSingular3rd": "present_singular_3rd",
    "presentParticiple": "present_participle",
    "past": "past",
    "pastParticiple": "past_participle",
}
_THEIR_NAMES = {ours: theirs for theirs, ours in FORM_NAMES.items()}
_SLOTS = ("wh", "aux", "subj", "verb", "obj", "prep", "obj2")
_TENSES = {
    **dict.fromkeys(("did", "was", "had"), "past"),
    **dict.fromkeys(("does", "is", "has"), "present"),
    **{"ca": "can", "wo": "will"},
}
_DO = re.compile(r"\b(?:to )?do(?:ing)?$")


def read_label(label: Json, forms: VerbForms) -> QA | None:
    """A question that all its judges accept, or five in six (FitzGerald et al., 2018)."""
    judgments = field(label, "answerJudgments", list)
    valid = [_answers(judgment) for judgment in judgments if field(judgment, "isValid", bool)]
    if 6 * len(valid) < 5 * len(judgments):
        return None
    answers = valid[0] if len(valid) == 1 else consensus([[a.span for a in each] for each in valid])
    if len(valid) > 1 and not answers:
        return None
    text, slots = field(label, "questionString", str), field(label, "questionSlots", dict, None)
    if slots is None:
        return QA(parse_question(text, forms), text, answers)
    flags = field(label, "isPassive", bool, False), field(label, "isNegated", bool, False)
    return QA(_question(tuple(field(slots, name, str) for name in _SLOTS), *flags), text, answers)


def consensus(judges: Sequence[Sequence[Span]]) -> tuple[Answer, ...]:
    """Answers that do not overlap, each of which shares words with most judges' answers.

    Of spans that overlap, the one with the greatest total IOU with the judges' is kept.
    """
    agreement = {
        span: [max(map(span.iou, spans), default=0.0) for spans in judges]
        for span in {span for spans in judges for span in spans}
    }
    kept: list[Span] = []
    for span in sorted(agreement, key=lambda span: (-sum(agreement[span]), span)):
        has_majority = 2 * agreement[span].count(0.0) < len(judges)
        if has_majority and not any(map(span.overlap, kept)):
            kept.append(span)
    return tuple(map(Answer, sorted(kept)))


def format_label(qa: QA, source: str) -> Json:
    question = qa.question
    judgment = {"sourceId": source, "isValid": True, "spans": [list(a.span) for a in qa.answers]}
    if any(answer.score is not None for answer in qa.answers):
        judgment["scores"] = [answer.score for answer in qa.answers]
    if any(answer.length for answer in qa.answers):
        judgment["lengths"] = [answer.length for answer in qa.answers]
    aux, prefix = question.aux.removesuffix("n't"), question.verb_prefix.split()
    own_tense = "past" if question.inflection == "past" else "present"
    return {
        "questionString": qa.text,
        "questionSources": [source],
        "answerJudgments": [judgment],
        "questionSlots": dict(zip(_SLOTS, _slots(question), strict=True)),
        "tense": _TENSES.get(aux, aux) or own_tense,
        "isPerfect": aux in ("has", "had") or "have" in prefix,
        "isProgressive": question.inflection == "present_participle" or "being" in prefix,
        "isNegated": question.is_negated,
        "isPassive": question.is_passive,
    }


def _answers(judgment: Json) -> tuple[Answer, ...]:
    spans = field(judgment, "spans", list)
    scores, lengths = (_numbers(judgment, name, len(spans)) for name in ("scores", "lengths"))
    return tuple(
        Answer(_span(span), score, length=checked_length(length))
        for span, score, length in zip(spans, scores, lengths, strict=True)
    )


def _numbers(judgment: Json, name: str, count: int) -> list[float | None]:
    numbers = field(judgment, name, list, [None] * count)
    if len(numbers) != count or not all(isinstance(n, float | int | None) for n in numbers):
        raise InputError(f"a judgment's {name!r} must hold a number for each of its spans")
    return numbers


def _span(pair: object) -> Span:
    match pair:
        case [int(start), int(end)]:
            return checked_span(start, end)
    raise InputError(f"a span must be a pair of token indices, not {pair!r}")


@lru_cache(maxsize=16384)
def _question(slots: tuple[str, ...], is_passive: bool, is_negated: bool) -> Question:
    wh, aux, subj, verb, obj, prep, obj2 = ("" if slot == "_" else slot for slot in slots)
    prefix, _, form = verb.rpartition(" ")
    if form not in FORM_NAMES:
        raise InputError(f"the verb slot must end in one of {', '.join(FORM_NAMES)}: {verb!r}")
    question = Question(
        wh, aux, subj, prefix, FORM_NAMES[form], obj, prep, obj2, is_passive, is_negated
    )
    # The Bank has "to do" in the second object, so the grammar divides the words again.
    state = walk([*question.words(question.inflection), END])
    return state.question if state else question


def _slots(question: Question) -> list[str]:
    """The inverse of `_question`."""
    prep, obj2 = question.prep, question.obj2
    if obj2 in ("do", "doing"):
        prep, obj2 = f"{prep} {obj2}", ""
    if do := _DO.search(prep):
        prep, obj2 = prep[: do.start()], f"{do[0]} {obj2}"
    verb = f"{question.verb_prefix} {_THEIR_NAMES[question.inflection]}"
    slots = question.wh, question.aux, question.subj, verb, question.obj, prep, obj2
    return [slot.strip() or "_" for slot in slots]
