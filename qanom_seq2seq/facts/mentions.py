"""An answer as it stands in its text, with the slot that it fills in a statement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from qanom_seq2seq.facts import function_words as closed
from qanom_seq2seq.facts.number import is_clause
from qanom_seq2seq.facts.slots import OBJECT, SECOND, SUBJECT, Slot, placeholders, shape_of
from qanom_seq2seq.scheme import Answer, Document, Predicate, Question, Span
from qanom_seq2seq.scheme.question import COPULA
from qanom_seq2seq.text.pronouns import PRONOUNS
from qanom_seq2seq.text.tables import plain
from qanom_seq2seq.text.word_classes import is_name, is_plural

_QUOTES = frozenset({'"', "“", "”", "``", "''", "‘", "’", "'"})
_PRONOUNS = PRONOUNS | closed.RELATIVES | {"what", "himself", "herself", "itself", "themselves"}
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
_LOOSE_ENDS = frozenset(",;:.!?-–—") | {"--"}


@dataclass(frozen=True, eq=False)
class Mention:
    question: Question
    answer: Answer
    slot: Slot
    sentence: tuple[str, ...]
    span: Span
    """The answer's tokens, less a possessive's ending and loose marks."""
    written: str
    predicate: Predicate

    @cached_property
    def tokens(self) -> Sequence[str]:
        return [self.written] if self.answer.length else self.sentence[slice(*self.span)]

    @cached_property
    def words(self) -> list[str]:
        return [plain(token) for token in self.tokens]

    def word_at(self, index: int) -> str:
        return plain(self.sentence[index]) if 0 <= index < len(self.sentence) else ""

    @property
    def before(self) -> str:
        return self.word_at(self.span.start - 1)

    @property
    def after(self) -> str:
        return self.word_at(self.span.end)

    @property
    def is_local(self) -> bool:
        return not self.answer.sentences_back

    @property
    def place(self) -> tuple[int, int]:
        return -self.answer.sentences_back, self.span.start

    @property
    def precedes(self) -> bool:
        """Whether it comes before its predicate."""
        return self.place <= (0, self.predicate.index)

    @property
    def is_pronoun(self) -> bool:
        is_acronym = len(self.written) > 1 and self.written.isupper()
        return " ".join(self.words) in _PRONOUNS and not is_acronym

    @property
    def is_negative(self) -> bool:
        """Whether it negates its clause: "nobody", "at no time", but not "no more than ten"."""
        words = self.words[self.words[0] in closed.PREPOSITIONS - {"with", "for", "after"} :]
        if not words or words[0] not in closed.NEGATIVES or {"than", "only"} & set(words[1:3]):
            return False
        return not is_clause(self.tokens)

    @property
    def is_modifier(self) -> bool:
        """Whether it is part of its predicate's own compound: "tax" in "the tax cut"."""
        if self.answer.length:
            return True
        is_compound = self.predicate.pos == "noun" and self.is_local and self.precedes
        between = map(self.word_at, range(self.span.end, self.predicate.index))
        return is_compound and all(
            w[:1].isalnum() and w not in closed.FUNCTION_WORDS for w in between
        )

    @property
    def is_quoted(self) -> bool:
        closing = self.word_at(self.span.end + (self.after in _LOOSE_ENDS))
        return self.before in _QUOTES and closing in _QUOTES

    @cached_property
    def text(self) -> str:
        """Its words as they would be written in the middle of a sentence."""
        if self.is_quoted:
            return f'"{self.written}"'
        text = self.written
        if sum(map(text.count, '"“”')) == 1:
            text = " ".join(text.translate(dict.fromkeys(map(ord, '"“”'))).split()) or text
        return text[0].lower() + text[1:] if self._has_opening_capital() else text

    def _has_opening_capital(self) -> bool:
        first = self.tokens[0].partition("-")[0]
        opens = self.before in _QUOTES | {":"} or not any(
            map(str.isalnum, "".join(self.sentence[: min(self.span.start, 4)]))
        )
        if not opens or not first.istitle() or first == "I":
            return False
        if plain(first) in closed.FUNCTION_WORDS - closed.MODALS:
            return True
        is_alone = len(self.tokens) == 1 and not self.is_modifier
        if is_alone and self.question.wh == "who" and not is_plural(first):
            return False
        following = "".join(self.tokens[2:3] if self.words[1:2] == ["of"] else self.tokens[1:2])
        return not is_name(first) and (not following.istitle() or plain(first) in ("last", "next"))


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


def name_for(mention: Mention, mentions: Sequence[Mention]) -> Mention:
    """What a pronoun stands for, if another answer to its question says so."""
    if not mention.is_pronoun:
        return mention
    names = [
        other
        for other in mentions
        if other.slot == mention.slot and not other.is_pronoun and not are_listed(mention, other)
    ]
    return max(names, key=lambda name: (name.is_local, name.answer.score or 0), default=mention)


def between(first: Mention, second: Mention) -> list[str] | None:
    """The words that part two mentions, if they are in one sentence."""
    if first.answer.sentences_back != second.answer.sentences_back:
        return None
    start, end = min(first.span.end, second.span.end), max(first.span.start, second.span.start)
    return [first.word_at(at) for at in range(start, end)]


def are_listed(first: Mention, second: Mention) -> bool:
    """As in "Ada and I", but not in "Ada came and she left"."""
    return between(first, second) in (["and"], ["or"])


def _slot(question: Question, predicate: Predicate, gap: Sequence[str]) -> Slot:
    """A question may take for an object what follows the verb's preposition: "plans to hire"."""
    slot = shape_of(question).gap
    words = [word for word in map(plain, gap[:4]) if word not in predicate.verb_form.split()[1:]]
    if slot == OBJECT and predicate.pos == "verb" and len(words) == 1:
        return Slot("prep", words[0]) if words[0] in _LINKING and not question.is_passive else slot
    return slot


def _trimmed(tokens: Sequence[str], span: Span) -> Span:
    start, end = span
    while end - start > 1 and tokens[start] in _LOOSE_ENDS - {"-", "."}:
        start += 1
    while end - start > 1 and tokens[end - 1] in _LOOSE_ENDS:
        end -= 1
    if tokens[end : end + 1] == ("'",) and tokens[start : end - 1].count("'") == 1:
        return Span(start, end + 1)
    last = plain(tokens[end - 1])
    is_possessive = last == "'s" or (last == "'" and not _QUOTES & set(tokens[start : end - 1]))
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
