"""A negation that belongs to an answer, so that negating its verb too would say the opposite."""

import re
from collections.abc import Sequence

_IN_A_PHRASE = {"no", "none", "nobody", "nothing"}
_OF_THE_VERB = re.compile(r"(can)?not|\w*n['’]t|nt|never|nor|neither|without|longer|more")
_WORDS_AFTER = 2


def is_negation_in_subject(tokens: Sequence[str], verb: int) -> bool:
    """True of "No price was set", but not of "no plans to sell" or "no longer sells"."""
    words = [word.lower() for word in tokens[: verb + 1 + _WORDS_AFTER]]
    is_finite = "to" not in words[max(0, verb - 2) : verb] and not words[verb].endswith("ing")
    has_own = any(map(_OF_THE_VERB.fullmatch, words))
    return is_finite and not has_own and not _IN_A_PHRASE.isdisjoint(words[:verb])
