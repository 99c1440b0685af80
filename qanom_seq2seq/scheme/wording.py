"""What all the questions of one predicate share, as a constraint on the grammar."""

from functools import lru_cache
from typing import NamedTuple

from qanom_seq2seq.scheme.grammar import State, arcs, words_towards
from qanom_seq2seq.scheme.question import COPULA, Modality
from qanom_seq2seq.scheme.sentence import Predicate

_BEFORE_VERB = ("aux", "subj", "subj_or_verb", "verb")


class Wording(NamedTuple):
    """None leaves the polarity or the modality free."""

    is_negated: bool | None = None
    modality: Modality | None = None
    is_copula: bool = False
    particle: str = ""

    @classmethod
    def of(cls, predicate: Predicate) -> "Wording":
        verb, _, particle = predicate.verb_form.partition(" ")
        return cls(predicate.is_negated, predicate.modality, verb == COPULA, particle)

    def admits(self, role: str) -> bool:
        """A particle is no preposition, and the copula has no second object."""
        name, _, prep = role.partition("_")
        if self.is_copula and name == "R2":
            return False
        return not self.particle or self.particle not in prep.split()

    def narrowed(self, state: State, words: frozenset[str]) -> frozenset[str]:
        """Those of the words after a state with which the question can keep to this wording."""
        return _narrowed(self, state, words)

    def towards(self, state: State, role: str) -> frozenset[str]:
        """The words after which a question can still have both this wording and a role."""
        words = self.narrowed(state, words_towards(state, role))
        if self.is_copula and state.phase in _BEFORE_VERB:  # Without a passive, some paths end.
            return frozenset(word for word in words if self.towards(arcs(state)[word], role))
        return words


@lru_cache(maxsize=16384)
def _narrowed(wording: Wording, state: State, words: frozenset[str]) -> frozenset[str]:
    following = arcs(state)
    kept = frozenset(word for word in words if _agrees(wording, following[word]))
    return kept - {wording.particle} or kept  # "By whom was it passed by?" needs both.


def _agrees(wording: Wording, state: State) -> bool:
    question = state.question
    if state.phase == "aux":
        return True
    if wording.is_copula and state.chain in ("is", "be"):
        return False  # It has no passive, and hardly a progressive.
    awaits_not = state.chain == "might" and wording.is_negated
    is_polarity_right = awaits_not or wording.is_negated in (None, question.is_negated)
    return is_polarity_right and wording.modality in (None, question.modality)
