"""Look a word up in any letter case: in the tables first, then by its parts."""

import re
from functools import lru_cache

from qanom_seq2seq.text.inflection import verb_forms, verb_lemma
from qanom_seq2seq.text.irregular_verbs import HYPHENATED, HYPHENATED_PREFIXES
from qanom_seq2seq.text.lexicon.derived import PREFIXED, PRODUCTIVE, derived_verb
from qanom_seq2seq.text.lexicon.listed import listed_nouns, medical_verb
from qanom_seq2seq.text.lexicon.suffixes import possible_nouns
from qanom_seq2seq.text.tables import HYPHENS, PARTICLES_FILE, VERBS_FILE, plain, read_table

_LONGEST_WORD = 64
_PARTICLES = frozenset({"up", "down", "out", "off", "over", "back", "away"})
_NO_ARGUMENT = HYPHENATED_PREFIXES | {
    "non", "anti", "pro", "post", "mid", "ex", "vice", "semi", "in", "on", "high", "low",
}  # fmt: skip
"""What stands before a hyphen and names nothing that takes part in the event."""
_SOLID_COMPOUND = re.compile(
    """(non|auto|bio|broncho|chemo|counter|cryo|cyber|electro|geo|hyper|hypo|immuno|macro|micro
    |myelo|neuro|osmo|photo|radio|sero|thermo|ultra|vaso)(.+)""",
    re.VERBOSE,
)
_EVENT_ENDING = re.compile(r".{2,}(?:[st]ion|ment|ing|[ae]nce|sis|ery)s?")
_BARE_EVENTS = frozenset(
    """abuse arrest attack ban birth boost change check choice collapse control count crash cut
    damage death decline defence defense discharge exchange export failure flow freeze gain growth
    harm hike hunt import increase inquiry launch loss marriage murder purchase raid receipt reform
    release repair rescue research response return review rise sale search shift spill split
    storage strike supply support swap test trade transfer transplant transport usage use
    """.split()  # noqa: SIM905
)
"""Nouns that name an event at the end of a compound, though no suffix shows it: tax-cut."""


@lru_cache(maxsize=1 << 16)
def verbs_for_noun(word: str) -> tuple[str, ...]:
    """Every verb that a noun, singular or plural, can stand for, the commonest reading first."""
    if len(word) > _LONGEST_WORD:
        return ()
    noun = plain(word)
    return _as_whole(noun) or _with_particle(noun) or _by_last_part(noun)


def verb_for_noun(word: str) -> str | None:
    """The verb of a noun's commonest reading."""
    return next(iter(verbs_for_noun(word)), None)


@lru_cache(maxsize=1 << 16)
def is_derived(word: str) -> bool:
    """Whether a noun is QANom's own kind of candidate: "sale", but not "theft" or "tax-evasion"."""
    return len(word) <= _LONGEST_WORD and derived_verb(plain(word)) is not None


def modifier_length(word: str, verb: str) -> int | None:
    """How many characters precede the last hyphen, if the part after it gives the verb.

    7 for "lithium-induced" and "induce". A prefix, as in "non-payment", is no modifier.
    """
    length = max(map(word.rfind, HYPHENS))
    if length < 1 or plain(word[:length]) in _NO_ARGUMENT:
        return None
    last = word[length + 1 :]
    verbs = (*verbs_for_noun(last), verb_lemma(last, True), verb_lemma(last, False))
    return length if last and plain(verb) in verbs else None


def is_known_verb(verb: str) -> bool:
    """Whether a stem is a verb, perhaps with a prefix. "Take place" goes by its first word."""
    stem = plain(verb).strip().partition(" ")[0]
    known = read_table(VERBS_FILE)
    prefixed = PREFIXED.fullmatch(stem)
    return (
        stem in known
        or stem in HYPHENATED
        or bool(prefixed and prefixed[2] in known)
        or (len(stem) > 5 and stem.endswith(tuple(PRODUCTIVE.values())))
    )


def _as_whole(noun: str) -> tuple[str, ...]:
    solid = noun.replace("-", "")
    if noun in listed_nouns():
        return listed_nouns()[noun]
    if solid in listed_nouns() and (_is_particle_noun(solid) or not derived_verb(noun)):
        return listed_nouns()[solid]
    verb = derived_verb(noun) or medical_verb(noun)
    return (verb,) if verb else ()


def _is_particle_noun(noun: str) -> bool:
    return not read_table(PARTICLES_FILE).keys().isdisjoint((noun, noun.removesuffix("s")))


def _with_particle(noun: str) -> tuple[str, ...]:
    """A hyphen shows the parts of a noun that is not listed: scale-down, winding-up."""
    first, _, last = noun.partition("-")
    if (particle := last.removesuffix("s")) in _PARTICLES:
        stem = verb_lemma(first, is_past=False)
        if stem in read_table(VERBS_FILE) and first in (stem, _gerund(stem)):
            return (f"{stem} {particle}",)
    return ()


def _gerund(verb: str) -> str:
    return verb_forms(verb)["present_participle"]


def _by_last_part(noun: str) -> tuple[str, ...]:
    """The verbs of the event that ends a compound: tax-evasion, vasodilation, non-payment."""
    modifier, _, last = noun.rpartition("-")
    if not modifier and (solid := _SOLID_COMPOUND.fullmatch(noun)):
        modifier, last = solid.groups()
    if not modifier or (modifier != "non" and modifier in _NO_ARGUMENT):
        return ()
    verbs = _as_whole(last)
    return verbs if verbs and _names_an_event(last, verbs[0]) else ()


def _names_an_event(noun: str, verb: str) -> bool:
    """Nearly any noun has some verb (president, mail, being), so a compound needs more."""
    singulars = {noun, noun.removesuffix("s"), noun.removesuffix("es")}
    if noun in listed_nouns() or singulars & _BARE_EVENTS or medical_verb(noun):
        return True
    is_suffixed = _EVENT_ENDING.fullmatch(noun) or singulars & possible_nouns(verb)
    return bool(is_suffixed) and verb != "be" and verb not in singulars and len(verb) <= len(noun)
