"""What a model learns from and is chosen on, with test sentences kept out of both."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.corpora.plain import Passage, load_plain
from qanom_seq2seq.corpora.propbank import PropTree, load_propbank
from qanom_seq2seq.corpora.qasrl import domain, load_bank, load_gold_standard, load_qanom
from qanom_seq2seq.corpora.tne import LinkedDocument, load_tne
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.conllu import read_conllu
from qanom_seq2seq.formats.inputs import ReadOptions, read_records
from qanom_seq2seq.scheme import Sentence
from qanom_seq2seq.text.plain_words import plain_word

DENSE_REPEATS = 2
"""How often an epoch shows the smallest and best corpora."""
_LONGEST_DATE = 6
_HELD_OUT_DOCUMENTS = 5
_HELD_OUT_SENTENCES = 10
"""One in this many."""


@dataclass(frozen=True)
class Data:
    train: Sequence[Sentence]
    """Sentences in which every candidate has a label."""
    dev: Sequence[Sentence]
    dense: Sequence[Sentence] = ()
    """More thorough annotation. It joins `train`, and then has a last stage."""
    unlabelled: Sequence[Sentence] = ()
    """Text for teachers to label."""
    plain: Sequence[Passage] = ()
    """Passages that are complete in every field. They count as dense."""
    treebank: Sequence[PropTree] = ()
    linked: Sequence[LinkedDocument] = ()
    linked_dev: Sequence[LinkedDocument] = ()
    """To calibrate answers from earlier sentences."""

    def texts_to_teach(self) -> list[Sentence]:
        """The sentences that have no labels of their own predicates."""
        linked = (s for document, _ in self.linked for s in document.sentences)
        return [*self.unlabelled, *linked]


def public_data(unlabelled: Sequence[Path] = (), encoding: str = "utf-8") -> Data:
    """Every corpus, less its test and its selection sentences."""
    development = [*load_qanom("dev"), *load_gold_standard("dev")]
    trees = read_conllu(data_file("up-ewt/en_ewt-up-test.conllu"))
    test = [*load_qanom("test"), *load_gold_standard("test"), *(Sentence(t.tokens) for t in trees)]
    held_out, tested = held_out_documents(), Seen(test)
    dev = [s for s in development if document_id(s) in held_out and s not in tested]
    linked_dev = load_tne("dev")
    others = [*chain(*load_plain("dev")), *(s for d, _ in linked_dev for s in d.sentences)]
    barred = Seen([*test, *dev, *others])
    dense = [s for s in development if document_id(s) not in held_out and s not in barred]

    # The Bank's textbook sentences are not licensed for commercial use.
    bank = [s for s in (*load_bank("expanded-dev"), *load_bank("test")) if domain(s.id) != "tqa"]
    annotated_densely = Seen(development)
    train = [
        s
        for s in (*load_qanom("train"), *bank)
        if s not in barred and s not in annotated_densely and document_id(s) not in held_out
    ]
    return Data(
        train,
        dev,
        dense,
        _read_text(unlabelled, encoding, barred),
        [passage for passage in load_plain("train") if barred.is_apart_from(passage)],
        [tree for tree in load_propbank("train") if Sentence(tree.tree.tokens) not in barred],
        [linked for linked in load_tne("train") if barred.is_apart_from(_prose(linked))],
        linked_dev,
    )


def _prose(linked: LinkedDocument) -> list[Sentence]:
    """A document's sentences but its date, which many share."""
    return [s for s in linked.document.sentences if len(s.tokens) > _LONGEST_DATE]


def own_data(
    train: Sequence[Path],
    dev: Sequence[Path],
    dense: Sequence[Path],
    unlabelled: Sequence[Path],
    encoding: str = "utf-8",
) -> Data:
    """Annotated files. Without dev files, every tenth text of train is held out instead.

    What is held out is never trained on, whichever other files hold it too.
    """
    sentences, held_out = _read(train, encoding), _read(dev, encoding)
    if not dev:
        texts = list(dict.fromkeys(map(_letters, sentences)))
        if len(texts) < 2:
            raise InputError("training needs at least two sentences, or one and a dev file")
        chosen = set(texts[::_HELD_OUT_SENTENCES])
        held_out = [sentence for sentence in sentences if _letters(sentence) in chosen]
    # Different files may well number their sentences alike, so only the text counts.
    barred = Seen([Sentence(sentence.tokens) for sentence in held_out])
    sentences = [sentence for sentence in sentences if sentence not in barred]
    if not sentences:
        raise InputError("every sentence of --train is in --dev too; leave --dev out")
    thorough = [sentence for sentence in _read(dense, encoding) if sentence not in barred]
    return Data(sentences, held_out, thorough, _read_text(unlabelled, encoding, barred))


def held_out_documents() -> set[str]:
    return set(sorted({document_id(s) for s in load_qanom("dev")})[::_HELD_OUT_DOCUMENTS])


def document_id(sentence: Sentence) -> str:
    """An id is its document's, then a paragraph's and a sentence's number."""
    return sentence.id.rsplit(":", 2)[0]


class Seen:
    """Sentences, recognised by id or by text, however that is tokenised or quoted."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._ids = {sentence.id for sentence in sentences} - {""}
        self._texts = {_letters(sentence) for sentence in sentences}

    def __contains__(self, sentence: Sentence) -> bool:
        return sentence.id in self._ids or _letters(sentence) in self._texts

    def is_apart_from(self, sentences: Sequence[Sentence]) -> bool:
        return not any(sentence in self for sentence in sentences)


def _letters(sentence: Sentence) -> str:
    words = (
        word if word.isalnum() and word.isascii() else plain_word(word) for word in sentence.tokens
    )
    return re.sub(r"[\W_]", "", "".join(words).lower())


def _read(paths: Sequence[Path], encoding: str) -> list[Sentence]:
    sentences = []
    for path in paths:
        labelled = [s for s in read_annotations(path, encoding=encoding) if s.predicates]
        if not labelled:
            raise InputError(f"{path} has no labelled predicates")
        sentences += labelled
    return sentences


def _read_text(paths: Sequence[Path], encoding: str, barred: Seen) -> list[Sentence]:
    sentences = []
    for record in read_records(paths, ReadOptions(encoding=encoding)):
        if record.error:
            raise InputError(record.error)
        sentences += [Sentence(sentence.tokens) for sentence in record.document().sentences]
    return [sentence for sentence in sentences if sentence not in barred]
