"""A verb's forms from its stem, and its stem from any form. Both accept any string."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from types import MappingProxyType

from qanom_seq2seq.scheme.question import VerbForms
from qanom_seq2seq.text.irregular_verbs import (
    HYPHENATED,
    HYPHENATED_PREFIXES,
    IRREGULAR,
    LYING_DOWN,
    NOT_PREFIXED,
    OTHER_PASTS,
    PREFIXES,
    STRESSED_LAST,
)
from qanom_seq2seq.text.tables import VERBS_FILE, plain, read_table

_THIRD_PERSON = {"be": "is", "have": "has"}
_KEEP_E = {"be", "singe", "binge"}
_RARER_PASTS = {"lay": "lie", "smelt": "smell"}
"""Past tenses that are more often another verb's stem."""
_ODD_FORMS = {
    "am": "be", "are": "be", "is": "be", "were": "be", "'m": "be", "'re": "be", "'s": "be",
    "ai": "be", "has": "have", "'ve": "have", "'d": "have", "born": "bear",
    **{past: stem for stem, *pasts in OTHER_PASTS for past in pasts if past not in _RARER_PASTS},
}  # fmt: skip
_ONE_SHORT_SYLLABLE = re.compile(r"(?:[^aeiouy]*|y|s?qu)[aeiouy][bdfgklmnprstvz]")


@lru_cache(maxsize=1 << 14)
def verb_forms(verb: str) -> VerbForms:
    """The five inflections of a stem, in lower case. In "take off" the first word inflects."""
    head, space, particle = verb.strip().lower().partition(" ")
    prefix, root = _split_prefix(head)
    past, participle = IRREGULAR.get(root) or (_add_ed(root),) * 2
    if head == "lie" and particle in LYING_DOWN:
        past, participle = "lay", "lain"
    if head == "bear" and not particle:
        participle = "born"  # Far commoner than "borne".

    def whole(form: str) -> str:
        return prefix + form + space + particle

    return MappingProxyType(
        {
            "stem": whole(root),
            "present_singular_3rd": whole(_THIRD_PERSON.get(root) or add_s(root)),
            "present_participle": whole(_add_ing(root)),
            "past": whole(past),
            "past_participle": whole(participle),
        }
    )


@lru_cache(maxsize=1 << 16)
def verb_lemma(word: str, is_past: bool | None = None) -> str:
    """The stem of a verb in any inflection, in lower case. An unknown verb gets a guess.

    Whether the word is a past tense or participle settles "found" (find, found) and "lay" (lie,
    lay); without that, the commoner wins. A compound participle gives its last part's stem.
    """
    form = plain(word)
    if is_past and form in _RARER_PASTS:
        return _RARER_PASTS[form]
    if is_past is False and form in _verbs():
        return form
    if stem := _ODD_FORMS.get(form) or _known_stem(form):
        return stem
    first, hyphen, last = form.rpartition("-")
    stem = _ODD_FORMS.get(last) or _known_stem(last) or _guess_stem(last)
    whole = first + hyphen + stem
    if first in HYPHENATED_PREFIXES or whole in HYPHENATED or whole in _verbs():
        return whole
    return stem if _is_participle(last, stem) else whole


def _is_participle(form: str, stem: str) -> bool:
    if form == stem:
        return form == verb_forms(stem)["past_participle"]
    return not form.endswith("s")


def _known_stem(form: str) -> str | None:
    """The known verb that a lower-case word is a form of, if there is one."""
    if form in _irregular_stems():
        return _irregular_stems()[form]
    if form in _verbs():
        return form
    stems = [stem for stem in _possible_stems(form) if stem in _verbs()]
    exact = [stem for stem in stems if form in verb_forms(stem).values()]
    # A stem that gives another spelling ("traveled" for "travelled") is the next best.
    return max(exact or stems, key=lambda stem: int(_verbs()[stem]), default=None)


def _verbs() -> Mapping[str, str]:
    """Every known verb, and how often it occurs in WordNet's tagged text."""
    return read_table(VERBS_FILE)


def _split_prefix(verb: str) -> tuple[str, str]:
    before, hyphen, root = verb.rpartition("-")
    if root not in IRREGULAR and root not in STRESSED_LAST and root not in NOT_PREFIXED:
        for prefix in PREFIXES:
            rest = root[len(prefix) :]
            if root.startswith(prefix) and _inflects_as_itself(rest):
                return before + hyphen + prefix, rest
    return before + hyphen, root


def _inflects_as_itself(root: str) -> bool:
    if root in IRREGULAR:
        return root != "be"
    return _doubles(root) and root in _verbs()


def _doubles(stem: str) -> bool:
    return stem in STRESSED_LAST or bool(_ONE_SHORT_SYLLABLE.fullmatch(stem))


def _before_vowel(stem: str) -> str:
    if _doubles(stem):
        return stem + stem[-1]
    return stem + "k" if re.search("[aeiou]c$", stem) else stem


def add_s(stem: str) -> str:
    """A verb's third person, or a regular noun's plural."""
    if re.search("[^aeiou]y$", stem):
        return stem[:-1] + "ies"
    if stem.endswith("z"):
        return _before_vowel(stem) + "es"
    return stem + ("es" if re.search("(?:[sx]|(?<!stoma)ch|sh|[dght]o)$", stem) else "s")


def _add_ed(stem: str) -> str:
    if re.search("[^aeiou]y$", stem):
        return stem[:-1] + "ied"
    return stem + "d" if stem.endswith("e") else _before_vowel(stem) + "ed"


def _add_ing(stem: str) -> str:
    if stem.endswith("ie"):
        return stem[:-2] + "ying"
    if stem in _KEEP_E or stem.endswith(("ee", "oe", "ye")):
        return stem + "ing"
    return (stem[:-1] if stem.endswith("e") else _before_vowel(stem)) + "ing"


@cache
def _irregular_stems() -> dict[str, str]:
    stems = {form: stem for stem, forms in IRREGULAR.items() for form in forms}
    # "Lay" is a stem first; "found", "saw" and "fell" are past tenses first.
    return {form: stem for form, stem in stems.items() if form not in IRREGULAR} | {
        stem: stem for stem in IRREGULAR
    }


def _possible_stems(form: str) -> Iterator[str]:
    for prefix in PREFIXES:
        if form.startswith(prefix) and (root := _irregular_stems().get(form[len(prefix) :])):
            yield prefix + root
    for ending, replacement in (("ies", "y"), ("ied", "y"), ("ying", "ie"), ("s", "")):
        if form.endswith(ending):
            yield form.removesuffix(ending) + replacement
    for ending in ("ed", "ing", "es"):
        if form.endswith(ending) and (base := form.removesuffix(ending)):
            yield base + "e"
            yield base
            if base[-2:] in (base[-1] * 2, "ck"):
                yield base[:-1]
    if form.endswith(("nt", "lt", "mt", "pt")):  # learnt, spelt
        yield from (form[:-1], form[:-1] + "l")


def _guess_stem(form: str) -> str:
    if re.search(r"..ie[sd]$", form):
        return form[:-3] + "y"
    if re.search(r"(?:ss|x|[cs]h)es$", form):
        return form[:-2]
    if re.search(r"..[^sui]s$", form):
        return form[:-1]
    base = re.sub(r"(?:ed|ing)$", "", form)
    if base == form or len(base) < 3:
        return form
    if re.search(r"([bdgmnprt])\1$", base):
        return base[:-1]
    silent_e = re.search(
        r"(?:[cuv]|[aiy][sz]|[^aeo]at|[bcdfgkptz]l|[^aeiou][aiu][dkmnr]|[^gn]g)$", base
    )
    return base + "e" if silent_e else base
