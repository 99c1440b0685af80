"""The "someone" and "something" that a statement needs, going by its questions."""

from collections.abc import Sequence

from qanom_seq2seq.facts.adjuncts import adjunct_phrase
from qanom_seq2seq.facts.frame import Frame
from qanom_seq2seq.facts.function_words import PREPOSITIONS
from qanom_seq2seq.facts.mentions import Mention
from qanom_seq2seq.facts.participants import is_clausal
from qanom_seq2seq.facts.slots import OBJECT, SUBJECT, WHERE, Slot, placeholders
from qanom_seq2seq.scheme.question import COPULA
from qanom_seq2seq.text.word_classes import is_adverb

_NEED_A_PLACE = frozenset({"put", "place", "lay", "locate", "base", "go", "live", "head"})


def stand_in(frame: Frame, slot: Slot) -> str:
    """A slot's own question knows best whether it holds a person."""
    nearest = sorted(frame.mentions, key=lambda mention: mention.slot != slot)
    questions = [*(mention.question for mention in nearest), frame.question]
    words = filter(None, (placeholders(question).get(slot) for question in questions))
    return next(words, "someone" if slot == SUBJECT else "something")


def unknown_slots(frame: Frame, chosen: Sequence[Mention]) -> list[Slot]:
    """Those after the verb that none of the chosen answers fills."""
    complements = [m for m in chosen if m.slot.kind != "adjunct" and m.slot != frame.first]
    if complements:
        questions = [mention.question for mention in complements]
    else:
        questions = [frame.question if len(chosen) == len(frame.mentions) else chosen[0].question]
    slots = [slot for question in questions for slot in placeholders(question)]
    if not complements and set(slots) <= {frame.first, SUBJECT} and frame.filling(OBJECT):
        slots.append(OBJECT)
    taken = {frame.first, SUBJECT, *(mention.slot for mention in chosen)}
    return [
        slot
        for slot in dict.fromkeys(slots)
        if slot not in taken and _is_needed(slot, frame, chosen, complements)
    ]


def _is_needed(
    slot: Slot, frame: Frame, chosen: Sequence[Mention], complements: Sequence[Mention]
) -> bool:
    """Questions ask one thing in several ways, so an answer in another slot may be this one's."""
    verb = frame.predicate.verb_form
    if slot == WHERE:
        return verb in _NEED_A_PLACE or (verb == COPULA and not complements)
    if slot == OBJECT:
        return bool(frame.filling(OBJECT)) or not any(map(_is_measure, chosen))
    if slot.kind in ("prep", "do"):
        links = {adjunct_phrase(m).split()[0] for m in chosen if m.slot.kind == "adjunct"}
        is_said = any(m.slot.kind in ("prep", "do") or is_clausal(m) for m in complements)
        return not is_said and slot.words not in links
    return True


def _is_measure(mention: Mention) -> bool:
    """It stands where an object would: "took a week"."""
    is_bare = mention.words[0] not in PREPOSITIONS and not is_adverb(mention.words[-1])
    return mention.slot.words in ("how much", "how long") and is_bare and not mention.precedes
