"""Dependency trees over given tokens: gold ones, or spaCy's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from qanom_seq2seq.errors import ModelError
from qanom_seq2seq.scheme import Span

SPACY_MODEL = "en_core_web_sm"
_FUNCTION_WORDS = ("AUX", "CCONJ", "DET", "PART", "PUNCT")


@dataclass(frozen=True, slots=True)
class Syntax:
    """Each word's head (None for a root) and universal part of speech. There may be many roots."""

    heads: tuple[int | None, ...]
    pos: tuple[str, ...]

    def __post_init__(self) -> None:
        for word in range(len(self.heads)):
            self._path_to_root(word)

    def _path_to_root(self, word: int) -> list[int]:
        path = [word]
        while (head := self.heads[path[-1]]) is not None:
            if head >= len(self.heads) or len(path) == len(self.heads):
                raise ValueError("the heads do not form a tree")
            path.append(head)
        return path

    def near(self, word: int, steps: int) -> set[int]:
        """The words at most so many arcs away, in either direction, the word itself included."""
        arcs = [{child, head} for child, head in enumerate(self.heads) if head is not None]
        reached = {word}
        for _ in range(steps):
            reached = reached.union(*(arc for arc in arcs if arc & reached))
        return reached

    def head_of(self, span: Span) -> int:
        """The word of a span that is nearest the root, punctuation last; of equals, the first."""
        return min(range(*span), key=lambda i: (self.pos[i] == "PUNCT", len(self._path_to_root(i))))

    def child_phrases(self, word: int) -> list[Span]:
        """The whole phrase of each of a word's children, but for function words."""
        phrases: dict[int, list[int]] = {}
        for other in range(len(self.heads)):
            path = self._path_to_root(other)
            if word in path[1:]:
                phrases.setdefault(path[path.index(word) - 1], []).append(other)
        return [
            Span(words[0], words[-1] + 1)
            for child, words in phrases.items()
            if self.pos[child] not in _FUNCTION_WORDS
        ]


def parse_syntax(sentences: Iterable[Sequence[str]]) -> list[Syntax]:
    """spaCy's tree of each tokenised sentence, which it is not allowed to split."""
    nlp = _load_spacy()
    from spacy.tokens import Doc

    from qanom_seq2seq.text.plain_words import plain_word

    docs = (
        Doc(
            nlp.vocab,
            words=[plain_word(token) for token in tokens],
            sent_starts=[i == 0 for i in range(len(tokens))],
        )
        for tokens in sentences
    )
    return [
        Syntax(
            tuple(None if token.head == token else token.head.i for token in doc),
            tuple(token.pos_ for token in doc),
        )
        for doc in nlp.pipe(docs, batch_size=64)
    ]


@cache
def _load_spacy() -> Any:
    try:
        import spacy
    except ImportError:
        raise ModelError('this study needs spaCy: pip install ".[studies]"') from None
    try:
        return spacy.load(SPACY_MODEL, exclude=["ner", "lemmatizer"])
    except OSError:
        raise ModelError(
            f"this study needs spaCy's English model: python -m spacy download {SPACY_MODEL}"
        ) from None
