"""The dataset's configurations: the columns of each, and the rows that it makes of a sentence."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import pyarrow as pa
from datasets import Features, List, Value

from qanom_seq2seq.corpora.qasrl import domain
from qanom_seq2seq.formats.arrow_types import predicates_type
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.linear import linearize
from qanom_seq2seq.scheme import QA, Document, Predicate, Sentence
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.scheme.question import COPULA
from qanom_seq2seq.text.own_forms import own_forms

NAME = "qanom"
SPLITS = ("train", "validation", "test")


def predicates_feature(statements: bool = False, contextualize: bool = False) -> List:
    """The type of one input's predicates, with the fields that these options add."""
    asked = ["statement"] * statements + ["contextual_question"] * contextualize
    return Features.from_arrow_schema(pa.schema({"column": predicates_type(asked)}))["column"]


_TEXT, _INDEX, _FLAG = (Value(kind) for kind in ("string", "int32", "bool"))

_SENTENCE = {"sent_id": _TEXT, "sentence": _TEXT, "tokens": List(_TEXT), "domain": _TEXT}
_PREDICATES = predicates_feature()
_CANDIDATE = {
    name: _PREDICATES.feature[name]
    for name in ("predicate_idx", "predicate", "verb_form", "is_verbal", "qas")
}
_LINEAR = {"source": _TEXT, "target": _TEXT}
_QA_ROW = {
    "sentence": _TEXT,
    "sent_id": _TEXT,
    "predicate_idx": _INDEX,
    "predicate": _TEXT,
    "is_verbal": _FLAG,
    "verb_form": _TEXT,
    "question": List(_TEXT),
    "answers": List(_TEXT),
    "answer_ranges": List(List(_INDEX, length=2)),
}


class Layout(NamedTuple):
    description: str
    features: Features
    rows: Callable[[Sentence], Iterator[Json]]


def _sentence_rows(sentence: Sentence) -> Iterator[Json]:
    document = Document.from_tokens(sentence.tokens, sentence.predicates)
    yield {
        "sent_id": sentence.id,
        "sentence": document.text,
        "tokens": list(sentence.tokens),
        "domain": domain(sentence.id),
        "predicates": predicate_dicts(document),
    }


def _candidate_rows(sentence: Sentence) -> Iterator[Json]:
    [row] = _sentence_rows(sentence)
    for predicate, shown in zip(sentence.predicates, row.pop("predicates"), strict=True):
        strings = zip(_LINEAR, linearize(sentence.tokens, predicate), strict=True)
        yield row | {column: shown[column] for column in _CANDIDATE} | dict(strings)


def _qa_rows(sentence: Sentence) -> Iterator[Json]:
    for predicate in sentence.predicates:
        row = {
            "sentence": " ".join(sentence.tokens),
            "sent_id": sentence.id,
            "predicate_idx": predicate.index,
            "predicate": sentence.tokens[predicate.index],
            "is_verbal": predicate.is_verbal,
            "verb_form": predicate.verb_form,
        }
        if not predicate.qas:
            yield row | {"question": [], "answers": [], "answer_ranges": []}
        for qa in predicate.qas:
            spans = [answer.span for answer in qa.answers]
            yield row | {
                "question": _seven_slots(predicate, qa),
                "answers": [" ".join(sentence.tokens[start:end]) for start, end in spans],
                "answer_ranges": [list(span) for span in spans],
            }


def _seven_slots(predicate: Predicate, qa: QA) -> list[str]:
    q = qa.question
    verb = f"{q.verb_prefix} {_verb_as_written(predicate, qa)}".strip()
    return [slot or "_" for slot in (q.wh, q.aux, q.subj, verb, q.obj, q.prep, q.obj2, "?")]


def _verb_as_written(predicate: Predicate, qa: QA) -> str:
    """The annotator's own spelling ("rivalled"), or ours if the question strays from its slots."""
    q = qa.question
    ending = " ".join(["", *f"{q.obj} {q.prep} {q.obj2}".split()])
    text = qa.text.lower().rstrip("? ")
    is_plain = " " not in predicate.verb_form and predicate.verb_form != COPULA
    if text and text.endswith(ending) and is_plain:
        return text.removesuffix(ending).rpartition(" ")[2]
    return own_forms(predicate.verb_form, qa.text)[q.inflection]


LAYOUTS = {
    "default": Layout(
        "A row a candidate", Features(_SENTENCE | _CANDIDATE | _LINEAR), _candidate_rows
    ),
    "sentences": Layout(
        "A row a sentence", Features(_SENTENCE | {"predicates": _PREDICATES}), _sentence_rows
    ),
    "qas": Layout("A row a question, as in biu-nlp/qanom", Features(_QA_ROW), _qa_rows),
}
