"""Put a predicate and some of its answers into one sentence."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qanom_seq2seq.facts import function_words as closed
from qanom_seq2seq.facts.adjuncts import adjunct_phrase, with_indefinite_article
from qanom_seq2seq.facts.agreement import is_participle
from qanom_seq2seq.facts.frame import Frame
from qanom_seq2seq.facts.mentions import Mention, between
from qanom_seq2seq.facts.participants import is_clausal, noun_phrase, with_preposition
from qanom_seq2seq.facts.slots import OBJECT, SECOND, SUBJECT, WHERE, Slot, placeholders
from qanom_seq2seq.scheme.question import COPULA
from qanom_seq2seq.text.tables import plain
from qanom_seq2seq.text.word_classes import is_adverb, is_plural

_NEED_A_PLACE = frozenset({COPULA, "put", "place", "lay", "locate", "base", "go", "live", "head"})
_AT_ONCE, _NEXT, _IN_PLACE, _LATE, _LAST = range(5)


class _Part(NamedTuple):
    """Something after the verb."""

    rank: int
    place: tuple[int, int]
    text: str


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


def _there_was(frame: Frame) -> str:
    """Of a noun without answers, we cannot tell what its verb would need around it."""
    index = frame.predicate.index
    noun = frame.tokens[index]
    noun = noun.lower() if noun.istitle() else noun
    found = (
        w
        for w in map(plain, frame.tokens[max(0, index - 3) : index][::-1])
        if w in closed.FUNCTION_WORDS
    )
    word = next(found, "")
    if frame.is_negated and not noun.startswith("non"):
        noun = f"no {noun}"
    elif word in ("a", "an"):
        noun = with_indefinite_article(noun)
    elif word in closed.DETERMINERS - closed.NEGATIVES | {"'s"} and not noun.endswith(("s", "ing")):
        noun = f"the {noun}"
    modal = frame.group.modal
    be = f"{modal} be" if modal else "were" if is_plural(frame.tokens[index]) else "was"
    return f"There {be} {noun}."


def _with_needed(frame: Frame, chosen: list[Mention]) -> list[Mention]:
    """ "She did not leave until noon" does not say that she did not leave."""
    is_denied = frame.group.is_negated or any(m.is_negative for m in frame.mentions)

    def is_needed(mention: Mention) -> bool:
        restricts = is_denied and mention.slot.kind == "adjunct" and mention.slot.words != "why"
        is_condition = mention.slot.kind == "adjunct" and mention.words[0] in closed.CONDITIONS
        return restricts or is_condition or mention.is_negative

    return chosen + [m for m in frame.mentions if m not in chosen and is_needed(m)]


def _statement(frame: Frame, chosen: Sequence[Mention]) -> str:
    slots = dict.fromkeys(mention.slot for mention in chosen)
    filled = {slot: frame.filling(slot, chosen) for slot in slots}
    unknown = _unknown(frame, chosen)
    first, is_extraposed = frame.first, _is_extraposed(frame, filled.get(frame.first, []))
    subject = [] if is_extraposed else filled.pop(first, [])
    stand_in = unknown.pop(first, "someone" if first == SUBJECT else "something")

    fronted, adverbs, parts = [], [], []
    for slot, mentions in filled.items():
        if slot.kind != "adjunct":
            parts.append(_complement(frame, mentions))
            continue
        for mention, text in _adjuncts(frame, mentions):
            if _is_before_verb(frame, mention, text):
                adverbs.append(text)
            elif text.startswith("and ") and mention.precedes:
                parts.append(_Part(_LAST, mention.place, text))
            elif _is_fronted(frame, mention):
                fronted.append((mention.place, f"{text},"))
            else:
                is_in_place = mention.is_local and not mention.precedes
                parts.append(_Part(_IN_PLACE if is_in_place else _LATE, mention.place, text))
    parts += (_placeholder(slot, word) for slot, word in unknown.items() if slot not in slots)

    particle = frame.predicate.verb_form.partition(" ")[2]
    after = [part.text for part in sorted(parts)]
    is_split = is_separable(particle, "".join(after[:1]))
    after.insert(
        is_split, f"{particle} {first.words}" if subject or not is_extraposed else particle
    )
    opening = _closed_off(subject, noun_phrase(subject, True)) if subject else stand_in
    group = frame.group.spell(frame.forms, frame.number(subject), adverbs)
    words = [*(text for _, text in sorted(fronted)), "it" if is_extraposed else opening, *group]
    return as_sentence(" ".join([*words, *after]), ".")


def is_separable(particle: str, object: str) -> bool:
    """A pronoun comes before a particle: "called it off"."""
    return particle in closed.PARTICLES | {"go"} and object in closed.AS_SUBJECT


def as_sentence(text: str, mark: str) -> str:
    text = re.sub(r",? ,", ",", " ".join(text.split())).rstrip(",")
    is_plain = text.split()[0][1:] == text.split()[0][1:].lower()  # not "mRNA"
    text = text[0].upper() + text[1:] if is_plain or "-" in text.split()[0][2:] else text
    return text if text.rstrip('"”’').endswith(mark) else text + mark


def _unknown(frame: Frame, chosen: Sequence[Mention]) -> dict[Slot, str]:
    """The placeholders that the verb needs, going by the questions."""
    complements = [m for m in chosen if m.slot.kind != "adjunct" and m.slot != frame.first]
    questions = [m.question for m in complements or chosen[:1]] or [frame.question]
    if not complements and len(chosen) == len(frame.mentions):
        questions = [frame.question]
    known = {s: w for m in frame.mentions for s, w in placeholders(m.question).items()}
    known |= {m.slot: w for m in frame.mentions if (w := placeholders(m.question).get(m.slot))}
    wanted = {s: known.get(s, w) for q in questions for s, w in placeholders(q).items()}
    if not complements and not wanted.keys() - {frame.first, SUBJECT}:
        wanted |= {m.slot: known[m.slot] for m in frame.mentions if m.slot == OBJECT}
    if frame.group.is_passive:
        wanted.pop(SUBJECT, None)
    if frame.predicate.verb_form not in _NEED_A_PLACE or (
        complements and frame.predicate.verb_form == COPULA
    ):
        wanted.pop(WHERE, None)
    if any(
        m.slot.words.startswith("how ")
        and m.words[0] not in closed.PREPOSITIONS
        and not is_adverb(m.words[-1])
        and not m.precedes
        for m in chosen
    ) and not frame.filling(OBJECT):
        wanted.pop(OBJECT, None)  # "It took a week."
    if any(m.slot.kind in ("prep", "do") or is_clausal(m) for m in complements):
        wanted = {slot: word for slot, word in wanted.items() if slot.kind not in ("prep", "do")}
    said = {adjunct_phrase(m).split()[0] for m in chosen if m.slot.kind == "adjunct"}
    wanted = {slot: word for slot, word in wanted.items() if slot.words not in said}
    return wanted | {slot: word for slot, word in known.items() if slot == frame.first}


def _placeholder(slot: Slot, word: str) -> _Part:
    text = word if slot.kind == "adjunct" else f"{slot.words} {word}".strip()
    return _Part(
        _AT_ONCE if slot in (OBJECT, SECOND) else _NEXT,
        (1, slot != OBJECT) if slot != OBJECT else (-99, 0),
        text,
    )


def _is_extraposed(frame: Frame, subject: Sequence[Mention]) -> bool:
    """ "It was said that ..." """
    return frame.group.is_passive and any(
        is_clausal(m) and (not m.precedes or m.words[0] in ("that", "to")) for m in subject
    )


def _complement(frame: Frame, mentions: Sequence[Mention]) -> _Part:
    first = mentions[0]
    is_in_place = first.is_local and not first.precedes
    if first.slot in (OBJECT, SECOND):
        text = noun_phrase(mentions, is_subject=False)
        if is_clausal(first):
            return _Part(
                _IN_PLACE if is_in_place and frame.predicate.pos == "verb" else _LAST,
                first.place,
                text,
            )
        return _Part(_AT_ONCE, (0, first.slot == SECOND), _closed_off(mentions, text))
    text = (
        f"by {noun_phrase(mentions, False)}"
        if first.slot == SUBJECT
        else with_preposition(mentions)
    )
    return _Part(_IN_PLACE if is_in_place else _NEXT, first.place, text)


def _closed_off(mentions: Sequence[Mention], text: str) -> str:
    """An apposition that a comma opens needs one to close it."""
    last = mentions[-1]
    return (
        f"{text}," if "," in last.words and last.after == "," and "and" not in last.words else text
    )


def _adjuncts(frame: Frame, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, str]]:
    """Less those that the verb's group already says: "never"."""
    kept = [
        mention
        for mention in mentions
        if not set(mention.words) <= set(frame.group.helpers)
        and not (frame.group.is_negated and set(mention.words) <= closed.NEGATIVES)
    ]
    for at, mention in enumerate(kept):
        gap = between(kept[at - 1], mention) if at else None
        text = adjunct_phrase(mention)
        joint = next((word for word in (gap or [])[:2] if word in closed.CONJUNCTIONS), "")
        if joint and not kept[at - 1].precedes and not text.startswith("and "):
            text = f"{joint} {text}"
        elif (
            mention.before == ","
            and not mention.precedes
            and (gap == [","] or is_participle(mention.words[0]))
        ):
            text = f", {text}"
        yield mention, text


def _is_before_verb(frame: Frame, mention: Mention, text: str) -> bool:
    if not (mention.is_local and mention.precedes and is_adverb(text.split()[-1])):
        return False
    if frame.predicate.pos == "noun":
        return (
            text.endswith("ly")
            and " " not in text
            and text not in ("early", "daily", "weekly", "monthly")
        )
    return (
        mention.span.end >= frame.start
        and len(mention.words) <= 3
        and text.split()[0] not in closed.PREPOSITIONS
    )


def _is_fronted(frame: Frame, mention: Mention) -> bool:
    """It stays before the subject, since at the end it could seem to belong to another verb."""
    if frame.predicate.pos == "noun" or not (mention.is_local and mention.precedes):
        return False
    subject = [m for m in frame.mentions if m.slot == frame.first and m.is_local]
    return (
        not mention.is_modifier
        and not mention.is_negative
        and all(mention.place < m.place for m in subject)
        and mention.before not in closed.DETERMINERS
    )
