"""What a model learns from and is chosen on, with test sentences kept out of both."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.corpora.qasrl import load_bank, load_gold_standard, load_qanom
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.conllu import Tree, read_conllu
from qanom_seq2seq.formats.inputs import read_records
from qanom_seq2seq.model.words import plain_word
from qanom_seq2seq.scheme import Sentence

_HELD_OUT_DOCUMENTS = 5
_HELD_OUT_SENTENCES = 10
"""One in this many."""


@dataclass(frozen=True)
class Data:
    train: Sequence[Sentence]
    """Sentences in which every candidate has a label."""
    dev: Sequence[Sentence]
    dense: Sequence[Sentence] = ()
    """More thorough annotation. It joins `train`, and then has a last stage to itself."""
    tagged: Sequence[Tree] = ()
    """Parts of speech, which teach the detector what is a noun or a verb."""
    unlabelled: Sequence[Sentence] = ()
    """Text for teachers to label."""


def public_data(unlabelled: Sequence[Path] = ()) -> Data:
    """QANom and verbal QA-SRL. A fifth of dev's documents is for selection, the rest is dense."""
    development = [*load_qanom("dev"), *load_gold_standard("dev")]
    test = Seen([*load_qanom("test"), *load_gold_standard("test")])
    held_out = held_out_documents()
    dev = [s for s in development if document_id(s) in held_out and s not in test]
    barred = Seen([*test.sentences, *dev])
    dense = [s for s in development if document_id(s) not in held_out and s not in barred]

    # The Bank's textbook sentences are not licensed for commercial use.
    bank = [s for split in ("dev", "test") for s in load_bank(split) if not s.id.startswith("TQA")]
    annotated_densely = Seen(development)
    train = [
        s
        for s in (*load_qanom("train"), *bank)
        if s not in barred and s not in annotated_densely and document_id(s) not in held_out
    ]
    trees = read_conllu(data_file("up-ewt/en_ewt-up-dev.conllu"))
    tagged = [tree for tree in trees if Sentence(tree.tokens) not in barred]
    return Data(train, dev, dense, tagged, _read_text(unlabelled, barred))


def own_data(
    train: Sequence[Path], dev: Sequence[Path], dense: Sequence[Path], unlabelled: Sequence[Path]
) -> Data:
    """Annotated files. Without dev files, every tenth sentence of train is held out instead."""
    sentences, held_out = _read(train), _read(dev)
    if not dev:
        if len(sentences) < 2:
            raise InputError("training needs at least two sentences, or one and a dev file")
        held_out = sentences[::_HELD_OUT_SENTENCES]
        del sentences[::_HELD_OUT_SENTENCES]
    return Data(sentences, held_out, _read(dense), (), _read_text(unlabelled, Seen(held_out)))


def held_out_documents() -> set[str]:
    return set(sorted({document_id(s) for s in load_qanom("dev")})[::_HELD_OUT_DOCUMENTS])


def document_id(sentence: Sentence) -> str:
    """An id is its document's, then a paragraph's and a sentence's number."""
    return sentence.id.rsplit(":", 2)[0]


class Seen:
    """Sentences, recognised by id or by text, however that is tokenised or quoted."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self._ids = {sentence.id for sentence in sentences} - {""}
        self._texts = {_letters(sentence) for sentence in sentences}

    def __contains__(self, sentence: Sentence) -> bool:
        return sentence.id in self._ids or _letters(sentence) in self._texts


def _letters(sentence: Sentence) -> str:
    words = (
        word if word.isalnum() and word.isascii() else plain_word(word) for word in sentence.tokens
    )
    return re.sub(r"[\W_]", "", "".join(words).lower())


def _read(paths: Sequence[Path]) -> list[Sentence]:
    sentences = []
    for path in paths:
        labelled = [sentence for sentence in read_annotations(path) if sentence.predicates]
        if not labelled:
            raise InputError(f"{path} has no labelled predicates")
        sentences += labelled
    return sentences


def _read_text(paths: Sequence[Path], barred: Seen) -> list[Sentence]:
    sentences = []
    for record in read_records(paths) if paths else ():
        if record.error:
            raise InputError(record.error)
        sentences += [Sentence(sentence.tokens) for sentence in record.document().sentences]
    return [sentence for sentence in sentences if sentence not in barred]
