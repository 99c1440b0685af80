"""CSV and TSV as people save them: any usual separator, a title above the header, empty rows.

Every cell stays the text that was typed, so "007" and "NA" are not numbers or missing values.
"""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from qanom_seq2seq.errors import InputError

MAX_CELL_CHARACTERS = 100_000_000
HEADER_LINES = 50
"""The header is looked for in this many lines."""
_SEPARATORS = ",\t;|"


class Row(NamedTuple):
    line: int
    """The line on which the row starts."""
    cells: dict[str, str]
    """A cell for each of the table's columns."""
    problem: str = ""
    """Why the cells cannot be trusted, if they cannot. The rows after it are not affected."""


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[str, ...]
    """The names as typed. A column without a name is "Unnamed: N", counting from 0."""
    rows: Iterator[Row]

    def find(self, *names: str) -> str | None:
        """The first of these columns that the table has, as its header spells it."""
        spellings = {column_key(column): column for column in self.columns}
        found = (
            name if name in self.columns else spellings.get(column_key(name)) for name in names
        )
        return next(filter(None, found), None)


def column_key(name: str) -> str:
    """What the spellings of a column's name have in common: "Target Idx" is "target_idx"."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def read_table(
    lines: Iterable[str],
    source: str | Path,
    expected: Collection[str] = (),
    separator: str | None = None,
) -> Table:
    """Read the header now and the rows lazily.

    The header is the line that names most of the `expected` columns. If none names any, it is the
    first line with several cells, and the caller can tell its user which columns there are.
    `separator` is the one to assume when the header shows none, as with a single column.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    lines = iter(lines)
    head = list(islice(lines, HEADER_LINES))
    assumed = separator or ("\t" if ".tsv" in str(source).lower() else ",")
    start, separator = _find_header(head, assumed + _SEPARATORS, set(map(column_key, expected)))
    numbered = enumerate(chain(head[start:], lines), start + 1)
    records = (record for record in _records(numbered, separator) if _filled(record.cells))
    header = next(records, None)
    if header is None:
        return Table((), iter(()))
    columns = _column_names(header, source)
    return Table(columns, (_row(record, columns, separator) for record in records))


class _Split(NamedTuple):
    line: int
    cells: list[str]
    problem: str = ""


def _find_header(head: list[str], separators: str, expected: set[str]) -> tuple[int, str]:
    def merit(choice: tuple[int, str]) -> tuple[int, bool, int, int]:
        index, separator = choice
        cells = next(csv.reader([head[index]], delimiter=separator), [])
        cells = [] if head[index].startswith("sep=") else _filled(cells)
        hits = len(expected.intersection(map(column_key, cells)))
        return hits, len(cells) > 1, -index, len(cells)

    choices = [(index, separator) for index in range(len(head)) for separator in separators]
    return max(choices, key=merit, default=(0, ","))


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _records(lines: Iterator[tuple[int, str]], separator: str) -> Iterator[_Split]:
    """Split lines into cells. A stray quotation mark affects its own line alone."""
    taken: list[tuple[int, str]] = []
    put_back: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while item := (put_back.pop() if put_back else next(lines, None)):
            taken.append(item)
            yield item[1]

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True):
                yield _Split(taken[0][0], cells)
                taken.clear()
            return
        except csv.Error as error:
            number, line = taken[0]
            put_back.extend(reversed(taken[1:]))
            taken.clear()
            # Most programs that write TSV quote nothing, so there a quotation mark is just text.
            problem = "" if separator == "\t" else f"its quotation marks do not pair up ({error})"
            yield _Split(number, line.rstrip("\r\n").split(separator), problem)


def _column_names(header: _Split, source: str | Path) -> tuple[str, ...]:
    names = [cell.strip() for cell in header.cells]
    while not names[-1]:
        names.pop()
    columns = tuple(name or f"Unnamed: {index}" for index, name in enumerate(names))
    name, count = Counter(columns).most_common(1)[0]
    if count > 1:
        raise InputError(f"{source}, line {header.line}: two columns are named {name!r}")
    return columns


def _row(record: _Split, columns: tuple[str, ...], separator: str) -> Row:
    line, cells, problem = record
    if not problem and _filled(cells[len(columns) :]):
        problem = (
            f"it has {len(cells)} cells under {len(columns)} column names; "
            f"a cell that holds {separator!r} needs quotation marks around it"
        )
    padded = cells + [""] * (len(columns) - len(cells))
    return Row(line, dict(zip(columns, padded, strict=False)), problem)
