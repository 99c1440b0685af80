"""Where each phrase goes in a statement. What follows its predicate in the text keeps its order."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from qanom_seq2seq.facts import function_words as closed
from qanom_seq2seq.facts.adjuncts import adjunct_phrase
from qanom_seq2seq.facts.frame import Frame
from qanom_seq2seq.facts.mentions import Mention, are_listed, between
from qanom_seq2seq.facts.number import is_participle
from qanom_seq2seq.facts.participants import is_clausal, noun_phrase, with_preposition
from qanom_seq2seq.facts.slots import OBJECT, SECOND, SUBJECT, WHERE, Slot
from qanom_seq2seq.scheme.question import COPULA
from qanom_seq2seq.text.word_classes import is_adverb

_AFTER_VERB_ONLY = frozenset({"early", "daily", "weekly", "monthly", "yearly", "poorly", "badly"})


class Zone(IntEnum):
    BEFORE_SUBJECT = auto()
    BEFORE_VERB = auto()
    OBJECT = auto()
    SECOND_OBJECT = auto()
    COMPLEMENT = auto()
    AS_IN_TEXT = auto()
    ADJUNCT = auto()
    CLAUSE = auto()


class Phrase(NamedTuple):
    zone: Zone
    place: tuple[int, int]
    text: str


_OBJECT_ZONES = {OBJECT: Zone.OBJECT, SECOND: Zone.SECOND_OBJECT}


def phrases(frame: Frame, mentions: Sequence[Mention]) -> Iterator[Phrase]:
    """For the answers of one slot, other than the grammatical subject."""
    if mentions[0].slot.kind != "adjunct":
        yield _complement(frame, mentions)
        return
    for mention, text in _listed([m for m in mentions if not _is_in_group(frame, m)]):
        if (zone := _adjunct_zone(frame, mention, text)) == Zone.BEFORE_VERB:
            text = " ".join(word for word in text.split() if word not in frame.group.helpers)
        yield Phrase(zone, mention.place, text)


def unknown_phrase(slot: Slot, word: str) -> Phrase:
    text = word if slot.kind == "adjunct" else f"{slot.words} {word}".strip()
    return Phrase(_OBJECT_ZONES.get(slot, Zone.COMPLEMENT), (1, 0), text)


def closed_off(mentions: Sequence[Mention], text: str) -> str:
    """An apposition that a comma opens needs one to close it."""
    last = mentions[-1]
    is_open = "," in last.words and "and" not in last.words and text.endswith(last.tokens[-1])
    return f"{text}," if is_open and last.after == "," else text


def _follows(mention: Mention) -> bool:
    return mention.is_local and not mention.precedes


def _complement(frame: Frame, mentions: Sequence[Mention]) -> Phrase:
    first, text = mentions[0], noun_phrase(mentions, is_subject=False)
    if first.slot not in _OBJECT_ZONES:
        text = f"by {text}" if first.slot == SUBJECT else with_preposition(mentions)
        if first.slot.kind == "do" and frame.predicate.pos == "noun":
            return Phrase(Zone.CLAUSE, first.place, text)
        return Phrase(Zone.AS_IN_TEXT if _follows(first) else Zone.COMPLEMENT, first.place, text)
    if not is_clausal(first):
        return Phrase(_OBJECT_ZONES[first.slot], first.place, closed_off(mentions, text))
    stays = _follows(first) and frame.predicate.pos == "verb"
    return Phrase(Zone.AS_IN_TEXT if stays else Zone.CLAUSE, first.place, text)


def _is_in_group(frame: Frame, mention: Mention) -> bool:
    """The verb's group already says "never" or "almost"."""
    group = frame.group
    return set(mention.words) <= {*group.helpers, *(closed.NEGATIVES if group.is_negated else ())}


def _listed(mentions: Sequence[Mention]) -> Iterator[tuple[Mention, str]]:
    """Adjuncts that the text joins with "and" or "or" stay together, after the first one's link."""
    runs: list[list[Mention]] = []
    for mention in mentions:
        if runs and are_listed(runs[-1][-1], mention):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    for earlier, (first, *rest) in zip([None, *(run[-1] for run in runs)], runs, strict=False):
        others = (f" {m.before} {adjunct_phrase(m) if m.is_modifier else m.text}" for m in rest)
        yield first, _joined(earlier, first) + "".join(others)


def _joined(earlier: Mention | None, mention: Mention) -> str:
    """With the conjunction or the comma that the text has before it."""
    text = adjunct_phrase(mention)
    if _is_side_action(mention, text):
        return f", {text}"
    if not _follows(mention) or text.startswith("and "):
        return text
    gap = (between(earlier, mention) if earlier and _follows(earlier) else None) or []
    if joint := next(filter(closed.CONJUNCTIONS.__contains__, gap[:2]), None):
        return f"{joint} {text}"
    is_aside = is_participle(mention.words[0]) or mention.words[0] in closed.RELATIVES
    has_comma = gap == [","] or (mention.before == "," and is_aside)
    return f", {text}" if has_comma else text


def _is_side_action(mention: Mention, text: str) -> bool:
    """A participle's phrase that is moved behind the verb: "..., reading polls"."""
    first = text.split()[0]
    is_participial = (
        first.endswith("ing") and is_participle(first) and first not in closed.PREPOSITIONS
    )
    return is_participial and len(mention.words) > 1 and not _follows(mention)


def _adjunct_zone(frame: Frame, mention: Mention, text: str) -> Zone:
    if _follows(mention):
        return Zone.AS_IN_TEXT
    if text.startswith(("and ", ", ")):
        return Zone.CLAUSE
    if not mention.is_local:
        return Zone.ADJUNCT
    if frame.predicate.pos == "noun":
        if " " in text or not is_adverb(text):
            return Zone.ADJUNCT
        has_object = bool(frame.filling(OBJECT)) and not frame.group.is_passive
        return (
            Zone.BEFORE_VERB
            if has_object and text.endswith("ly") and text not in _AFTER_VERB_ONLY
            else Zone.COMPLEMENT
        )
    first, *_, last = text.split() * 2
    gap = map(mention.word_at, range(mention.span.end, frame.start))
    is_near = all(word == "and" or is_adverb(word) for word in gap)
    is_short_adverb = len(mention.words) <= 3 and is_adverb(last) and mention.slot != WHERE
    if is_short_adverb and first not in closed.PREPOSITIONS and is_near:
        return Zone.BEFORE_VERB
    if _is_fronted(frame, mention):
        return Zone.BEFORE_SUBJECT
    return Zone.BEFORE_VERB if first == last and text.endswith("ly") else Zone.ADJUNCT


def _is_fronted(frame: Frame, mention: Mention) -> bool:
    """It stays before the subject, since at the end it could seem to belong to another verb."""
    if frame.predicate.verb_form == COPULA and not any(
        _follows(m) for m in frame.mentions if m.slot != frame.first
    ):
        return False  # "In the corner is a girl."
    if mention.is_modifier or mention.is_negative or mention.before in closed.DETERMINERS:
        return False
    return all(
        mention.place < m.place for m in frame.mentions if m.slot == frame.first and m.is_local
    )
