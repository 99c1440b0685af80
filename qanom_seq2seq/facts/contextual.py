"""A question with the other answers in place of its placeholders."""

from dataclasses import replace

from qanom_seq2seq.facts.adjuncts import adjunct_phrase
from qanom_seq2seq.facts.frame import Frame
from qanom_seq2seq.facts.number import Number
from qanom_seq2seq.facts.participants import is_clausal, noun_phrase, with_preposition
from qanom_seq2seq.facts.slots import shape_of
from qanom_seq2seq.facts.statements import as_sentence, is_separable
from qanom_seq2seq.facts.verb_group import agreeing
from qanom_seq2seq.scheme import Question
from qanom_seq2seq.scheme.question import BE_FOR_DO, COPULA
from qanom_seq2seq.scheme.stance import Stance


def contextual_question(frame: Frame, question: Question) -> str:
    shape = shape_of(question)
    filled = {name: frame.filling(slot) for name, slot in shape.places.items() if slot != shape.gap}
    filled = {name: found for name, found in filled.items() if found}
    if any(map(is_clausal, filled.get("subj", []))):
        del filled["subj"]
    if any(mention.is_negative for found in filled.values() for mention in found):
        question = Stance(is_negated=frame.group.is_negated).reword(question)

    fields = {name: noun_phrase(found, name == "subj") for name, found in filled.items()}
    if last := filled.get("obj2"):
        if last[0].slot.kind == "adjunct":
            fields["obj2"] = adjunct_phrase(last[0])
        elif last[0].slot.kind in ("prep", "do"):
            fields |= {"prep": "", "obj2": with_preposition(last)}
    verb, _, particle = frame.predicate.verb_form.partition(" ")
    main, aux = frame.forms[question.inflection], question.aux
    if verb == COPULA and aux in BE_FOR_DO:
        main, aux = "", BE_FOR_DO[aux]
    if is_separable(particle, fields.get("obj", "")):
        fields["obj"], particle = f"{fields['obj']} {particle}", ""
    fields["aux"] = _agreed(aux, frame.number(filled.get("subj", [])))
    words = replace(question, **fields).words(f"{main} {particle}")  # type: ignore[arg-type]
    return as_sentence(" ".join(words), "?")


def _agreed(aux: str, number: Number) -> str:
    helper = aux.removesuffix("n't")
    return (agreeing(helper, number) + aux[len(helper) :]).replace("amn't", "aren't")
