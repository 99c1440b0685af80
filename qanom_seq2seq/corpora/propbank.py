"""PropBank's roles for the English Web Treebank, joined to its words and trees in UD."""

import re
import tarfile
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.conllu import Block, Tree, blocks, parse_block
from qanom_seq2seq.scheme import Span

_ROLESET, _FIRST_ARGUMENTS = 7, 8
"""Columns of a `.gold_skel` file."""
_OPENING = re.compile(r"\(([^*(]+)")


class Proposition(NamedTuple):
    word: int
    roleset: str
    """Such as "call_off.02"."""
    spans: tuple[tuple[str, Span], ...]
    """Each with its label, such as "ARG0", "ARGM-NEG" or "V"."""


class PropTree(NamedTuple):
    tree: Tree
    propositions: tuple[Proposition, ...]


def load_propbank(split: str) -> list[PropTree]:
    """The sentences of "train" or "dev", less the few whose words the two releases count apart."""
    if split not in ("train", "dev"):
        raise InputError(f"there is no split {split!r}; choose from train, dev")
    roles = _texts("propbank-release", r"/google/ewt/.*\.gold_skel$|/ewt\.(train|dev)\.txt$")
    trees = _texts("UD_English-EWT", r"/sources/.*\.conllu$")
    names = {PurePosixPath(line).name for line in roles[f"ewt.{split}.txt"].split()}
    found = []
    for name in sorted(name.removesuffix(".conllu") for name in names):
        skeletons = list(blocks(roles.get(f"{name}.gold_skel", "").splitlines()))
        parses = list(blocks(trees.get(f"{name}.conllu", "").splitlines()))
        for skeleton, parse in zip(skeletons, parses, strict=False):
            tree = parse_block(parse, name)
            if len(skeletons) == len(parses) and len(skeleton.lines) == len(tree.words):
                found.append(PropTree(tree, tuple(_propositions(skeleton))))
    return found


def _texts(repository: str, wanted: str) -> dict[str, str]:
    """The files of an archive whose paths match, by their names."""
    with tarfile.open(data_file(f"propbank/{repository}.tar.xz")) as archive:
        return {
            PurePosixPath(member.name).name: file.read().decode()
            for member in archive
            if re.search(wanted, member.name) and (file := archive.extractfile(member))
        }


def _propositions(skeleton: Block) -> Iterator[Proposition]:
    rows = [line.split() for _, line in skeleton.lines]
    predicates = [index for index, row in enumerate(rows) if row[_ROLESET] != "-"]
    columns = list(zip(*rows, strict=True))[_FIRST_ARGUMENTS:]
    for index, column in zip(predicates, columns, strict=False):
        yield Proposition(index, rows[index][_ROLESET], tuple(_spans(column)))


def _spans(column: Sequence[str]) -> Iterator[tuple[str, Span]]:
    unclosed: list[tuple[str, int]] = []
    for index, cell in enumerate(column):
        unclosed += [(label, index) for label in _OPENING.findall(cell)]
        for _ in range(cell.count(")")):
            label, start = unclosed.pop()
            yield label, Span(start, index + 1)
