"""CoNLL-U files, and those that add columns to it, such as Universal Propositions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.files import read_lines

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")


class Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
    head: int | None
    """The index of the head among the sentence's words; None for the root, or without a parse."""
    deprel: str
    columns: tuple[str, ...]
    """Every column as written."""


@dataclass(frozen=True, slots=True)
class Tree:
    """A sentence's syntactic words, without multiword ranges ("1-2") and empty nodes ("8.1")."""

    words: tuple[Word, ...]
    comments: dict[str, str]
    """Its `# key = value` lines."""
    line: int

    @property
    def id(self) -> str:
        return self.comments.get("sent_id", "")

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple(word.form for word in self.words)


class Block(NamedTuple):
    """One sentence as written."""

    lines: list[tuple[int, str]]
    columns: tuple[str, ...]
    """The standard ones, or those that CoNLL-U Plus declares in `# global.columns`."""


def read_conllu(path: str | Path) -> Iterator[Tree]:
    """Each sentence of a file, one at a time."""
    return (parse_block(block, path) for block in blocks(read_lines(path)))


def blocks(lines: Iterable[str]) -> Iterator[Block]:
    """Each sentence's numbered lines, for a caller that goes on after `parse_block` refuses one."""
    numbered = enumerate((line.rstrip("\r\n") for line in lines), 1)
    columns: tuple[str, ...] = COLUMNS
    for is_filled, group in groupby(numbered, key=lambda item: bool(item[1].strip())):
        block = list(group)
        if declared := _DECLARATION.match(block[0][1]):
            columns = tuple(declared[1].upper().split())
        if is_filled and not all(line.startswith("#") for _, line in block):
            yield Block(block, columns)


def parse_block(block: Block, source: str | Path) -> Tree:
    comments, words = {}, list[Word]()
    start = block.lines[0][0]
    if "FORM" not in block.columns:
        raise InputError(f"{source}, line {start}: global.columns lacks FORM, the words")
    for number, line in block.lines:
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            if not _DECLARATION.match(line):
                comments[key.strip()] = value.strip()
            continue
        columns = tuple(line.split("\t"))
        if len(columns) < len(block.columns):
            raise InputError(
                f"{source}, line {number}: CoNLL-U has {len(block.columns)} columns "
                f"separated by tabs, but this line has {len(columns)}"
            )
        cells = {"ID": str(len(words) + 1)} | dict(zip(block.columns, columns, strict=False))
        id, form, lemma, upos, xpos, _, head, deprel = (cells.get(n, "_") for n in COLUMNS[:8])
        if "-" in id or "." in id:
            continue
        if id != str(len(words) + 1):
            raise InputError(f"{source}, line {number}: expected word {len(words) + 1}, not {id!r}")
        index = int(head) - 1 if head.isdecimal() and int(head) else None
        words.append(Word(form, lemma, upos, xpos, index, deprel, columns))
    return Tree(tuple(words), comments, start)
