"""Sentences as one string of characters, in which tokenisation makes no difference."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from qanom_seq2seq.formats.positions import covering, moved
from qanom_seq2seq.scheme import Predicate, Sentence, Span

BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_QUOTES = {**dict.fromkeys("`‘’", "'"), **dict.fromkeys('"“”', "''")}
_RESPELLED = BRACKETS | _QUOTES
_RESPELL = re.compile("|".join(_RESPELLED))


@lru_cache(maxsize=1 << 16)
def _spelling(token: str) -> str:
    """A token without what tokenisers change or drop: Treebank escapes, case, invisible marks."""
    folded = unicodedata.normalize("NFKD", token).casefold()
    visible = "".join(char for char in folded if char.isprintable() and char != " ")
    return _RESPELL.sub(lambda match: _RESPELLED[match[0]], visible)


def characters(sentence: Sentence) -> str:
    """What every tokenisation of a sentence has in common."""
    return "".join(map(_spelling, sentence.tokens))


def _offsets(tokens: Iterable[str]) -> list[Span]:
    ends = accumulate((len(_spelling(token)) for token in tokens), initial=0)
    return [Span(start, end) for start, end in pairwise(ends)]


class Stream:
    """A system's sentences end to end, from which a gold sentence's share can be cut."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.text = "".join(map(characters, sentences))
        self.offsets = _offsets(token for sentence in sentences for token in sentence.tokens)
        self._predicates: dict[int, tuple[Predicate, int]] = {}
        first = 0
        for sentence in sentences:
            self._predicates |= {first + p.index: (p, first) for p in sentence.predicates}
            first += len(sentence.tokens)

    def predicates(self, start: int, gold: Sentence) -> Iterator[Predicate]:
        """The predicates in the gold sentence that begins at a character, on its tokens."""
        gold_offsets = _offsets(gold.tokens)
        inside = covering(self.offsets, Span(start, start + len(characters(gold))))

        def place(token: int) -> Span:
            # A token outside the sentence keeps its distance, so that an answer keeps its length.
            if not inside.start <= token < inside.end:
                at = token - (
                    inside.start if token < inside.start else inside.end - len(gold.tokens)
                )
                return Span(at, at + 1)
            own = self.offsets[token]
            return covering(gold_offsets, Span(own.start - start, own.end - start))

        for token in range(*inside):
            if token in self._predicates:
                predicate, first = self._predicates[token]

                def move(span: Span, first: int = first) -> Span:
                    return Span(place(first + span.start).start, place(first + span.end - 1).end)

                yield moved(predicate, move)
