"""A verb with its helpers and negation, in agreement with any subject."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from qanom_seq2seq.facts.function_words import FINITE_HELPERS, MODALS
from qanom_seq2seq.facts.number import Number
from qanom_seq2seq.scheme import Inflection, Modality, Question, VerbForms
from qanom_seq2seq.scheme.question import COPULA

MODALITY_OF: dict[str, Modality] = {
    **dict.fromkeys(("can", "could", "may", "might", "would"), "possible"),
    **dict.fromkeys(("will", "shall"), "future"),
    **dict.fromkeys(("should", "must"), "required"),
}
NEGATIONS = frozenset({"not", "never", "no"})
IN_FULL = {
    "n't": "not", "ca": "can", "wo": "will", "sha": "shall", "can't": "can", "won't": "will",
    "'ll": "will", "'ve": "have", "'re": "are", "'m": "am",
}  # fmt: skip
_AGREEING = (("is", "are", "am"), ("was", "were", "was"), ("has", "have", "have"),
             ("does", "do", "do"), ("needs", "need", "need"))  # fmt: skip
_NUMBERS: tuple[Number, ...] = ("singular", "plural", "first")
FINITE = FINITE_HELPERS | {"ought", "need", "needs"}


@dataclass(frozen=True)
class VerbGroup:
    helpers: tuple[str, ...]
    """With the negation and the adverbs among them."""
    inflection: Inflection
    is_passive: bool
    number: Number | None = None
    """That of the sentence's subject, where the verb shows it."""

    @classmethod
    def of_question(cls, question: Question) -> "VerbGroup":
        """Never negated: the caller decides that."""
        aux = IN_FULL.get(question.aux) or question.aux.removesuffix("n't")
        helpers = tuple(
            word for word in (aux, *question.verb_prefix.split()) if word not in ("", "not")
        )
        if aux in ("does", "did"):
            return cls((), "past" if aux == "did" else "present_singular_3rd", False)
        return cls(helpers, question.inflection, question.is_passive)

    @property
    def is_negated(self) -> bool:
        return not NEGATIONS.isdisjoint(self.helpers)

    @property
    def modal(self) -> str:
        return next(filter(MODALS.__contains__, self.helpers), "")

    def negated(self, is_never: bool = False) -> "VerbGroup":
        word = "never" if is_never else "not"
        at = next((at for at, helper in enumerate(self.helpers) if helper in FINITE), None)
        if at is None:
            if is_never:
                return replace(self, helpers=(word, *self.helpers))
            do = "did" if self.inflection == "past" else "does"
            return replace(self, helpers=(do, word, *self.helpers), inflection="stem")
        return replace(self, helpers=(*self.helpers[: at + 1], word, *self.helpers[at + 1 :]))

    def spell(self, forms: VerbForms, number: Number, adverbs: Sequence[str] = ()) -> list[str]:
        """Its words for a verb without a particle, after a subject of some number."""
        helpers, verb, main = list(self.helpers), forms["stem"], forms[self.inflection]
        if verb == COPULA and helpers[:1] in (["do"], ["does"], ["did"]):
            return [
                agreeing("was" if helpers[0] == "did" else "is", number),
                *helpers[1:],
                *adverbs,
            ]
        for at, word in enumerate(helpers):
            if word in FINITE:
                helpers[at] = agreeing(word, number)
                return " ".join([*helpers, *adverbs, main]).replace("can not", "cannot").split()
        if verb == COPULA:
            return [agreeing(main, number), *helpers, *adverbs]
        is_bare = self.inflection == "present_singular_3rd" and number != "singular"
        return [*helpers, *adverbs, verb if is_bare else main]


def agreeing(helper: str, number: Number) -> str:
    forms = next((forms for forms in _AGREEING if helper in forms), None)
    return forms[_NUMBERS.index(number)] if forms else helper
