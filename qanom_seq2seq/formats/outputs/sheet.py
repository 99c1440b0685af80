"""Tables for spreadsheets, whose columns are known only when every row is."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import IO, Any

from qanom_seq2seq.formats.escaping import defuse_formula
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.outputs.jsonl import as_text, json_lines
from qanom_seq2seq.formats.outputs.result import OutputFormat, Result, free_names

_ROWS_AT_ONCE = 1000
_LONGEST_REPEATED = 10_000

Rows = Callable[[Result], Iterable[Json]]


def sheet_format(
    name: str, columns: Sequence[str], rows: Rows, separator: str, start: bytes = b""
) -> OutputFormat:
    """A table of "id", `columns`, other keys of the `rows`, "error" and the records' own fields.

    A record without rows keeps its place with one that is empty.
    """
    columns = ("id", *columns)
    return OutputFormat(
        name,
        partial(_encode, rows),
        assemble=partial(_assemble, columns, separator, start),
    )


def _encode(rows: Rows, results: Sequence[Result]) -> bytes:
    return json_lines(line for result in results for line in _rows_to_save(rows, result))


def _rows_to_save(rows: Rows, result: Result) -> Iterator[tuple[Json, str | None, Json]]:
    """A long field is in its record's first row only, lest the table grow with the square."""
    fields = dict(result.record.fields)
    short = {k: v for k, v in fields.items() if len(as_text(v) or "") <= _LONGEST_REPEATED}
    for number, row in enumerate(list(rows(result)) or [{}]):
        yield {"id": result.record.id, **row}, result.error, short if number else fields


def _assemble(
    columns: Sequence[str], separator: str, start: bytes, pieces: IO[bytes]
) -> Iterator[bytes]:
    ours, theirs = dict.fromkeys(columns), dict[str, None]()
    for row, _, fields in _saved_rows(pieces):
        ours |= dict.fromkeys(row)
        theirs |= dict.fromkeys(fields)
    yield start + _lines([[*ours, "error", *free_names(theirs, {*ours, "error"})]], separator)
    table = (
        [*map(row.get, ours), error, *map(fields.get, theirs)]
        for row, error, fields in _saved_rows(pieces)
    )
    while some := list(islice(table, _ROWS_AT_ONCE)):
        yield _lines(some, separator)


def _saved_rows(pieces: IO[bytes]) -> Iterator[tuple[Json, str | None, Json]]:
    pieces.seek(0)
    return map(json.loads, pieces)


def _lines(rows: Iterable[Iterable[Any]], separator: str) -> bytes:
    text = io.StringIO()
    cells = ([defuse_formula(as_text(value) or "") for value in row] for row in rows)
    csv.writer(text, delimiter=separator).writerows(cells)
    return text.getvalue().encode()
