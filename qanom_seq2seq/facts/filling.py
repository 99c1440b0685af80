"""From a predicate's answers to mentions: each one's slot, and the words that a statement uses."""

from collections.abc import Sequence
from dataclasses import replace

from qanom_seq2seq.facts.mentions import LOOSE_ENDS, QUOTES, Mention, are_listed
from qanom_seq2seq.facts.slots import OBJECT, SECOND, SUBJECT, Slot, placeholders, shape_of
from qanom_seq2seq.scheme import Document, Predicate, Question, Span
from qanom_seq2seq.scheme.question import COPULA
from qanom_seq2seq.text.tables import plain

_LINKING = frozenset(
    {
        "to",
        "of",
        "for",
        "with",
        "at",
        "from",
        "into",
        "on",
        "in",
        "as",
        "upon",
        "through",
        "against",
    }
)


def mentions_of(document: Document, number: int, predicate: Predicate) -> list[Mention]:
    """In the order of the text. `number` is the predicate's sentence."""
    found = []
    for question, answer in predicate.arguments():
        tokens = document.sentences[number - answer.sentences_back].tokens
        span = _trimmed(tokens, answer.span)
        gap = () if answer.sentences_back else tokens[predicate.index + 1 : span.start]
        slot = _slot(question, predicate, gap)
        if slot == SUBJECT and span.end - span.start > 1 and plain(tokens[span.start]) == "by":
            span = Span(span.start + 1, span.end)
        is_beside_verb = predicate.pos == "verb" and span.end == predicate.index
        if is_beside_verb and span.start and plain(tokens[span.start - 1]) == "no":
            span = Span(span.start - 1, span.end)
        if predicate.verb_form == COPULA and not answer.sentences_back:
            span = _after_negation(tokens, span, predicate.index)
        start, end = document.characters(number, replace(answer, span=span))
        if written := " ".join(document.text[start:end].split()):
            found.append(Mention(question, answer, slot, tokens, span, written, predicate))
    found.sort(key=lambda mention: mention.place)
    for at, mention in enumerate(found[1:]):
        if mention.question == found[at].question and are_listed(found[at], mention):
            found[at + 1] = replace(mention, slot=found[at].slot)
    return _with_two_objects(found)


def _slot(question: Question, predicate: Predicate, gap: Sequence[str]) -> Slot:
    """A question may take for an object what follows the verb's preposition: "plans to hire"."""
    slot = shape_of(question).gap
    words = [word for word in map(plain, gap[:4]) if word not in predicate.verb_form.split()[1:]]
    if slot == OBJECT and predicate.pos == "verb" and len(words) == 1:
        return Slot("prep", words[0]) if words[0] in _LINKING and not question.is_passive else slot
    return slot


def _trimmed(tokens: Sequence[str], span: Span) -> Span:
    start, end = span
    while end - start > 1 and tokens[start] in LOOSE_ENDS - {"-", "."}:
        start += 1
    while end - start > 1 and tokens[end - 1] in LOOSE_ENDS:
        end -= 1
    if tokens[end : end + 1] == ("'",) and tokens[start : end - 1].count("'") == 1:
        return Span(start, end + 1)
    last = plain(tokens[end - 1])
    is_possessive = last == "'s" or (last == "'" and not QUOTES & set(tokens[start : end - 1]))
    return Span(start, end - (is_possessive and end - start > 1))


def _after_negation(tokens: Sequence[str], span: Span, copula: int) -> Span:
    """In "was not on set", the negation is the verb's."""
    for at in range(max(span.start, copula + 1), min(span.end - 1, copula + 3)):
        if plain(tokens[at]) in ("not", "n't", "never") and plain(tokens[at + 1]) != "only":
            return Span(at + 1, span.end)
    return span


def _with_two_objects(mentions: list[Mention]) -> list[Mention]:
    """Tell apart the two objects of "give" or the two sides of "be", whose questions are alike."""
    slots = {mention.slot for mention in mentions}
    if SUBJECT not in slots and mentions and mentions[0].predicate.verb_form == COPULA:
        return [
            replace(m, slot=SUBJECT) if m.slot == OBJECT and m.precedes else m for m in mentions
        ]
    objects = [m for m in mentions if m.slot == OBJECT and m.is_local]
    if (
        SECOND in slots
        and OBJECT not in slots
        and slots & {Slot("prep", "to"), Slot("prep", "for")}
    ):
        return [replace(m, slot=OBJECT) if m.slot == SECOND else m for m in mentions]
    takes_two = any(SECOND in placeholders(mention.question) for mention in objects)
    if takes_two and SECOND not in slots and len(objects) == 2 and not are_listed(*objects):
        second = max(objects, key=lambda mention: (mention.question.wh == "what", mention.place))
        return [replace(m, slot=SECOND) if m is second else m for m in mentions]
    return mentions
