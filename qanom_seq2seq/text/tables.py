"""The word tables that ship with the package, and the spelling that words are looked up in."""

import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path

LEXICON_DIR = Path(__file__).parent.parent / "pretrained" / "lexicon"
NOUNS_FILE = "nouns.tsv"
WORDNET_FILE = "wordnet.tsv"
VERBS_FILE = "verbs.tsv"
VALENCY_FILE = "valency.tsv"
CLASSES_FILE = "classes.tsv"
# Those above are generated. These are model-labelled, and edited in place.
CORRECTIONS_FILE = "corrections.tsv"
EVENTS_FILE = "event_nouns.tsv"
PARTICLES_FILE = "particle_nouns.tsv"
READINGS_FILE = "readings.tsv"

HYPHENS = "-\u2010\u2011"
_ASCII_MARKS = str.maketrans(HYPHENS + "’", "---'")


def plain(word: str) -> str:
    """A word in lower case, without ligatures, typographic marks or invisible characters."""
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word).translate(_ASCII_MARKS)
        word = "".join(c for c in word if unicodedata.category(c) != "Cf")
    return word.lower()


@cache
def read_table(name: str) -> Mapping[str, str]:
    """A shipped file of two columns."""
    return dict(line.split("\t") for line in (LEXICON_DIR / name).read_text("utf-8").splitlines())


def format_table(table: Mapping[str, str]) -> str:
    return "".join(f"{key}\t{value}\n" for key, value in sorted(table.items()))
