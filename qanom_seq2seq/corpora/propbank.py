"""PropBank's roles for the English Web Treebank, joined to its words and trees in UD."""

import hashlib
import re
import tarfile
import zlib
from collections.abc import Iterator, Sequence
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.corpora.splits import check_split
from qanom_seq2seq.errors import DownloadError
from qanom_seq2seq.formats.conllu import Block, Tree, blocks, parse_block
from qanom_seq2seq.scheme import Span

_ROLESET, _FIRST_ARGUMENTS = 7, 8
"""Columns of a `.gold_skel` file."""
_OPENING = re.compile(r"\(([^*(]+)")
_ROLES = re.compile(r"data/google/ewt/.*\.gold_skel|docs/evaluation/ewt\.\w+\.txt")
_TREES = re.compile(r"not-to-release/sources/.*\.conllu")
_CHECKSUMS = {
    "train": "b4484ae583c11b2aacad886092c4ffa8a1706dbfc81bbc92b9868cd2fa3886ab",
    "dev": "98020e8327e8a75ec492824ed197d3fa85035a27c12c69b8cb1d3dd16d97e904",
}
"""The SHA-256 of the files that each split reads, however the archives were packed."""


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
    check_split(split, *_CHECKSUMS)
    found = []
    for name, roles, trees in _documents(split):
        skeletons, parses = (list(blocks(text.decode().splitlines())) for text in (roles, trees))
        for skeleton, parse in zip(skeletons, parses, strict=False):
            tree = parse_block(parse, name)
            if len(skeletons) == len(parses) and len(skeleton.lines) == len(tree.words):
                found.append(PropTree(tree, tuple(_propositions(skeleton))))
    return found


def _documents(split: str) -> list[tuple[str, bytes, bytes]]:
    """Each one's name, roles and trees. Those that a release lacks are empty."""
    archives = [data_file(f"propbank/{r}.tar.xz") for r in ("propbank-release", "UD_English-EWT")]
    files = _members(archives[0], _ROLES) | _members(archives[1], _TREES)
    listed = files.get(f"ewt.{split}.txt", b"").decode().split()
    documents = [
        (name, files.get(f"{name}.gold_skel", b""), files.get(f"{name}.conllu", b""))
        for name in sorted({PurePosixPath(line).name.removesuffix(".conllu") for line in listed})
    ]
    content = b"\0".join(text for _, *texts in documents for text in texts)
    if hashlib.sha256(content).hexdigest() != _CHECKSUMS[split]:
        raise DownloadError(
            f"the files in the archives of {archives[0].parent} fail their checksum; "
            "delete the archives and get them again"
        )
    return documents


def _members(path: Path, wanted: re.Pattern[str]) -> dict[str, bytes]:
    """By their names, the files whose paths match below a repository's top folder.

    The content tells the compression: under whatever name, GitHub's archives are gzipped.
    """
    try:
        with tarfile.open(path) as archive:
            return {
                PurePosixPath(member.name).name: file.read()
                for member in archive
                if wanted.fullmatch(member.name.partition("/")[2])
                and (file := archive.extractfile(member))
            }
    except (tarfile.TarError, EOFError, LZMAError, zlib.error) as error:
        raise DownloadError(f"{path} is damaged; delete it and get it again") from error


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
