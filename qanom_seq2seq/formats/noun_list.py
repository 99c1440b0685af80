"""A user's own nouns: a file with a noun and its verb on each line."""

import re
from pathlib import Path

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.files import read_lines

_HEADERS = ({"noun", "nouns"}, {"verb", "verbs", "verb_form", "verb form"})
_SEPARATOR = re.compile(r"\s*[,;|\t]\s*")


def read_noun_list(path: Path) -> dict[str, str]:
    """The columns are apart by a comma, a semicolon, a tab or spaces. A header is optional."""
    nouns: dict[str, str] = {}
    rows = [(at, cells) for at, line in enumerate(read_lines(path), 1) if (cells := _cells(line))]
    start = next((at + 1 for at, (_, cells) in enumerate(rows) if _is_header(cells)), 0)
    for number, cells in rows[start:]:
        if len(cells) != 2:
            raise InputError(f"{path}, line {number}: expected a noun and its verb")
        if nouns.setdefault(*cells) != cells[1]:
            raise InputError(f"{path}, line {number}: {cells[0]!r} already has another verb")
    if not nouns:
        raise InputError(f"{path} lists no nouns")
    return nouns


def _cells(line: str) -> list[str]:
    cells = _SEPARATOR.split(line) if _SEPARATOR.search(line) else line.split(maxsplit=1)
    return [text for cell in cells if (text := cell.strip().strip('"').lower())]


def _is_header(cells: list[str]) -> bool:
    return len(cells) == 2 and all(c in names for c, names in zip(cells, _HEADERS, strict=True))
