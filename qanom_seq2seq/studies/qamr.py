"""QAMR (Michael et al., 2018): free-form questions, each written about a target word."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.files import read_lines
from qanom_seq2seq.scheme import Span


class QamrPair(NamedTuple):
    target: int
    """The word that the worker was to use, in either the question or the answer."""
    question: str
    answer: tuple[int, ...]
    """The words of the answer, which now and then are not contiguous."""

    @property
    def span(self) -> Span:
        return Span(min(self.answer), max(self.answer) + 1)


@dataclass(frozen=True, slots=True)
class QamrSentence:
    tokens: tuple[str, ...]
    pairs: tuple[QamrPair, ...]


def load_qamr(split: str) -> list[QamrSentence]:
    """The filtered "dev" or "test" split, with the answers of the questions' own writers."""
    texts = {row[0]: row[-1] for _, row in _rows("qamr/wiki-sentences.tsv")}
    pairs: dict[str, list[QamrPair]] = {}
    for where, row in _rows(f"qamr/{split}.tsv"):
        try:
            id, _, _, _, target, question, answer = row[:7]
            pair = QamrPair(int(target), question, tuple(map(int, answer.split())))
            fits = max(pair.target + 1, pair.span.end) <= len(texts[id].split(" "))
        except (ValueError, KeyError):
            fits = False
        if not fits:
            raise InputError(f"{where} is no QAMR question about a sentence of wiki-sentences.tsv")
        pairs.setdefault(id, []).append(pair)
    return [QamrSentence(tuple(texts[id].split(" ")), tuple(pairs[id])) for id in pairs]


def _rows(name: str) -> Iterator[tuple[str, list[str]]]:
    path = data_file(name)
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            yield f"{path}, line {number}", line.rstrip("\r\n").split("\t")
