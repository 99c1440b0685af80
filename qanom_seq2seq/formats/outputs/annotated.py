"""The formats of the annotated corpora, a sentence at a time: QANom CSV and QA-SRL Bank JSONL."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from qanom_seq2seq.formats import bank, qanom_csv
from qanom_seq2seq.formats.outputs.jsonl import as_text, json_lines
from qanom_seq2seq.formats.outputs.result import OutputFormat, Result, utf8
from qanom_seq2seq.formats.records import Json
from qanom_seq2seq.scheme import Sentence

_COLUMNS = (*qanom_csv.COLUMNS, "error")


def _id(result: Result) -> str:
    return as_text(result.record.id) or ""


def _sentences(result: Result) -> Iterator[Sentence]:
    """Each with its record's id, and its own number too if the record has several."""
    id, sentences = _id(result), result.document.sentences
    for number, sentence in enumerate(sentences):
        # Both formats have room for a word once, though a caller can ask about it twice.
        predicates = {predicate.index: predicate for predicate in sentence.predicates}
        name = f"{id}:{number}" if len(sentences) > 1 else id
        yield replace(sentence, id=name, predicates=tuple(predicates.values()))


def _qanom_rows(result: Result) -> Iterator[Mapping[str, str]]:
    if result.error is not None:
        yield {"qasrl_id": _id(result), "error": result.error}
    for sentence in _sentences(result):
        yield from qanom_csv.format_rows(sentence)


def _csv_lines(rows: Iterable[Mapping[str, str]]) -> bytes:
    text = io.StringIO()
    csv.DictWriter(text, _COLUMNS, extrasaction="ignore").writerows(rows)
    return utf8(text.getvalue())


def _encode_qanom(results: Sequence[Result]) -> bytes:
    return _csv_lines(row for result in results for row in _qanom_rows(result))


def _bank_lines(result: Result) -> Iterator[Json]:
    if result.error is not None:
        yield bank.bank_record(Sentence((), id=_id(result))) | {"error": result.error}
    for sentence in _sentences(result):
        yield bank.bank_record(sentence)


def _encode_bank(results: Sequence[Result]) -> bytes:
    return json_lines(line for result in results for line in _bank_lines(result))


QANOM = OutputFormat("qanom", _encode_qanom, header=_csv_lines([{name: name for name in _COLUMNS}]))
BANK = OutputFormat("bank", _encode_bank)
