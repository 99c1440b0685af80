"""A user's own nouns: a file with a noun and its verb on each line."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.files import read_lines
from qanom_seq2seq.formats.table_header import column_key

_NAMES = ({"noun", "nouns"}, {"verb", "verbs", "verb_form"})
_ENTRY = re.compile(r"[\w\u0300-\u036f'’-]+,[\w\u0300-\u036f -]+")
_SEPARATORS = "\t;|,"


def read_noun_list(path: Path, encoding: str = "utf-8") -> dict[str, str]:
    """Commas, semicolons, bars, tabs or spaces part the columns.

    A header is optional. It may stand below a title, and names the two among any columns.
    """
    rows = list(_rows(path, list(read_lines(path, encoding))))
    headers = {number: columns for number, cells in rows if (columns := _named_columns(cells))}
    first_header = min(headers, default=0)
    nouns: dict[str, str] = {}
    for number, cells in rows:
        if number in headers or (number < first_header and len(cells) == 1):
            continue
        columns = headers.get(first_header, (0, 1))
        noun, verb = (cells[column] if column < len(cells) else "" for column in columns)
        if not _ENTRY.fullmatch(f"{noun},{verb}") or (not headers and len(cells) > 2):
            raise InputError(f"{path}, line {number}: expected a noun of one word, and its verb")
        if nouns.setdefault(noun, verb) != verb:
            raise InputError(f"{path}, line {number}: {noun!r} already has another verb")
    if not nouns:
        raise InputError(f"{path} lists no nouns")
    return nouns


def _rows(path: Path, lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each line that holds anything, with its cells up to the last filled one."""
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in line for line in lines))
    has_separator = any(separator in line for line in lines)
    for number, line in enumerate(lines, 1):
        try:
            [quoted] = csv.reader([line], delimiter=separator, skipinitialspace=True)
        except csv.Error as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        parts = quoted if has_separator else line.split(maxsplit=1)
        cells = [" ".join(part.lower().split()) for part in parts]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _named_columns(cells: Sequence[str]) -> tuple[int, ...] | None:
    keys = list(map(column_key, cells))
    found = [[at for at, key in enumerate(keys) if key in names] for names in _NAMES]
    return tuple(places[0] for places in found) if all(found) else None
