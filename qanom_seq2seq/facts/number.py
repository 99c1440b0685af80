"""The number of a phrase, and whether it is a clause, from its words alone."""

import re
from collections.abc import Sequence
from typing import Literal

from qanom_seq2seq.facts import function_words as closed
from qanom_seq2seq.text.inflection import verb_forms, verb_lemma
from qanom_seq2seq.text.lexicon import is_known_verb
from qanom_seq2seq.text.tables import plain
from qanom_seq2seq.text.word_classes import classes, is_adjective, is_plural

Number = Literal["singular", "plural", "first"]
"""The last is that of "I"."""

_PRONOUNS: dict[str, Number] = {"I": "first", "we": "plural", "you": "plural", "they": "plural"}
_ONE = frozenset({"a", "an", "one", "each", "every", "this", "that", "another", "either"})
_MANY = re.compile(
    r"""these|those|both|many|several|few|others|dozen|two|three|four|five|six|seven|eight|nine|ten
    |eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen
    |(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-[a-z]+)?
    |hundred|thousand|million""",
    re.VERBOSE,
)
_SHARES = frozenset(
    """some all most more any none half third thirds quarter quarters lot lots plenty rest majority
    percent cent % number couple handful""".split()  # noqa: SIM905
)
_ENDS_HEAD = closed.PREPOSITIONS | closed.RELATIVES | closed.SUBORDINATORS | {",", "(", ":"}
_NOMINATIVES = frozenset({"i", "he", "she", "we", "they"})


def number_of(tokens: Sequence[str]) -> Number:
    words = [plain(token) for token in tokens]
    if len(words) == 1 and words[0] in closed.AS_SUBJECT:
        return _PRONOUNS.get(closed.AS_SUBJECT[words[0]], "singular")
    if words[0] in closed.COMPLEMENTIZERS or _starts_with_gerund(words):
        return "singular"
    end = _end_of_head(words)
    head, rest = words[:end], words[end:]
    if "and" in head or (rest[:1] == [","] and "and" in rest and not _is_apposition(rest)):
        return "plural"
    if rest[:1] == ["of"] and rest[1:] and head[-1] in _SHARES and head[-2:] != ["the", "number"]:
        return number_of(tokens[end + 1 :])
    if _MANY.fullmatch(head[-1]) or (head[-1].isdigit() and rest[:1] == ["of"] and head[-1] != "1"):
        return "plural"
    return "plural" if _has_plural_head(tokens[:end]) else "singular"


def is_clause(tokens: Sequence[str]) -> bool:
    """Whether it has a finite verb of its own, outside any relative clause."""
    words = [plain(token) for token in tokens]
    if len(words) > 1 and words[0] in _NOMINATIVES and words[1] not in closed.CONJUNCTIONS:
        return True
    for at, word in enumerate(words[1:], 1):
        if word in closed.RELATIVES or word in closed.SUBORDINATORS or word in _NOMINATIVES:
            return False
        if words[at - 1] == "to" or not tokens[at].islower():
            continue
        if word in closed.FINITE_HELPERS or _is_finite(words, at):
            return True
    return False


def is_participle(word: str) -> bool:
    forms = verb_forms(stem := verb_lemma(word))
    is_form = plain(word) in (forms["present_participle"], forms["past_participle"])
    return is_form and plain(word) != stem and is_known_verb(stem)


def _is_finite(words: Sequence[str], at: int) -> bool:
    word, before, after = words[at], words[at - 1], "".join(words[at + 1 : at + 2])
    is_after_noun = before not in closed.FUNCTION_WORDS and not is_adjective(before)
    if not (is_after_noun or before in closed.AS_SUBJECT) or before in closed.POSSESSIVES:
        return False
    forms = verb_forms(stem := verb_lemma(word))
    if word == stem or not is_known_verb(stem) or not before[0].isalnum():
        return False
    if word == forms["past"]:
        return after != "by"
    return word == forms["present_singular_3rd"] and (
        after in closed.DETERMINERS or before == "it" or "n" not in classes(stem)
    )


def _starts_with_gerund(words: Sequence[str]) -> bool:
    return words[0].endswith("ing") and "".join(words[1:2]) in closed.DETERMINERS


def _end_of_head(words: Sequence[str]) -> int:
    """Where the head noun's own phrase ends, and what follows it begins."""
    for at, word in enumerate(words[1:], 1):
        before = words[at - 1]
        if before in closed.FUNCTION_WORDS - closed.DETERMINERS or word == "than":
            continue
        if word == "," and is_adjective(before):
            continue
        is_new_phrase = before not in closed.DETERMINERS and (
            word in closed.ARTICLES or word in _NOMINATIVES
        )
        is_qualified = is_plural(before) and word.endswith("ed") and is_participle(word)
        if word in _ENDS_HEAD or is_new_phrase or is_qualified:
            return at
    return len(words)


def _is_apposition(rest: Sequence[str]) -> bool:
    """The phrase "Ada, the owner and chair" is one, and "mills, farms and roads" a list."""
    return rest[1] in closed.ARTICLES | closed.RELATIVES and "," not in rest[1:]


def _has_plural_head(tokens: Sequence[str]) -> bool:
    words = [token for token in tokens if token[0].isalnum()]
    while len(words) > 1 and (is_participle(words[-1]) or is_adjective(words[-1])):
        words.pop()  # "the people living", "the options available"
    if not words or (plain(words[0]) in _ONE and not any(map(is_count, words[1:3]))):
        return False
    if (
        len(words) == 2
        and plain(words[0]) == "the"
        and words[1].istitle()
        and not classes(words[1])
    ):
        return words[1].endswith("s")  # "the Baxters"
    is_title = len(words) > 1 and all(word[0].isupper() for word in words[-2:])
    if is_title and plain(words[0]) not in closed.DETERMINERS and not is_count(words[0]):
        return False  # "Quayside Foods"
    return is_plural(words[-1]) and " ".join(words[-2:]) not in ("United States", "United Nations")


def is_count(word: str) -> bool:
    return word[0].isdigit() or bool(_MANY.fullmatch(plain(word)))
