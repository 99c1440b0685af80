"""CSV and TSV as people save them: any usual separator, a title above the header, empty rows.

Every cell stays the text that was typed, so "007" and "NA" are not numbers or missing values.
"""

import csv
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, starmap
from pathlib import Path
from typing import NamedTuple

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.table_header import column_key, find_header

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


class _Split(NamedTuple):
    line: int
    cells: list[str]
    problem: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[str, ...]
    """The names as typed. A column without a name is "Unnamed: N", counting from 0."""
    _splits: Iterator[_Split]
    _separator: str
    doubt: str
    """Which other line might be the header, in words, if any."""

    @property
    def rows(self) -> Iterator[Row]:
        """The rows that are still unread. Many programs leave out a row's last, empty cells."""
        return map(self._row, self._splits)

    def rows_reaching(self, column: str) -> Iterator[Row]:
        """The same, but a row that ends before this column has a problem."""
        return (self._row(split, self.columns.index(column) + 1) for split in self._splits)

    def sampled(self, count: int) -> tuple[list[Row], "Table"]:
        """The next rows, and the table with those still unread."""
        head = list(islice(self._splits, count))
        return list(map(self._row, head)), replace(self, _splits=chain(head, self._splits))

    def find(self, *names: str) -> str | None:
        return find_column(self.columns, names)

    def _row(self, split: _Split, least: int = 0) -> Row:
        line, cells, problem = split
        width = len(self.columns)
        if not problem and (len(cells) < least or _filled(cells[width:])):
            problem = f"the header has {width} columns, and it has {len(cells)}"
            if len(cells) > width:
                problem += (
                    f"; a cell that holds {self._separator!r} needs quotation marks around it"
                )
        padded = cells + [""] * (width - len(cells))
        return Row(line, dict(zip(self.columns, padded, strict=False)), problem)


def find_column(columns: Collection[str], names: Sequence[str]) -> str | None:
    """The first of the names that is a column, in any letter case, as the file spells it."""
    if names[0] in columns:
        return names[0]
    spellings = {column_key(column): column for column in columns}
    found = (name if name in columns else spellings.get(column_key(name)) for name in names)
    return next((column for column in found if column is not None), None)


def read_table(
    lines: Iterable[str],
    source: str | Path,
    expected: Collection[str] = (),
    separator: str | None = None,
    is_certain: bool = False,
) -> Table:
    """Read the header now, as `find_header` says, and the rows lazily.

    `separator` is the one to assume when the header shows none, as with a single column.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    lines = iter(lines)
    head = list(islice(lines, HEADER_LINES))
    assumed = separator or ("\t" if ".tsv" in str(source).lower() else ",")
    start, separator, width, _, doubt = find_header(
        head, assumed + _SEPARATORS, expected, is_certain
    )
    numbered = enumerate(chain(head[start:], lines), start + 1)
    splits = (split for split in _splits(numbered, separator, width) if _filled(split.cells))
    header = next(splits, None)
    return Table(() if header is None else _column_names(header, source), splits, separator, doubt)


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _splits(lines: Iterator[tuple[int, str]], separator: str, width: int) -> Iterator[_Split]:
    """Split lines into cells. A stray quotation mark affects its own line alone.

    Most programs that write TSV quote nothing, so there quotation marks are text unless they
    enclose one cell.
    """
    taken: list[tuple[int, str]] = []
    put_back: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while item := (put_back.pop() if put_back else next(lines, None)):
            taken.append(item)
            yield item[1]

    def unquoted(number: int, line: str, problem: str = "") -> _Split:
        return _Split(number, line.rstrip("\r\n").split(separator), problem)

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True):
                is_odd = separator == "\t" and (len(taken) > 1 or len(cells) < width)
                if is_odd and _are_whole_rows([line for _, line in taken], width):
                    yield from starmap(unquoted, taken)
                else:
                    yield _Split(taken[0][0], cells)
                taken.clear()
            return
        except csv.Error as error:
            first = taken[0]
            put_back.extend(reversed(taken[1:]))
            taken.clear()
            problem = "" if separator == "\t" else f"its quotation marks do not pair up ({error})"
            yield unquoted(*first, problem)


def _are_whole_rows(lines: list[str], width: int) -> bool:
    return all(line.count("\t") >= width - 1 for line in _filled(lines))


def _column_names(header: _Split, source: str | Path) -> tuple[str, ...]:
    names = [cell.strip() for cell in header.cells]
    while not names[-1]:
        names.pop()
    columns = tuple(name or f"Unnamed: {index}" for index, name in enumerate(names))
    name, count = Counter(columns).most_common(1)[0]
    if count > 1:
        raise InputError(f"{source}, line {header.line}: two columns are named {name!r}")
    return columns
