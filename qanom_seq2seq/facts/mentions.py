"""An answer as it stands in its text, with the slot that it fills in a statement."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from qanom_seq2seq.facts import function_words as closed
from qanom_seq2seq.facts.number import is_clause
from qanom_seq2seq.facts.slots import Slot
from qanom_seq2seq.scheme import Answer, Predicate, Question, Span
from qanom_seq2seq.text.pronouns import PRONOUNS
from qanom_seq2seq.text.tables import plain
from qanom_seq2seq.text.word_classes import is_name, is_plural

QUOTES = frozenset({'"', "“", "”", "``", "''", "‘", "’", "'"})
_PRONOUNS = PRONOUNS | closed.RELATIVES | {"what", "himself", "herself", "itself", "themselves"}
LOOSE_ENDS = frozenset(",;:.!?-–—") | {"--"}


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
        closing = self.word_at(self.span.end + (self.after in LOOSE_ENDS))
        return self.before in QUOTES and closing in QUOTES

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
        opens = self.before in QUOTES | {":"} or not any(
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


def name_for(mention: Mention, mentions: Sequence[Mention]) -> Mention:
    """What a pronoun stands for, if another answer says so; or else the slot's nearest pronoun."""
    if not mention.is_pronoun:
        return mention
    others = [m for m in mentions if m.slot == mention.slot and not are_listed(mention, m)]
    names = [other for other in others if not other.is_pronoun]
    if names:
        return max(names, key=lambda name: (name.is_local, name.answer.score or 0))
    return min(others, key=lambda other: abs(other.span.start - mention.predicate.index))


def between(first: Mention, second: Mention) -> list[str] | None:
    """The words that part two mentions, if they are in one sentence."""
    if first.answer.sentences_back != second.answer.sentences_back:
        return None
    start, end = min(first.span.end, second.span.end), max(first.span.start, second.span.start)
    return [first.word_at(at) for at in range(start, end)]


def are_listed(first: Mention, second: Mention) -> bool:
    """As in "Ada and I", but not in "Ada came and she left"."""
    return between(first, second) in (["and"], ["or"])
