"""What a generator is asked for one predicate, and what it gives back. No torch."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from qanom_seq2seq.scheme import Answer, Predicate, Question

Argument = tuple[Question, Answer]
Context = tuple[Sequence[str], ...]
"""The tokens of the sentences before a predicate's, in order."""


class Query(NamedTuple):
    tokens: Sequence[str]
    predicate: Predicate
    """Its questions are to keep to its polarity and modality."""
    score: Callable[[float], float] = float
    """From the generator's own confidence in an answer to the answer's score."""
    threshold: float = 0.0
    """The least score of an answer that is wanted."""
    context: Context = ()
    """If there is any, the answers are to come from it alone."""
