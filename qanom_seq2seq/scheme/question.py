"""A QA-SRL question as its slots, and the semantic role that they imply."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

Inflection = Literal[
    "stem", "present_singular_3rd", "present_participle", "past", "past_participle"
]
INFLECTIONS: tuple[Inflection, ...] = get_args(Inflection)
VerbForms = Mapping[Inflection, str]
"""The spelling of each inflection of one verb."""

Modality = Literal["actual", "possible", "future", "required"]
MODALITIES: tuple[Modality, ...] = get_args(Modality)
_MODALS: dict[str, Modality] = {
    **dict.fromkeys(("might", "can", "can't", "would", "wouldn't"), "possible"),
    **dict.fromkeys(("will", "won't"), "future"),
    **dict.fromkeys(("should", "shouldn't"), "required"),
}
COPULA = "be"
BE_FOR_DO = {"does": "is", "did": "was", "doesn't": "isn't", "didn't": "wasn't"}

NOUN_WH = ("who", "what")
ADJUNCT_WH = ("where", "when", "why", "how", "how much", "how long")
NO_ROLE = "ungrammatical"


@dataclass(frozen=True, slots=True)
class Question:
    """The slots of a question, in lower case, apart from any particular verb.

    An empty slot is "", and the words within a slot are joined by spaces. Nothing is checked here,
    because other systems' output has to be held too; `grammar.is_grammatical` does that.
    """

    wh: str
    aux: str = ""
    subj: str = ""
    verb_prefix: str = ""
    inflection: Inflection = "past"
    obj: str = ""
    prep: str = ""
    obj2: str = ""
    is_passive: bool = False
    is_negated: bool = False

    def words(self, verb: str) -> list[str]:
        """The words of the question, with `verb` in the verb's place."""
        before = f"{self.wh} {self.aux} {self.subj} {self.verb_prefix}"
        return [*before.split(), verb, *f"{self.obj} {self.prep} {self.obj2}".split()]

    def render(self, forms: VerbForms) -> str:
        """The question as a person would write it: "Who destroyed something?".

        The copula has the slots of any verb, so "What does someone be?" reads "What is someone?".
        """
        if forms["stem"] == COPULA and self.aux in BE_FOR_DO:
            words = replace(self, aux=BE_FOR_DO[self.aux]).words("")
        else:
            words = self.words(forms[self.inflection])
        text = " ".join(filter(None, words))
        return f"{text[:1].upper()}{text[1:]}?"

    @property
    def modality(self) -> Modality:
        """What the auxiliary says of the event."""
        return _MODALS.get(self.aux, "actual")

    @property
    def asks_for_object(self) -> bool:
        """Whether it is a "who" or "what" question that has a subject."""
        return self.wh in NOUN_WH and bool(self.subj)

    @property
    def role(self) -> str:
        """The role that the question asks about, by the rules of He et al. (2015)."""
        suffix = f"_{self.prep}" if self.prep else ""
        if self.wh not in NOUN_WH:
            return self.wh if self.obj2 else self.wh + suffix
        if not self.subj:
            return "R1" if self.is_passive else "R0"
        if self.is_passive:
            return "R0" if self.prep == "by" else "R2" + suffix
        if not self.obj:
            return "R1"
        return "R2" + suffix if self.obj2 in ("", "do", "doing") else NO_ROLE

    @property
    def coarse_role(self) -> str:
        """The role, less an adjunct's preposition."""
        return self.role if self.role.startswith("R") else self.wh


def implied_inflection(aux: str, verb_prefix: str, is_passive: bool) -> Inflection | None:
    """The inflection that the other slots force, or None without an auxiliary."""
    helper = verb_prefix.split()[-1] if verb_prefix else aux.removesuffix("n't")
    if is_passive or helper in ("has", "had", "have"):
        return "past_participle"
    if helper in ("is", "was", "be", "been"):
        return "present_participle"
    return "stem" if helper else None
