"""What the generator reads and writes, in training and inference alike.

It reads `verb : words [ predicate ] words`, with an end token after each earlier sentence. For each
answer it writes a role, and then a question of that role in the words of the grammar.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor

from qanom_seq2seq.model.batching import Encoded
from qanom_seq2seq.model.vocabulary import ROLES
from qanom_seq2seq.model.words import Pieces
from qanom_seq2seq.scheme import Predicate, Question, Span, grammar
from qanom_seq2seq.scheme.grammar import WORDS, State
from qanom_seq2seq.scheme.wording import Wording
from qanom_seq2seq.text.plain_words import without_shouting

WINDOW_WORDS = 128
WORD_PIECES = 12

ROLE_IDS = {role: index for index, role in enumerate(ROLES)}
WORD_IDS = {word: index for index, word in enumerate(WORDS)}


class Prompt(NamedTuple):
    """One predicate in its window. The encoded words count from the window's start."""

    encoded: Encoded
    window: Span
    predicate: int
    verb: list[int]
    """The pieces of the verb."""


class PromptFormat:
    def __init__(self, pieces: Pieces) -> None:
        self.pieces = pieces
        self._colon, self._open, self._close = map(pieces.verbatim, ":[]")

    def __call__(
        self, tokens: Sequence[str], predicate: Predicate, context: Sequence[Sequence[str]] = ()
    ) -> Prompt:
        """`context` is the sentences before, whose words then come first in every count."""
        words = [word for sentence in (*context, tokens) for word in without_shouting(sentence)]
        marked = len(words) - len(tokens) + predicate.index
        ends = set(accumulate(map(len, context)))
        window, verb = window_around(marked, len(words)), self.pieces(predicate.verb_form)
        runs = [(-1, verb + self._colon)]
        for index in range(*window):
            if index in ends:
                runs.append((-1, [self.pieces.closing]))
            run = (index - window.start, self.pieces(words[index]))
            runs += [(-1, self._open), run, (-1, self._close)] if index == marked else [run]
        runs.append((-1, [self.pieces.closing]))
        pieces = [piece for _, run in runs for piece in run]
        owners = [owner for owner, run in runs for _ in run]
        return Prompt(Encoded(pieces, owners), window, marked - window.start, verb)


def window_around(index: int, length: int) -> Span:
    start = max(0, min(index - WINDOW_WORDS // 2, length - WINDOW_WORDS))
    return Span(start, min(length, start + WINDOW_WORDS))


@lru_cache(maxsize=16384)
def allowed_words(state: State, role: str, wording: Wording) -> Tensor:
    """A mask over `WORDS`: those after which the question can still have this role and wording."""
    return _mask(wording.towards(state, role))


@cache
def allowed_roles(wording: Wording) -> Tensor:
    """A mask over `ROLES`."""
    return torch.tensor([wording.admits(role) for role in ROLES])


@cache
def _mask(words: frozenset[str]) -> Tensor:
    return torch.tensor([word in words for word in WORDS])


class Target(NamedTuple):
    role: int
    words: list[int]
    allowed: Tensor
    """[words, len(WORDS)], the choices at each step."""


@lru_cache(maxsize=8192)
def target(question: Question) -> Target | None:
    """How the generator would write a question, or None if it cannot."""
    words = grammar.symbols(question)
    final = grammar.walk(words)
    if final is None or (role := final.question.role) not in ROLE_IDS:
        return None
    wording = Wording(final.question.is_negated, final.question.modality)
    state, allowed = grammar.START, []
    for word in words:
        allowed.append(allowed_words(state, role, wording))
        state = grammar.arcs(state)[word]
    return Target(ROLE_IDS[role], [WORD_IDS[word] for word in words], torch.stack(allowed))
