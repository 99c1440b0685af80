"""Tokenised corpora: CoNLL-U, QANom CSV and QA-SRL Bank JSONL. A record is a sentence."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats import bank, conllu, qanom_csv
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.inputs.input_file import InputFile, Record
from qanom_seq2seq.formats.table import Row, Table

_BANK_KEYS = ("sentenceId", "sentenceTokens", "verbEntries", "nonPredicates", "nonPredicateEntries")


def conllu_records(file: InputFile, lines: Iterable[str]) -> Iterator[Record]:
    for block in conllu.blocks(lines):
        try:
            tree = conllu.parse_block(block, file.name)
        except InputError as error:
            yield replace(file.record(block.lines[0][0]), error=str(error))
            continue
        fields = {name: value for name, value in tree.comments.items() if name != "sent_id"}
        yield file.record(tree.line, tokens=tree.tokens, fields=fields, **_id(tree.id or None))


def qanom_records(file: InputFile, table: Table) -> Iterator[Record]:
    """The format lets a sentence's rows lie anywhere in the file, so the file is read whole."""
    sentences: dict[tuple[str, str], list[Row]] = {}
    for rows in qanom_csv.sentence_rows(table, file.name):
        cells = rows[0].cells
        key = cells["qasrl_id"].strip(), cells["sentence"].strip(" ")
        sentences.setdefault(key, []).extend(rows)
    for (id, text), rows in sentences.items():
        try:
            sentence = qanom_csv.parse_rows(rows, file.name, loose_ranges=True)
        except InputError as error:
            yield replace(file.record(rows[0].line, id=id, text=text), error=str(error))
            continue
        yield file.record(rows[0].line, id=id, tokens=sentence.tokens, marked=sentence.predicates)


def is_bank(value: Json) -> bool:
    return "sentenceTokens" in value


def bank_record(file: InputFile, line: int, value: Json) -> Record:
    fields = {name: field for name, field in value.items() if name not in _BANK_KEYS}
    parts = {"fields": fields, **_id(value.get("sentenceId"))}
    try:
        sentence = bank.parse_record(value, loose_ranges=True)
    except InputError as error:
        return file.record(line, problem=str(error), **parts)
    return file.record(line, tokens=sentence.tokens, marked=sentence.predicates, **parts)


def _id(id: Any) -> Json:
    return {} if id is None else {"id": id}
