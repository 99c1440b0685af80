"""Words broken at the end of a line, as text copied from a PDF has them."""

import re

from qanom_seq2seq.text.inflection import verb_lemma
from qanom_seq2seq.text.tables import NOUNS_FILE, VERBS_FILE, plain, read_table

SOFT_HYPHEN = "\u00ad"
_SPACES = r"[^\S\n\r\f\x85\u2028]*+"
_LINE_END = rf"{_SPACES} (?: \r\n | [\n\r\x85\u2028] ) {_SPACES}"
_BREAK = re.compile(rf"( [-\u2010\u00ad] {_LINE_END} )", re.VERBOSE)
_BROKEN = re.compile(
    rf"""\b ([^\W_]++) (?<!-[LR][RSC]B) {_BREAK.pattern}
         (?! \d{{1,3}}[.)]\s ) (?= ([^\W_]++) )""",
    re.VERBOSE,
)
_AFTER_SUSPENDED = {"and", "or", "to"}
_HYPHENATED_STARTS = {"non", "self", "well", "ill", "half", "anti", "quasi"}


def bridge_breaks(text: str) -> str:
    """The text with soft hyphens, which are part of a word, in place of each break in a word."""

    def bridged(match: re.Match[str]) -> str:
        first, gap, second = match.groups()
        is_suspended = second in _AFTER_SUSPENDED and not _is_word(first + second)  # pre- and post-
        return first + (gap if is_suspended and gap[0] != SOFT_HYPHEN else SOFT_HYPHEN * len(gap))

    return _BROKEN.sub(bridged, text)


def whole_word(token: str) -> str:
    """A token as it would be written on one line: "acquisition", but "state-run"."""
    if token.isalnum():
        return token
    word, *rest = _BREAK.split(token)
    for gap, part in zip(rest[::2], rest[1::2], strict=True):
        word += gap[0] + part if gap[0] != SOFT_HYPHEN and _is_compound(word, part) else part
    return word


def _is_compound(first: str, second: str) -> bool:
    """Whether the hyphen belongs to the word. Typesetters break a compound at its hyphens alone."""
    if not second or _is_word(first + second):
        return False
    if len(first) == 1 or "-" in first + second or not (first[-1] + second[0]).isalpha():
        return True
    if first[-1].isupper() != second[0].isupper() or plain(first) in _HYPHENATED_STARTS:
        return True
    is_participle = len(second) > 4 and second.endswith(("ed", "ing"))
    return (
        len(first) > 3
        and len(second) > 2
        and _is_word(second)
        and (is_participle or _is_word(first))
    )


def _is_word(word: str) -> bool:
    """Whether it is in the lexicon's tables of nouns and verbs, the only words that we know."""
    word = plain(word)
    return word in read_table(NOUNS_FILE) or verb_lemma(word) in read_table(VERBS_FILE)
