"""A negation that belongs to an answer, so that negating its verb too would say the opposite."""

import re
from collections.abc import Sequence
from itertools import takewhile

_IN_A_PHRASE = {"no", "none", "nobody", "nothing", "neither"}
_OF_THE_VERB = re.compile(r"(can)?not|\w*n['’]t|nt|never|without|longer|more")
_JOINS_CLAUSES = re.compile(r"[;:]|and|but|so|because|(al)?though|while|when|if|unless|until")
_WORDS_AFTER = 2


def is_negation_in_subject(tokens: Sequence[str], verb: int) -> bool:
    """True of "No price was set", but not of "no plans to sell" or "no longer sells"."""
    before = _clause([word.lower() for word in reversed(tokens[:verb])])
    after = _clause([word.lower() for word in tokens[verb + 1 : verb + 1 + _WORDS_AFTER]])
    is_finite = "to" not in before[:2] and not tokens[verb].lower().endswith("ing")
    has_own = any(map(_OF_THE_VERB.fullmatch, before + after)) or _is_listed(before)
    return is_finite and not has_own and not _IN_A_PHRASE.isdisjoint(before)


def _clause(words: Sequence[str]) -> list[str]:
    """The words are in order of their distance from the verb."""
    return list(takewhile(lambda word: not _JOINS_CLAUSES.fullmatch(word), words))


def _is_listed(before: Sequence[str]) -> bool:
    """As in "they neither confirmed nor denied it", and "nor did they pay"."""
    return "nor" in before or "neither" in before[:1]
