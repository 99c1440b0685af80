"""Mend a question that gives its verb more objects than it takes: "What is existed?"."""

from dataclasses import replace

from qanom_seq2seq.scheme import Question, is_grammatical
from qanom_seq2seq.scheme.question import implied_inflection
from qanom_seq2seq.text.tables import VALENCY_FILE, read_table

_DO = {"is": "does", "was": "did", "isn't": "doesn't", "wasn't": "didn't"}


def mended(question: Question, verb: str) -> Question:
    """Only passives are mended, and only for verbs whose valency is well known."""
    most_objects = read_table(VALENCY_FILE).get(verb)
    if not question.is_passive or most_objects not in ("0", "1"):
        return question
    result = replace(question, obj="")
    if most_objects == "0" and not _is_prepositional_passive(result):
        result = in_active_voice(result)
    return result if is_grammatical(result) else question


def _is_prepositional_passive(question: Question) -> bool:
    """Any verb can have one: "What is relied on?", "How was something reacted to?"."""
    return bool(question.prep) and not question.obj2 and not question.asks_for_object


def in_active_voice(question: Question) -> Question:
    """The same tense and subject in the active voice. An agent after "by" becomes the subject."""
    if question.prep == "by" and question.asks_for_object:
        question = replace(question, subj="", prep="")
    *prefix, helper = question.verb_prefix.split() or [""]
    aux, verb_prefix = question.aux, " ".join(prefix)
    if not helper:  # "is existed"; with "being", "be" or "been" the auxiliary stays.
        aux = _DO.get(aux, aux)
    active = replace(question, aux=aux, verb_prefix=verb_prefix, is_passive=False)
    if aux in ("does", "did") and not question.subj:
        return replace(
            active, aux="", inflection="past" if aux == "did" else "present_singular_3rd"
        )
    return replace(active, inflection=implied_inflection(aux, verb_prefix, False) or "past")
