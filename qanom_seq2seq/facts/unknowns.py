"""The "someone" and "something" that a statement needs, going by its questions."""

from collections.abc import Sequence

from qanom_seq2seq.facts.adjuncts import adjunct_phrase
from qanom_seq2seq.facts.frame import Frame
from qanom_seq2seq.facts.function_words import CONJUNCTIONS, PREPOSITIONS
from qanom_seq2seq.facts.mentions import Mention
from qanom_seq2seq.facts.participants import is_clausal
from qanom_seq2seq.facts.slots import OBJECT, SECOND, SUBJECT, WHERE, Slot, placeholders, shape_of
from qanom_seq2seq.scheme.question import COPULA
from qanom_seq2seq.text.tables import plain
from qanom_seq2seq.text.word_classes import is_adverb

_NEED_A_PLACE = frozenset({"put", "place", "lay", "locate", "base", "go", "live", "head"})
_NEAR = 10
_OBJECT_BEFORE = frozenset({"what", '"', "”"})
"""As in "what they found", and after a quotation."""


def stand_in(frame: Frame, slot: Slot) -> str:
    """A slot's own question knows best whether it holds a person."""
    if _is_stranded(frame, slot):
        return ""
    if slot == SUBJECT and frame.modality == "required" and not frame.filling(slot):
        return "someone"  # A command.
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
    slots = [slot for question in questions for slot in shape_of(question).places.values()]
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
    if (
        frame.predicate.pos == "verb"
        and not frame.filling(slot)
        and not _may_follow(slot, frame, chosen)
    ):
        return False
    if slot.kind in ("prep", "do"):
        links = {adjunct_phrase(m).split()[0] for m in chosen if m.slot.kind == "adjunct"}
        is_said = any(m.slot.kind in ("prep", "do") or is_clausal(m) for m in complements)
        return not is_said and slot.words not in links
    if slot == SECOND:
        return not any(mention.slot.kind == "prep" for mention in complements)
    return bool(frame.filling(slot)) or not any(map(_is_measure, chosen))


def _may_follow(slot: Slot, frame: Frame, chosen: Sequence[Mention]) -> bool:
    """Whether a verb's sentence has room for something that no answer gives."""
    index, particles = frame.predicate.index, frame.predicate.verb_form.split()[1:]
    after = [
        (plain(word), any(m.is_local and m.span.start <= at < m.span.end for m in chosen))
        for at, word in enumerate(frame.tokens[index + 1 : index + _NEAR], index + 1)
        if plain(word) not in particles
    ]
    if slot.kind in ("prep", "do") and slot.words not in ("do", "doing"):
        return (slot.words.split()[0], False) in after
    if slot == SECOND:
        return False
    before = map(plain, frame.tokens[max(0, frame.start - 4) : frame.start])
    if not frame.is_finite or _OBJECT_BEFORE.intersection(before):  # "the fence to mend"
        return True
    word, is_answered = next((one for one in after if one[0] != "not"), (".", False))
    return not (is_answered or word in {*PREPOSITIONS, *CONJUNCTIONS, *".,;!?"})


def _is_stranded(frame: Frame, slot: Slot) -> bool:
    """The object of the preposition is the subject: "They are referred to by name"."""
    index = frame.predicate.index
    link, after = [*map(plain, frame.tokens[index + 1 : index + 3]), ".", "."][:2]
    is_passive = frame.predicate.pos == "verb" and frame.group.is_passive
    return (
        is_passive
        and slot != frame.first
        and slot == Slot("prep", link)
        and after in {*PREPOSITIONS, *".,;"}
    )


def _is_measure(mention: Mention) -> bool:
    """It stands where an object would: "took a week"."""
    is_bare = mention.words[0] not in PREPOSITIONS and not is_adverb(mention.words[-1])
    kinds = ("how much", "how long") if mention.predicate.pos == "verb" else ("how much",)
    return mention.slot.words in kinds and is_bare and not mention.precedes
