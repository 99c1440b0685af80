"""Words as the models read them."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

_TREEBANK_BRACKET = re.compile(r"-([LR])[RSC]B-")
_TREEBANK_QUOTE = re.compile(r"``|''")
# Brackets of every kind become round, so no text can spell a control token or a predicate's marks.
_PLAIN = str.maketrans("[{<]}>“”„«»‘’`–—‐‑", '((()))"""""\'\'\'----')
_INVISIBLE = ("Mn", "Cc", "Cf", "Cs", "Co", "Cn")
_LONGEST_WORD = 100


def plain_word(word: str) -> str:
    """A word in the characters that the base models know, and never empty."""
    if len(word) > _LONGEST_WORD:
        word = word[: _LONGEST_WORD // 2] + word[-_LONGEST_WORD // 2 :]
    with suppress(UnicodeError):  # Some training sentences hold UTF-8 that was read as Latin-1.
        word = word.encode("latin-1").decode("utf-8")
    word = _TREEBANK_BRACKET.sub(lambda match: "(" if match[1] == "L" else ")", word)
    letters = unicodedata.normalize("NFKD", _TREEBANK_QUOTE.sub('"', word))
    word = "".join(letter for letter in letters if unicodedata.category(letter) not in _INVISIBLE)
    return word.translate(_PLAIN).strip() or "_"


def without_shouting(words: Sequence[str]) -> Sequence[str]:
    """Lower the case of text that is mostly capitals, which the base models would cut to bits."""
    upper = sum(word.isupper() for word in words if len(word) > 1)
    other = sum(word != word.upper() for word in words)
    return [word.lower() for word in words] if upper > 2 * other else words
