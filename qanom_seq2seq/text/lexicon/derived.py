"""QANom's own kind of candidate: a noun that shares its root with a verb (sale, sell)."""

import re

from qanom_seq2seq.text.irregular_verbs import HYPHENATED_PREFIXES
from qanom_seq2seq.text.tables import NOUNS_FILE, read_table

PREFIXED = re.compile(r"((?:re|co|de|pre|mis|over|under|up|down)-?)(.+)")
PRODUCTIVE = {"ization": "ize", "isation": "ise", "ification": "ify", "ylation": "ylate"}
"""These endings always have a verb, however new the word: tokenization, phosphorylation."""
_SUFFIXED = re.compile(r".{3,}(?:[st]ion|ment|ing|al|ysis)s?")


def derived_verb(noun: str) -> str | None:
    """From the generated table, or by rule for a word that is new to it."""
    return read_table(NOUNS_FILE).get(noun) or _by_prefix(noun) or _by_ending(noun)


def _by_prefix(noun: str) -> str | None:
    """As "election" gives "elect", so "re-election" gives "re-elect"."""
    if match := PREFIXED.fullmatch(noun):
        prefix, root = match.groups()
        verb = read_table(NOUNS_FILE).get(root)
        # Without a hyphen, only a suffix makes it unlikely that the prefix is there by chance.
        suffixed = _SUFFIXED.fullmatch(root) and verb != root.removesuffix("s")
        if verb and (suffixed or prefix.endswith("-")):
            return prefix + verb
    return None


def _by_ending(noun: str) -> str | None:
    """A negation or a compound's first part is not of the verb: there is no "non-ratify"."""
    *before, _ = noun.split("-")
    if noun.startswith("non") or not HYPHENATED_PREFIXES.issuperset(before):
        return None
    singular = noun.removesuffix("s")
    for ending, verb_ending in PRODUCTIVE.items():
        root = singular.removesuffix(ending)
        if root != singular and len(root) > 2 and root.replace("-", "").isalpha():
            return root + verb_ending
    return None
