"""What kind of word a word usually is, out of context, by WordNet.

The table's letters are n for a noun, m for a substance, N for a name, p for an irregular plural,
a for an adjective and r for an adverb.
"""

import re

from qanom_seq2seq.text.tables import CLASSES_FILE, plain, read_table

_PLURALS = frozenset(
    """people police cattle teeth oxen personnel clergy data bacteria fungi algae clothes proceeds
    remains earnings scissors trousers outskirts""".split()  # noqa: SIM905
)
_SINGULARS = frozenset(
    """news series species means physics politics economics mathematics ethics genetics athletics
    linguistics electronics measles mumps diabetes rabies herpes gas lens specimen abdomen omen
    regimen semen stamen acumen""".split()  # noqa: SIM905
)
_ADJECTIVE_ENDING = re.compile(r".{3,}(?:ic|al|ous|ive|able|ible|ary|less|ful|wide)")
_ADVERB_ENDINGS = (("ic", "ically"), ("ll", "lly"), ("le", "ly"), ("y", "ily"), ("ue", "uly"))


def classes(word: str) -> str:
    """Nothing for an unknown word, a regular plural, or one that is only a verb."""
    return read_table(CLASSES_FILE).get(plain(word), "")


def is_adjective(word: str) -> bool:
    """A compound goes by its last part. A nationality is one, though it names a person too."""
    last = plain(word).rpartition("-")[2]
    if found := classes(last):
        return found[0] == "a" or ("a" in found and found[0] in "Nr")
    return word.islower() and bool(_ADJECTIVE_ENDING.fullmatch(last))


def is_adverb(word: str) -> bool:
    return "r" in classes(word) if classes(word) else word.islower() and word.endswith("ly")


def is_count_noun(word: str) -> bool:
    """Whether it is a singular that may need an article."""
    return classes(word).startswith("n") and not is_plural(word)


def is_name(word: str) -> bool:
    """Whether a word keeps its capital in the middle of a sentence. An unknown one does."""
    return (classes(word) or classes(_singular(plain(word))) or "N")[0] == "N"


def is_plural(noun: str) -> bool:
    word = plain(noun).rpartition("-")[2]
    if word in _PLURALS or word in _SINGULARS or classes(word) == "p":
        return word not in _SINGULARS
    if noun[:1].isupper() and not noun[:-1].isupper() and classes(word).startswith("N"):
        return False
    if not word.endswith(("s", "men")) or word.endswith(("ss", "us", "is", "'s")):
        return False
    is_unknown = not classes(word) and (noun.islower() or noun[:-1].isupper())
    return noun[-1].islower() and (is_unknown or bool(classes(_singular(word))))


def adverb_for(adjective: str) -> str | None:
    """For "rapid" it is "rapidly", and for "late" the word itself. "Big" has none."""
    word = plain(adjective)
    if word in ("late", "hard", "first", "last", "fast", "early") or word.endswith("ly"):
        return word if is_adverb(word) else None
    forms = [word.removesuffix(old) + new for old, new in _ADVERB_ENDINGS if word.endswith(old)]
    return next((form for form in (*forms, f"{word}ly") if "r" in classes(form)), None)


def _singular(word: str) -> str:
    endings = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"))
    stems = (word.removesuffix(old) + new for old, new in endings if word.endswith(old))
    return next(filter(classes, stems), word)
