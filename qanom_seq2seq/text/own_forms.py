"""A verb's forms as a text has them, where English has two: lay or lied, travelled or traveled."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from qanom_seq2seq.scheme import Inflection, Question, VerbForms, parse_question
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.text.irregular_verbs import IRREGULAR, OTHER_PASTS
from qanom_seq2seq.text.tables import plain


def own_forms(verb: str, text: str) -> VerbForms:
    """The usual forms, unless a predicate's word or a question shows that it has others.

    The first word that can tell decides.
    """
    shown = _forms_by_word(verb)
    words = re.findall(r"\w+", plain(text)) if shown else ()
    return next((shown[word] for word in words if word in shown), verb_forms(verb))


def read_question(text: str, verb: str) -> Question:
    """The slots of a written question, in any of its verb's spellings."""
    return parse_question(text, own_forms(verb, text))


@lru_cache(maxsize=1 << 14)
def _forms_by_word(verb: str) -> Mapping[str, VerbForms]:
    usual = verb_forms(verb)
    head, space, particle = usual["stem"].partition(" ")
    found: dict[str, VerbForms] = {}
    for others in _variants(head):
        forms = {**usual, **{name: form + space + particle for name, form in others.items()}}
        for name in others:
            if forms[name] != usual[name]:
                found[_inflected_part(forms[name])] = forms
                found.setdefault(_inflected_part(usual[name]), usual)
    return {word: forms for word, forms in found.items() if word != head}


def _inflected_part(form: str) -> str:
    """Such as "labelled" in "re-labelled", and "lay" in "lay down"."""
    return form.partition(" ")[0].rpartition("-")[2]


def _variants(verb: str) -> Iterator[Mapping[Inflection, str]]:
    for stem, *pasts in OTHER_PASTS:
        if verb == stem or (verb.endswith(stem) and verb not in IRREGULAR):
            prefix = verb.removesuffix(stem)
            yield {"past": prefix + pasts[0], "past_participle": prefix + pasts[-1]}
    if re.search("[aeiou][lpst]$", verb) and verb_forms(verb)["past"] == verb + "ed":
        past, gerund = (verb + verb[-1] + ending for ending in ("ed", "ing"))
        yield {"past": past, "past_participle": past, "present_participle": gerund}
