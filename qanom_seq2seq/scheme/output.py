"""The one schema of the output, and the one place where a parse becomes dictionaries.

Parquet's types and the `datasets` features are derived from these annotations. A field that is
`NotRequired` is there only when its option asks for it,
and is then "" where there is nothing to say.
"""

from dataclasses import asdict
from typing import NotRequired, TypedDict, cast

from qanom_seq2seq.scheme.question import Inflection, Modality
from qanom_seq2seq.scheme.sentence import QA, Answer, Document, Pos, Predicate


class SlotsDict(TypedDict):
    wh: str
    aux: str
    subj: str
    verb_prefix: str
    inflection: Inflection
    obj: str
    prep: str
    obj2: str
    is_passive: bool
    is_negated: bool


class AnswerDict(TypedDict):
    text: str
    start: int
    end: int
    sentence_idx: int
    token_start: int
    token_end: int
    score: float | None
    statement: NotRequired[str]


class QADict(TypedDict):
    question: str
    role: str
    slots: SlotsDict
    answers: list[AnswerDict]
    contextual_question: NotRequired[str]


class PredicateDict(TypedDict):
    predicate: str
    verb_form: str
    pos: Pos
    is_verbal: bool
    is_negated: bool | None
    modality: Modality | None
    is_event: bool | None
    score: float | None
    start: int
    end: int
    sentence_idx: int
    predicate_idx: int
    qas: list[QADict]
    statement: NotRequired[str]


def predicate_dicts(document: Document) -> list[PredicateDict]:
    """What the pipeline returns for one input."""
    return [
        _predicate_dict(document, number, predicate)
        for number, sentence in enumerate(document.sentences)
        for predicate in sentence.predicates
    ]


def _predicate_dict(document: Document, number: int, predicate: Predicate) -> PredicateDict:
    start, end = document.sentences[number].offsets[predicate.index]
    result = PredicateDict(
        predicate=document.text[start:end],
        verb_form=predicate.verb_form,
        pos=predicate.pos,
        is_verbal=predicate.is_verbal,
        is_negated=predicate.is_negated,
        modality=predicate.modality,
        is_event=predicate.is_event,
        score=predicate.score,
        start=start,
        end=end,
        sentence_idx=number,
        predicate_idx=predicate.index,
        qas=[_qa_dict(document, number, qa) for qa in predicate.qas],
    )
    if predicate.statement is not None:
        result["statement"] = predicate.statement
    return result


def _qa_dict(document: Document, number: int, qa: QA) -> QADict:
    result = QADict(
        question=qa.text,
        role=qa.question.role,
        slots=cast(SlotsDict, asdict(qa.question)),
        answers=[_answer_dict(document, number, answer) for answer in qa.answers],
    )
    if qa.contextual_question is not None:
        result["contextual_question"] = qa.contextual_question
    return result


def _answer_dict(document: Document, number: int, answer: Answer) -> AnswerDict:
    start, end = document.characters(number, answer)
    result = AnswerDict(
        text=document.text[start:end],
        start=start,
        end=end,
        sentence_idx=number - answer.sentences_back,
        token_start=answer.span.start,
        token_end=answer.span.end,
        score=answer.score,
    )
    if answer.statement is not None:
        result["statement"] = answer.statement
    return result
