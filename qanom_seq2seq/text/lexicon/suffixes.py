"""Suffix rules: the nouns that a verb could have. Most are not words ("developance")."""

from qanom_seq2seq.text.inflection import add_s, verb_forms

# A verb's ending, and the endings that a noun has in its place.
_ENDINGS = {
    "": "ment al ance ence ure ation ition",
    "e": "al ance ence ure ation ition ion",
    "y": "ial iance iment ication iation",
    "t": "tion sion",
    "ss": "ssion",
    "d": "sion",
    "nd": "nse",
    "de": "sion",
    "ge": "gment sion",
    "mit": "mission mittal mittance",
    "cede": "cession",
    "ceed": "cession",
    "ceive": "ception",
    "duce": "duction",
    "scribe": "scription",
    "sorb": "sorption",
    "ume": "umption",
    "lve": "lution",
    "quire": "quisition",
    "pel": "pulsion",
    "tain": "tention",
    "vene": "vention",
    "voke": "vocation",
    "nounce": "nunciation",
    "claim": "clamation",
    "efy": "efaction",
    "yze": "ysis",
    "yse": "ysis",
    "esize": "esis",
    "er": "erral",
    "ur": "urrence",
}


def possible_nouns(verb: str) -> set[str]:
    """The verb itself, its gerund, and what each rule makes of it. All are singular."""
    derived = {
        verb.removesuffix(old) + new
        for old, endings in _ENDINGS.items()
        if verb.endswith(old)
        for new in endings.split()
    }
    return {verb, verb_forms(verb)["present_participle"], *derived}


def plurals(noun: str) -> set[str]:
    """The ways that a noun's plural could be spelled."""
    if noun.endswith("sis"):
        return {noun.removesuffix("is") + "es"}
    return {add_s(noun), noun + "s"} if noun.endswith("o") else {add_s(noun)}
