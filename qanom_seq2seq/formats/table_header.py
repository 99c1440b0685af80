"""Which line of a table is its header, and what separates its cells."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

_LONGEST_HEADER = 100_000


class Header(NamedTuple):
    position: int
    """Among the lines, counting from 0."""
    separator: str
    width: int
    """Its number of cells, up to the last filled one."""
    is_expected: bool
    doubt: str = ""
    """Which other line might be the header, in words."""


def column_key(name: str) -> str:
    """What the spellings of a column's name have in common: "Target Idx" is "target_idx"."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def find_header(
    lines: Sequence[str], separators: str, expected: Collection[str], is_certain: bool = False
) -> Header:
    """The first line that names an expected column, if only shorter lines, the titles, precede it.

    Below a line as long as itself it may be a row that happens to say "content", so it counts only
    if `is_certain`. Failing that, the first line of the usual width shows what columns there are.
    """
    keys = set(map(column_key, expected))
    readings = [
        [_as_header(line, position, separator, keys) for separator in separators]
        for position, line in enumerate(lines)
    ]
    best = [max(line, key=lambda header: (header.is_expected, header.width)) for line in readings]
    doubt = ""
    if first := next((header for header in best if header.is_expected), None):
        column = separators.index(first.separator)
        if is_certain or all(
            line[column].width < first.width for line in readings[: first.position]
        ):
            return first
        doubt = f"line {first.position + 1} names one, but may be a row"
        best = best[: first.position]
    widths = Counter(header.width for header in best if header.width)
    usual = max(widths, key=widths.__getitem__, default=0)
    found = next((h for h in best if h.width == usual), Header(0, separators[0], 0, False))
    return found._replace(doubt=doubt)


def _as_header(line: str, position: int, separator: str, keys: set[str]) -> Header:
    shown = "" if line.startswith("sep=") else line[:_LONGEST_HEADER]
    cells = next(csv.reader([shown], delimiter=separator), [])
    width = max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)
    return Header(position, separator, width, not keys.isdisjoint(map(column_key, cells)))
