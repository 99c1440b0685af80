"""The QA pairs that each arm of the study is pre-trained on."""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from qanom_seq2seq.corpora.qasrl import load_bank, load_qanom
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.scheme import Sentence, Span
from qanom_seq2seq.studies.qamr import load_qamr

_HELD_OUT_SHARE = 0.03
_WORD = re.compile(r"\w+|\S")


class QAPair(NamedTuple):
    question: tuple[str, ...]
    answers: tuple[Span, ...]


class QuestionedSentence(NamedTuple):
    """A sentence with all its questions, so that one encoding of it serves them all."""

    tokens: tuple[str, ...]
    pairs: tuple[QAPair, ...]


def draw_passages(
    arm: str, pairs: int
) -> tuple[list[QuestionedSentence], list[QuestionedSentence]]:
    """Exactly so many pairs, in equal parts from an arm's sources, and a few in other sentences."""
    sources = source_names(arm)
    train: list[QuestionedSentence] = []
    held_out: list[QuestionedSentence] = []
    for number, source in enumerate(sources):
        passages = SOURCES[source]() if source in SOURCES else _passages(read_annotations(source))
        random.Random(0).shuffle(passages)
        wanted = len(range(number, pairs, len(sources)))
        if (held := count_pairs(passages)) < wanted:
            raise InputError(f"{source} has {held:,} QA pairs, not {wanted:,}; lower --pairs")
        taken = _first_pairs(passages, wanted)
        train += taken
        held_out += _first_pairs(passages[len(taken) :], round(wanted * _HELD_OUT_SHARE))
    seen = {passage.tokens for passage in train}
    return train, [passage for passage in held_out if passage.tokens not in seen]


def source_names(arm: str) -> list[str]:
    """An arm is a corpus's name or an annotation file, or several of them joined by "+"."""
    names = [arm] if Path(arm).is_file() else arm.split("+")
    for name in names:
        if name not in SOURCES and not Path(name).is_file():
            raise InputError(f"the arm {name!r} is neither a file nor one of {', '.join(SOURCES)}")
    return names


def count_pairs(passages: Iterable[QuestionedSentence]) -> int:
    return sum(len(passage.pairs) for passage in passages)


def _first_pairs(passages: Sequence[QuestionedSentence], count: int) -> list[QuestionedSentence]:
    taken = []
    for tokens, pairs in passages:
        if count <= 0:
            break
        taken.append(QuestionedSentence(tokens, pairs[:count]))
        count -= len(pairs)
    return taken


def _pair(question: str, answers: Iterable[Span]) -> QAPair:
    return QAPair(tuple(_WORD.findall(question)), tuple(answers))


def _passages(sentences: Iterable[Sentence]) -> list[QuestionedSentence]:
    passages = []
    for sentence in sentences:
        qas = (qa for p in sentence.predicates if p.is_verbal for qa in p.qas if qa.answers)
        pairs = (_pair(qa.text, (answer.span for answer in qa.answers)) for qa in qas)
        passages.append(QuestionedSentence(sentence.tokens, tuple(dict.fromkeys(pairs))))
    return [passage for passage in passages if passage.pairs]


def _verbal_qasrl() -> list[QuestionedSentence]:
    """The Bank's Wikipedia and Wikinews sentences, which are QANom's domains too."""
    sentences = load_bank("dev") + load_bank("test")
    return _passages(sentence for sentence in sentences if not sentence.id.startswith("TQA:"))


def _qamr() -> list[QuestionedSentence]:
    return [
        QuestionedSentence(
            sentence.tokens, tuple(_pair(p.question, [p.span]) for p in sentence.pairs)
        )
        for sentence in load_qamr("dev") + load_qamr("test")
    ]


SOURCES: dict[str, Callable[[], list[QuestionedSentence]]] = {
    "qanom": lambda: _passages(load_qanom("train")),
    "qasrl": _verbal_qasrl,
    "qamr": _qamr,
}
