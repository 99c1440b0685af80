"""A question of QANom CSV, from its text and its slot columns, which may disagree."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import Question, parse_question
from qanom_seq2seq.scheme.question import implied_inflection
from qanom_seq2seq.text.own_forms import own_forms

_CORPUS_SLIP = "When did someone aim to do?"  # in the train split, where its slots say "what"


@lru_cache(maxsize=16384)
def question_from_slots(
    text: str, verb: str, slots: Sequence[str], is_passive: bool, is_negated: bool
) -> Question:
    wh, aux, subj, prefix, obj, prep, obj2 = (
        " ".join(slot.lower().replace("_", " ").split()) for slot in slots
    )
    # The corpus's own `verb_slot_inflection` calls most participles past tenses.
    inflection = implied_inflection(aux, prefix, is_passive)
    if inflection is None:
        word = "".join(text.lower().rstrip("?").split()[len(f"{wh} {subj}".split()) :][:1])
        inflection = "present_singular_3rd" if word.endswith("s") and word != "was" else "past"
    filled = Question(wh, aux, subj, prefix, inflection, obj, prep, obj2, is_passive, is_negated)
    return _as_written(text, verb, filled)


def _as_written(text: str, verb: str, slots: Question) -> Question:
    """The slots of a question that may have been edited while its slot columns were left alone."""
    forms = own_forms(verb, text)
    if slots.render(forms).lower() == text.lower() or text == _CORPUS_SLIP:
        return slots
    try:
        return parse_question(text, forms)
    except InputError as error:
        written, filled = _loose_words(text), _loose_words(" ".join(slots.words("")))
        if filled - written or (written - filled).total() > max(1, len(verb.split())):
            raise InputError(f"{error}, and its slots say {slots.render(forms)!r}") from error
        return slots


def _loose_words(text: str) -> Counter[str]:
    """The same for the grammar's questions and the corpus's "When did it not rain?"."""
    text = text.lower().replace("’", "'").replace("won't", "will not").replace("can't", "can not")
    words = text.replace("n't", " not").replace("cannot", "can not").rstrip("? ").split()
    return Counter("something" if w == "it" else w for w in words if w not in ("does", "did"))
