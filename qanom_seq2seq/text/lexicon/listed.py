"""Nouns whose verbs cannot be derived: theft (steal), takeover, conviction (convict, believe)."""

import re
from collections.abc import Mapping
from functools import cache

from qanom_seq2seq.text.lexicon.suffixes import plurals
from qanom_seq2seq.text.tables import EVENTS_FILE, PARTICLES_FILE, READINGS_FILE, read_table

_MEDICAL_ENDINGS = {
    "ectom": "remove",
    "therap": "treat",
    "plast": "repair",
    "os?tom": "operate",
    "(?<!spectr)oscop": "examine",
}
_MEDICAL = [(re.compile(f".{{3,}}{end}(?:y|ies)"), verb) for end, verb in _MEDICAL_ENDINGS.items()]


@cache
def listed_nouns() -> Mapping[str, tuple[str, ...]]:
    """The model-labelled tables as one, with plurals."""
    lemmas = {
        noun: tuple(verbs.split(", "))
        for name in (EVENTS_FILE, PARTICLES_FILE, READINGS_FILE)
        for noun, verbs in read_table(name).items()
    }
    return {form: verbs for noun, verbs in lemmas.items() for form in plurals(noun)} | lemmas


def medical_verb(noun: str) -> str | None:
    """The verb of a procedure, by its ending: appendectomy (remove), colonoscopy (examine)."""
    if "-" in noun:
        return None
    return next((verb for ending, verb in _MEDICAL if ending.fullmatch(noun)), None)
