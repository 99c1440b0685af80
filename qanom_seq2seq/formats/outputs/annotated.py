"""The formats of the annotated corpora, a sentence at a time: QANom CSV and QA-SRL Bank JSONL."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from qanom_seq2seq.formats import bank, qanom_csv
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.outputs.jsonl import as_text, json_lines
from qanom_seq2seq.formats.outputs.result import OutputFormat, Result, utf8
from qanom_seq2seq.formats.positions import moved
from qanom_seq2seq.scheme import Sentence, Span

_COLUMNS = (*(name for name in qanom_csv.COLUMNS if name != "partial"), qanom_csv.ESCAPED, "error")
_LONGEST_SENTENCE = 512
_PASSAGE = 128
_UNHELD = ("context", "statements", "contextualize")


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
        # The authors' evaluator needs these cells in every row.
        cells = {"qasrl_id": _id(result), "sentence": "_", "worker_id": bank.MODEL}
        yield qanom_csv.escaped(cells | {"error": result.error})
    for sentence in _sentences(result):
        for passage in _passages(sentence):
            yield from (row | {"worker_id": bank.MODEL} for row in qanom_csv.format_rows(passage))


def _passages(sentence: Sentence) -> Iterator[Sentence]:
    """Every row repeats its sentence, so a very long one is cut, never through an answer."""
    if len(sentence.tokens) <= _LONGEST_SENTENCE:
        yield sentence
        return
    ordered = sorted(sentence.predicates, key=lambda predicate: predicate.index)
    for number, group in groupby(ordered, lambda predicate: predicate.index // _PASSAGE):
        predicates = list(group)
        spans = [answer.span for predicate in predicates for _, answer in predicate.arguments()]
        spans.append(Span(number * _PASSAGE, (number + 1) * _PASSAGE))
        start, end = min(span.start for span in spans), max(span.end for span in spans)
        shift = partial(Span.shifted, by=-start)
        own = tuple(moved(predicate, shift) for predicate in predicates)
        yield Sentence(sentence.tokens[start:end], own, f"{sentence.id}:{number}")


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


_HEADER = _csv_lines([{name: name for name in _COLUMNS}])
QANOM = OutputFormat("qanom", _encode_qanom, header=_HEADER, refuses=_UNHELD)
BANK = OutputFormat("bank", _encode_bank, refuses=_UNHELD)
