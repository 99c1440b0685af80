"""QANom's CSV format: a row for each question, or one for a candidate that has none.

Columns that the scheme has no place for are a predicate's `extra`. A row in which some cell got an
apostrophe, lest a spreadsheet evaluate it, says so in the column `escaped`; in any other row an
apostrophe is part of the text.
"""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TextIO
from unicodedata import normalize

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.escaping import defuse_formula, restore_formula
from qanom_seq2seq.formats.fields import check_local, checked_sentence, one_spelling
from qanom_seq2seq.formats.files import read_lines
from qanom_seq2seq.formats.qanom_cells import (
    COLUMNS,
    ESCAPED,
    Cells,
    predicate_cells,
    read_predicate,
    read_target,
)
from qanom_seq2seq.formats.table import Row, Table, column_key, read_table
from qanom_seq2seq.formats.verbatim import unchanged_source
from qanom_seq2seq.scheme import QA, Predicate, Sentence

__all__ = [
    "COLUMNS",
    "ESCAPED",
    "REQUIRED",
    "escaped",
    "format_rows",
    "parse_qanom_csv",
    "parse_rows",
    "read_qanom_csv",
    "sentence_rows",
    "write_qanom_csv",
]

REQUIRED = (
    "qasrl_id",
    "sentence",
    "target_idx",
    "is_verbal",
    "verb_form",
    "question",
    "answer_range",
)
_OTHER_NAMES = {
    "sent_id": "qasrl_id",
    "predicate_idx": "target_idx",
    "verb_idx": "target_idx",
    "answer_ranges": "answer_range",
    "answer_score": "span_scores",
}
_SOURCE = "qanom_csv"


def read_qanom_csv(
    path: str | Path, loose_ranges: bool = False, encoding: str = "utf-8"
) -> list[Sentence]:
    """A file's sentences, whose rows may come in any order.

    `loose_ranges` admits answers that run past their sentence, as some systems' do.
    """
    return parse_qanom_csv(read_lines(path, encoding), path, loose_ranges)


def parse_qanom_csv(
    lines: Iterable[str], source: str | Path, loose_ranges: bool = False
) -> list[Sentence]:
    groups: dict[tuple[str, str], list[Row]] = {}
    for rows in sentence_rows(read_table(lines, source, COLUMNS), source):
        groups.setdefault(_sentence_key(rows[0]), []).extend(rows)
    return [parse_rows(rows, source, loose_ranges) for rows in groups.values()]


def sentence_rows(table: Table, source: str | Path = "the table") -> Iterator[list[Row]]:
    """Each run of rows about one sentence, lazily, with the columns under their standard names.

    A row that stands for a record which `qanom parse` could not read is left out.
    """
    names = _standard_names(table.columns)
    if missing := [name for name in REQUIRED if name not in names]:
        found = ", ".join(table.columns)[:300] or "none"
        raise InputError(
            f"{source} lacks the QANom CSV column {', '.join(missing)}; its columns are: {found}"
        )
    rows = (
        row._replace(cells=dict(zip(names, row.cells.values(), strict=True))) for row in table.rows
    )
    rows = (row._replace(cells=_unescaped(row.cells)) for row in rows)
    rows = (row for row in rows if row.cells["target_idx"] or not row.cells.get("error"))
    return (list(group) for _, group in groupby(rows, _sentence_key))


def parse_rows(rows: Sequence[Row], source: str | Path, loose_ranges: bool = False) -> Sentence:
    """One sentence. A word that several workers annotated gives a predicate for each."""
    id, _ = _sentence_key(rows[0])
    tokens = tuple(rows[0].cells["sentence"].strip(" ").split(" "))
    groups: dict[tuple[int, str], tuple[Predicate, list[QA]]] = {}
    for line, cells, problem in rows:
        try:
            if problem:
                raise InputError(problem)
            predicate = read_predicate(cells, read_target(cells, tokens))
            key = predicate.index, one_spelling(cells.get("worker_id", ""))
            first, qas = groups.setdefault(key, (predicate, []))
            if first.is_verbal != predicate.is_verbal:
                raise InputError("is_verbal differs from an earlier row about the same word")
            checked_sentence(Sentence(tokens, (predicate,)), loose_ranges)
            qas.extend(predicate.qas)
        except InputError as error:
            raise InputError(f"{source}, line {line}: {error}") from error
    predicates = (replace(first, qas=tuple(qas)) for first, qas in groups.values())
    ordered = tuple(sorted(predicates, key=lambda predicate: predicate.index))
    return Sentence(tokens, ordered, id, extra={_SOURCE: rows})


def format_rows(sentence: Sentence) -> list[Cells]:
    """A sentence's rows: those it was read from, unless it has changed. They may hold more or
    fewer cells than `COLUMNS`. A sentence without candidates has none."""
    rows = unchanged_source(sentence, _SOURCE, lambda rows: parse_rows(rows, "", True))
    if rows:
        return [escaped(r.cells) if _is_escaped(r.cells) else dict(r.cells) for r in rows]
    check_local(sentence, "QANom CSV")
    return [escaped(cells) for p in sentence.predicates for cells in predicate_cells(sentence, p)]


def escaped(cells: Cells) -> Cells:
    """A row that is safe to open in a spreadsheet."""
    safe = {defuse_formula(name): defuse_formula(cell) for name, cell in cells.items()}
    return safe if safe == cells else safe | {ESCAPED: "True"}


def write_qanom_csv(sentences: Iterable[Sentence], file: TextIO) -> None:
    """Write to a file that was opened with `newline=""`. The header has every column in use."""
    rows = [row for sentence in sentences for row in format_rows(sentence)]
    columns = dict.fromkeys(name for row in rows for name in row) or COLUMNS
    writer = csv.DictWriter(file, list(columns))
    writer.writeheader()
    writer.writerows(rows)


def _is_escaped(cells: Cells) -> bool:
    return cells.get(ESCAPED, "").strip().lower() == "true"


def _unescaped(cells: Cells) -> Cells:
    if not _is_escaped(cells):
        return cells
    return {restore_formula(name): restore_formula(cell) for name, cell in cells.items()}


def _standard_names(columns: Sequence[str]) -> list[str]:
    names = list(columns)
    for renames in ({name: name for name in (*COLUMNS, ESCAPED)}, _OTHER_NAMES):
        for index, column in enumerate(columns):
            name = renames.get(column_key(column))
            if name and name not in names:
                names[index] = name
    return names


def _sentence_key(row: Row) -> tuple[str, str]:
    return row.cells["qasrl_id"].strip(), _plain(row.cells["sentence"])


def _plain(cell: str) -> str:
    """The same for two cells that look the same."""
    return normalize("NFC", cell.strip(" "))
