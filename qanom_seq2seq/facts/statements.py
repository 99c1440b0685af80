"""Put a predicate and some of its answers into one sentence."""

import re
from collections.abc import Sequence

from qanom_seq2seq.facts import function_words as closed
from qanom_seq2seq.facts.adjuncts import with_indefinite_article
from qanom_seq2seq.facts.frame import Frame
from qanom_seq2seq.facts.mentions import Mention
from qanom_seq2seq.facts.participants import is_clausal, noun_phrase
from qanom_seq2seq.facts.slots import OBJECT, SECOND, SUBJECT, WHERE, placeholders
from qanom_seq2seq.facts.unknowns import stand_in, unknown_slots
from qanom_seq2seq.facts.word_order import Zone, closed_off, phrases, unknown_phrase
from qanom_seq2seq.text.tables import plain
from qanom_seq2seq.text.word_classes import is_plural


def full_statement(frame: Frame) -> str:
    if frame.predicate.pos == "noun" and not frame.mentions:
        return _there_was(frame)
    return _statement(frame, frame.mentions)


def minimal_statement(frame: Frame, mention: Mention) -> str:
    """Only this answer, and those without which the statement would claim something else."""
    return _statement(frame, _with_needed(frame, [mention]))


def named_statement(frame: Frame, mention: Mention) -> str:
    """The minimal one, with the other participants in place of "someone" and "something"."""
    slots = {frame.first, SUBJECT, OBJECT, SECOND, *placeholders(mention.question)}
    others = [m for m in frame.mentions if m.slot in slots - {mention.slot, WHERE}]
    return _statement(frame, _with_needed(frame, [mention, *others]))


def is_separable(particle: str, object: str) -> bool:
    """A pronoun comes before a particle: "called it off"."""
    return particle in closed.PARTICLES | {"go"} and object in closed.AS_SUBJECT


def as_sentence(text: str, mark: str) -> str:
    text = re.sub(r",? ,", ",", " ".join(text.split())).rstrip(",")
    if not text[1:2].isupper():  # as in "mRNA"
        text = text[0].upper() + text[1:]
    return text if text.rstrip('"”’').endswith(mark) else text + mark


def _with_needed(frame: Frame, chosen: list[Mention]) -> list[Mention]:
    """That she did not leave until noon does not mean that she did not leave."""
    is_denied = frame.group.is_negated or any(m.is_negative for m in frame.mentions)

    def is_needed(mention: Mention) -> bool:
        restricts = is_denied and mention.slot.words != "why"
        is_condition = mention.words[0] in closed.CONDITIONS
        return mention.is_negative or (
            mention.slot.kind == "adjunct" and (restricts or is_condition)
        )

    return chosen + [m for m in frame.mentions if m not in chosen and is_needed(m)]


def _statement(frame: Frame, chosen: Sequence[Mention]) -> str:
    filled = {mention.slot: frame.filling(mention.slot, chosen) for mention in chosen}
    particle = frame.predicate.verb_form.partition(" ")[2]
    if _is_put_last(frame, filled.get(frame.first, [])):
        subject, opening, stranded = [], "it", ""
    else:
        subject, stranded = filled.pop(frame.first, []), frame.first.words
        opening = (
            closed_off(subject, noun_phrase(subject, True))
            if subject
            else stand_in(frame, frame.first)
        )

    parts = [phrase for mentions in filled.values() for phrase in phrases(frame, mentions)]
    parts += (unknown_phrase(slot, stand_in(frame, slot)) for slot in unknown_slots(frame, chosen))
    parts.sort()
    fronted = [f"{part.text}," for part in parts if part.zone == Zone.BEFORE_SUBJECT]
    adverbs = [part.text for part in parts if part.zone == Zone.BEFORE_VERB]
    after = [part.text for part in parts if part.zone > Zone.BEFORE_VERB]
    if "".join(after[:1]).partition(" ")[0] == particle:  # An answer holds it.
        particle = ""
    after.insert(is_separable(particle, "".join(after[:1])), f"{particle} {stranded}")
    group = frame.group.spell(frame.forms, frame.number(subject), adverbs)
    return as_sentence(" ".join([*fronted, opening, *group, *after]), ".")


def _is_put_last(frame: Frame, subject: Sequence[Mention]) -> bool:
    """A clause is no good subject for a passive: "It was said that prices fell"."""
    return frame.group.is_passive and any(
        is_clausal(m) and (not m.precedes or m.words[0] in ("that", "to")) for m in subject
    )


def _there_was(frame: Frame) -> str:
    """Of a noun without answers, we cannot tell what its verb would need around it."""
    index = frame.predicate.index
    noun = frame.tokens[index].lower() if frame.tokens[index].istitle() else frame.tokens[index]
    be = "were" if is_plural(noun) else "was"
    before = map(plain, reversed(frame.tokens[max(0, index - 3) : index]))
    determiner = next(filter(closed.FUNCTION_WORDS.__contains__, before), "")
    if frame.is_negated and not noun.startswith("non"):
        noun = f"no {noun}"
    elif determiner in ("a", "an") and be == "was":
        noun = with_indefinite_article(noun)
    elif determiner in {*closed.DETERMINERS, "'s"} and not noun.endswith(("s", "ing")):
        noun = f"the {noun}"
    return f"There {f'{frame.group.modal} be' if frame.group.modal else be} {noun}."
