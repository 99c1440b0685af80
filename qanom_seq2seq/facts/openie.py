"""Open IE tuples: (subject; relation; object; further arguments), a row each."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from qanom_seq2seq.formats.outputs.result import Result
from qanom_seq2seq.formats.outputs.sheet import sheet_format
from qanom_seq2seq.formats.records import Json
from qanom_seq2seq.scheme import Predicate, Question, Sentence

COLUMNS = ("sentence_idx", "sentence", "confidence", "subject", "relation", "object")

_MODALS = {
    **{modal: modal for modal in ("can", "might", "will", "would", "should")},
    **{"can't": "can", "won't": "will", "wouldn't": "would", "shouldn't": "should"},
}


class _Argument(NamedTuple):
    question: Question
    text: str
    score: float | None


def _rows(result: Result) -> Iterator[Json]:
    for number, sentence in enumerate(result.document.sentences):
        for predicate in sentence.predicates:
            excerpt = _line(result.excerpt(sentence, predicate))
            for row in _tuples(result, sentence, predicate):
                yield {"sentence_idx": number, "sentence": excerpt, **row}


def _tuples(result: Result, sentence: Sentence, predicate: Predicate) -> Iterator[Json]:
    """A tuple for each pair of a subject (R0) and an object (R1). Either may be missing."""
    arguments = [
        _Argument(question, _line(result.words(sentence, answer.span)), answer.score)
        for question, answer in sorted(predicate.arguments(), key=lambda pair: pair[1].span)
    ]
    others = [argument for argument in arguments if argument.question.role not in ("R0", "R1")]
    for subject, object in product(_fillers(arguments, "R0"), _fillers(arguments, "R1")):
        if used := [argument for argument in (subject, object, *others) if argument]:
            scores = (predicate.score, *(argument.score for argument in used))
            yield {
                "confidence": min((score for score in scores if score is not None), default=None),
                "subject": subject and subject.text,
                "relation": _relation(predicate.verb_form, used[0].question),
                "object": object and object.text,
                **{f"argument_{n}": _with_preposition(other) for n, other in enumerate(others, 3)},
            }


def _fillers(arguments: list[_Argument], role: str) -> Sequence[_Argument | None]:
    found = [argument for argument in arguments if argument.question.role == role]
    return found if found else (None,)


def _relation(verb: str, question: Question) -> str:
    """The verb with the question's modal and negation: "might not approve"."""
    words = (_MODALS.get(question.aux), "not" if question.is_negated else None, verb)
    return " ".join(filter(None, words))


def _with_preposition(argument: _Argument) -> str:
    """After "Who was something sold to?", the answer "Norland" becomes "to Norland"."""
    question = argument.question
    is_stranded = question.prep and not question.obj2 and question.role != question.wh
    if not is_stranded or f"{argument.text.lower()} ".startswith(f"{question.prep} "):
        return argument.text
    return f"{question.prep} {argument.text}"


def _line(text: str) -> str:
    return " ".join(text.split())


OPENIE = sheet_format("openie", COLUMNS, _rows, "\t")
