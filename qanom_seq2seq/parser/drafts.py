"""A target that is being written, and the pieces with which it can go on. No torch.

Every answer is a run of words that no other has used, and every question is one of the grammar in
the predicate's wording. So a draft always comes to its end, and needs no limit of length.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from qanom_seq2seq.formats import linear
from qanom_seq2seq.scheme import Answer, Predicate, Question, Span, grammar
from qanom_seq2seq.scheme.wording import Wording
from qanom_seq2seq.text.inflection import verb_forms

PieceIds = tuple[int, ...]
_LEAST_CONFIDENCE = 1e-6


class Cursor(NamedTuple):
    """The answer so far, and after its bar the question so far."""

    answer: Span
    question: grammar.State | None = None


Move = tuple[PieceIds, Cursor | None]
"""The pieces that are left to write on the way to a place, or to the end."""


class Rules:
    """What may be written for one predicate. `words` are `linear.spelled`."""

    def __init__(
        self,
        words: Sequence[str],
        predicate: Predicate,
        pieces: Callable[[str], PieceIds],
        question_mark: int,
        end: int,
    ) -> None:
        self.words, self.index, self.pieces, self.end = words, predicate.index, pieces, end
        self.bar = pieces(linear.BAR)
        self._wording = Wording.of(predicate)
        forms = verb_forms(predicate.verb_form).items()
        self._fixed: dict[str, PieceIds] = {name: pieces(form) for name, form in forms}
        self._fixed[grammar.END] = (question_mark,)
        nearest_first = sorted(range(len(words)), key=lambda i: abs(i - self.index))
        self._starts = [(i, (pieces(words[i]), Cursor(Span(i, i + 1)))) for i in nearest_first]

    def openings(self, used: frozenset[int]) -> list[Move]:
        return [((self.end,), None), *(move for i, move in self._starts if i not in used)]

    def moves(self, place: Cursor, used: frozenset[int]) -> Iterator[Move]:
        span, state = place
        if state is None:
            yield self.bar, Cursor(span, grammar.START)
            if span.end < len(self.words) and span.end not in used:
                yield self.pieces(self.words[span.end]), Cursor(Span(span.start, span.end + 1))
        elif state.phase == "wh":
            more_bars = self.bar * (linear.bar_count(self.words, span, self.index) - 1)
            for word, after in _arcs(state, self._wording):
                yield more_bars + self.pieces(word.capitalize()), Cursor(span, after)
        else:
            for word, after in _arcs(state, self._wording):
                yield self._fixed.get(word) or self.pieces(word), Cursor(span, after)


@lru_cache(maxsize=4096)
def _arcs(state: grammar.State, wording: Wording) -> list[tuple[str, grammar.State]]:
    arcs = grammar.arcs(state)
    words = wording.narrowed(state, frozenset(arcs))
    return [(w, to) for w, to in arcs.items() if w in words and wording.admits(to.question.role)]


class Draft:
    """Each answer's score is the product of the confidences in its words and its bar."""

    def __init__(
        self,
        rules: Rules,
        arguments: tuple[tuple[Question, Answer], ...] = (),
        moves: Sequence[Move] | None = None,
        answer_log: float = 0.0,
    ) -> None:
        self.rules, self.arguments, self._answer_log = rules, arguments, answer_log
        self._used = frozenset(i for _, answer in arguments for i in range(*answer.span))
        self._moves = rules.openings(self._used) if moves is None else moves

    @cached_property
    def allowed(self) -> list[int]:
        """The pieces that can come next. There are none after the end."""
        return list(dict.fromkeys(pieces[0] for pieces, _ in self._moves))

    def after(self, piece: int, log_confidence: float) -> "Draft":
        taken = [(pieces[1:], place) for pieces, place in self._moves if pieces[0] == piece]
        places = [place for _, place in taken if place]
        is_answer = any(place.question in (None, grammar.START) for place in places)
        answer_log = self._answer_log + is_answer * log_confidence
        moves: list[Move] = []
        for rest, place in taken:
            if rest:
                moves.append((rest, place))
            elif place and place.question and place.question.phase == "done":
                answer = Answer(place.answer, max(math.exp(answer_log), _LEAST_CONFIDENCE))
                return Draft(self.rules, (*self.arguments, (place.question.question, answer)))
            elif place:
                moves += self.rules.moves(place, self._used)
        return Draft(self.rules, self.arguments, moves, answer_log)
