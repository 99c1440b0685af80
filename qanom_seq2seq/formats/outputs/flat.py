"""A flat table for spreadsheets: a row for each answer."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from typing import Any

from qanom_seq2seq.formats.outputs.result import Result
from qanom_seq2seq.formats.outputs.sheet import sheet_format
from qanom_seq2seq.formats.records import Json
from qanom_seq2seq.scheme.output import predicate_dicts

_PREDICATE = {
    "predicate": "predicate",
    "verb_form": "verb_form",
    "pos": "pos",
    "is_verbal": "is_verbal",
    "predicate_score": "score",
    "predicate_start": "start",
    "predicate_end": "end",
}
_ANSWER = {"answer": "text", "answer_score": "score", "answer_start": "start", "answer_end": "end"}
COLUMNS = ("sentence_idx", "sentence", *_PREDICATE, "question", "role", *_ANSWER)


def _rows(result: Result) -> Iterator[Json]:
    for predicate in predicate_dicts(result.document):
        number = predicate["sentence_idx"]
        row = {"sentence_idx": number, "sentence": result.words(result.document.sentences[number])}
        row |= _cells(predicate, _PREDICATE)
        answered = [
            row | {"question": qa["question"], "role": qa["role"]} | _cells(answer, _ANSWER)
            for qa in predicate["qas"]
            for answer in qa["answers"]
        ]
        yield from answered or [row]


def _cells(values: Mapping[str, Any], keys: dict[str, str]) -> Json:
    return {column: values[key] for column, key in keys.items()}


# Without a byte-order mark, Excel reads UTF-8 as the local code page.
CSV = sheet_format("csv", COLUMNS, _rows, ",", BOM_UTF8)
TSV = sheet_format("tsv", COLUMNS, _rows, "\t", BOM_UTF8)
