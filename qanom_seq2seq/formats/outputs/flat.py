"""A flat table for spreadsheets: a row for each answer."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from typing import Any

from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.outputs.result import Result, excerpt
from qanom_seq2seq.formats.outputs.sheet import sheet_format
from qanom_seq2seq.scheme.output import predicate_dicts

# Each column, with its key in the output's schema.
_PREDICATE = {
    **{key: key for key in ("predicate", "verb_form", "pos", "is_verbal")},
    **{key: key for key in ("is_negated", "modality", "is_event")},
    **{f"predicate_{key}": key for key in ("score", "start", "end")},
    "statement": "statement",
}
_QA = {key: key for key in ("question", "role", "contextual_question")}
_ANSWER = {
    "answer": "text",
    **{f"answer_{key}": key for key in ("score", "start", "end", "sentence_idx", "statement")},
}
_ON_REQUEST = ("statement", "contextual_question", "answer_statement")
COLUMNS = (
    *("sentence_idx", "sentence"),
    *(column for column in (*_PREDICATE, *_QA, *_ANSWER) if column not in _ON_REQUEST),
)


def _rows(result: Result) -> Iterator[Json]:
    sentences = result.document.sentences
    excerpts = (
        excerpt(result.document, s, predicate) for s in sentences for predicate in s.predicates
    )
    for predicate, near in zip(predicate_dicts(result.document), excerpts, strict=True):
        row = {"sentence_idx": predicate["sentence_idx"], "sentence": near}
        row |= _cells(predicate, _PREDICATE)
        answered = [
            row | _cells(qa, _QA) | _cells(answer, _ANSWER)
            for qa in predicate["qas"]
            for answer in qa["answers"]
        ]
        yield from answered or [row]


def _cells(values: Mapping[str, Any], keys: Mapping[str, str]) -> Json:
    return {column: values[key] for column, key in keys.items() if key in values}


# Without a byte-order mark, Excel reads UTF-8 as the local code page.
CSV = sheet_format("csv", COLUMNS, _rows, ",", BOM_UTF8)
TSV = sheet_format("tsv", COLUMNS, _rows, "\t", BOM_UTF8)
