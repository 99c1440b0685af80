"""Negation and modality, as a predicate's questions spell them."""

from dataclasses import replace
from typing import NamedTuple

from qanom_seq2seq.scheme.question import Modality, Question
from qanom_seq2seq.scheme.sentence import Predicate

_MODAL_FOR = {"possible": "might", "future": "will", "required": "should"}
_NEGATIVE = {"can": "can't", "will": "won't"}
_POSITIVE = {negative: aux for aux, negative in _NEGATIVE.items()}
_STEMS = {"is": "be", "was": "be", "has": "have", "had": "have"}
_PRESENT_AND_PAST = {"do": ("does", "did"), "be": ("is", "was"), "have": ("has", "had")}


class Stance(NamedTuple):
    """What is said of whether an event happens. None stands for nothing said."""

    is_negated: bool | None = None
    modality: Modality | None = None

    @classmethod
    def of(cls, predicate: Predicate) -> "Stance":
        """What its fields say or, where they are None, what all its questions agree on."""
        negations = {qa.question.is_negated for qa in predicate.qas}
        modalities = {qa.question.modality for qa in predicate.qas}
        is_negated = predicate.is_negated
        if is_negated is None and len(negations) == 1:
            (is_negated,) = negations
        modality = predicate.modality or (modalities.pop() if len(modalities) == 1 else None)
        return cls(is_negated, modality)

    def admits(self, question: Question) -> bool:
        return self.is_negated in (None, question.is_negated) and (
            self.modality in (None, question.modality)
        )

    def reword(self, question: Question) -> Question:
        """The question with this stance, in the same role and voice, and tense where it can."""
        if self.admits(question):
            return question
        is_negated = question.is_negated if self.is_negated is None else self.is_negated
        modality = self.modality or question.modality
        aux = _POSITIVE.get(question.aux) or question.aux.removesuffix("n't")
        helpers = [word for word in (_STEMS.get(aux), *question.verb_prefix.split()) if word]
        helpers = [word for word in helpers if word != "not"]
        inflection = question.inflection if helpers else "stem"
        if modality == "actual":
            is_past = aux not in ("does", "is", "has") and (
                bool(aux) or question.inflection == "past"
            )
            aux = _PRESENT_AND_PAST[helpers.pop(0) if helpers else "do"][is_past]
            if inflection == "stem" and not (question.subj or is_negated):
                aux, inflection = "", "past" if is_past else "present_singular_3rd"
        else:
            aux = aux if modality == question.modality else _MODAL_FOR[modality]
            helpers = [word for word in helpers if word != "being"]
        if is_negated and aux == "might":
            helpers.insert(0, "not")
        elif is_negated:
            aux = _NEGATIVE.get(aux, f"{aux}n't")
        prefix = " ".join(helpers)
        return replace(
            question, aux=aux, verb_prefix=prefix, inflection=inflection, is_negated=is_negated
        )
