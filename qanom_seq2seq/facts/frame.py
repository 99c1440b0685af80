"""A predicate with its answers in their slots. Statements, events and tuples are made of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from qanom_seq2seq.facts import function_words as closed
from qanom_seq2seq.facts.filling import mentions_of
from qanom_seq2seq.facts.mentions import Mention, name_for
from qanom_seq2seq.facts.number import Number
from qanom_seq2seq.facts.participants import number_of_all
from qanom_seq2seq.facts.slots import OBJECT, SUBJECT, Slot, shape_of
from qanom_seq2seq.facts.verb_group import MODALITY_OF, VerbGroup
from qanom_seq2seq.facts.written_group import read_group, shared_modal
from qanom_seq2seq.scheme import Document, Modality, Predicate, Question, VerbForms
from qanom_seq2seq.scheme.question import COPULA
from qanom_seq2seq.scheme.stance import Stance
from qanom_seq2seq.text.own_forms import own_forms
from qanom_seq2seq.text.tables import plain
from qanom_seq2seq.text.valency import in_active_voice

_NO_PASSIVE = frozenset({"have", "lack", "resemble"})


@dataclass(frozen=True)
class Frame:
    predicate: Predicate
    mentions: tuple[Mention, ...]
    question: Question
    """The one that lends its tense and voice where the sentence has none."""
    group: VerbGroup
    start: int
    """The first token of the verb's group."""
    tokens: Sequence[str]
    is_finite: bool = False
    """Whether the group is the sentence's own."""

    @classmethod
    def of(cls, document: Document, number: int, predicate: Predicate) -> "Frame":
        """`number` is the predicate's sentence."""
        mentions = tuple(mentions_of(document, number, predicate))
        question = Stance.of(predicate).reword(_leading_question(predicate, mentions))
        tokens, group = document.sentences[number].tokens, VerbGroup.of_question(question)
        frame = cls(predicate, mentions, question, group, predicate.index, tokens)
        if predicate.pos == "verb" and not any(mention.answer.length for mention in mentions):
            frame = frame._as_written()
        is_said = frame.group.is_negated or any(m.is_negative for m in mentions if m.is_local)
        if question.is_negated and not is_said:
            before = tokens[max(0, predicate.index - 1)]
            return replace(frame, group=frame.group.negated(plain(before) == "never"))
        return frame

    @property
    def forms(self) -> VerbForms:
        """Those of the verb without its particle."""
        forms = own_forms(self.predicate.verb_form, self.tokens[self.predicate.index])
        return {name: form.partition(" ")[0] for name, form in forms.items()}

    @property
    def is_negated(self) -> bool:
        return self.group.is_negated or self.question.is_negated

    @property
    def modality(self) -> Modality:
        return self.predicate.modality or MODALITY_OF.get(self.group.modal, self.question.modality)

    @property
    def first(self) -> Slot:
        """The slot of the grammatical subject."""
        if not self.group.is_passive:
            return SUBJECT
        firsts = {shape_of(m.question).first for m in self.mentions if m.question.is_passive}
        is_prepositional = not self.filling(OBJECT)
        return min((s for s in firsts if s.kind == "prep" and is_prepositional), default=OBJECT)

    @property
    def objects(self) -> list[Mention]:
        """The direct objects, or else those of the verb's own preposition: "rely on"."""
        slots = [m.slot for m in self.mentions if m.question.role == "R1" and m.slot != SUBJECT]
        return self.filling(OBJECT) or (self.filling(slots[0]) if slots else [])

    @property
    def others(self) -> list[Mention]:
        """All but the subjects and objects, in the order of the text."""
        slots = {m.slot for m in self.mentions} - {SUBJECT, *(m.slot for m in self.objects)}
        return sorted(
            (m for slot in slots for m in self.filling(slot)), key=lambda m: (m.place, m.slot)
        )

    def filling(self, slot: Slot, among: Iterable[Mention] | None = None) -> list[Mention]:
        """A slot's answers in the order of the text, once each, with names for pronouns."""
        chosen = (m for m in (self.mentions if among is None else among) if m.slot == slot)
        named = sorted({name_for(m, self.mentions): None for m in chosen}, key=lambda m: m.place)
        kept: list[Mention] = []
        for mention in sorted(named, key=lambda mention: -len(mention.tokens)):
            if not any(_repeats(mention, other) for other in kept):
                kept.append(mention)
        return [mention for mention in named if mention in kept]

    def number(self, subject: Sequence[Mention]) -> Number:
        """The sentence's own verb knows best, if these are its subject."""
        if not subject:
            return "singular"
        own = [mention for mention in self.mentions if mention.slot == self.first]
        is_own = list(subject) == own and all(
            m.is_local and m.precedes and not m.is_pronoun for m in own
        )
        is_own = is_own and own[-1].after not in closed.FINITE_HELPERS - {
            plain(self.tokens[self.start])
        }
        return (is_own and self.group.number) or number_of_all(subject)

    def _as_written(self) -> "Frame":
        index, verb = self.predicate.index, self.predicate.verb_form.partition(" ")[0]
        if found := read_group(self.tokens, index, verb, self.group):
            frame = replace(self, group=found[0], start=found[1], is_finite=True)
            if frame._fits(self.group):
                return frame
        return replace(self, group=shared_modal(self.tokens, index, self.group))

    def _fits(self, asked: VerbGroup) -> bool:
        """The group may be another verb's ("has limited funds"), or understate ("if it rains")."""
        is_modal = self.group.modal or "to" in self.group.helpers
        if self.predicate.modality not in (None, "actual") and not is_modal:
            return False
        subject = [m for m in self.mentions if m.slot == self.first]
        if (
            subject
            and self.group.is_passive == asked.is_passive
            and self.start == self.predicate.index
        ):
            return True
        if subject:
            return any(mention.precedes for mention in subject)
        return self.group.is_passive == asked.is_passive or not self.mentions


def _leading_question(predicate: Predicate, mentions: Sequence[Mention]) -> Question:
    """The subject's, or else the surest. A noun with a subject is put in the active."""
    if not mentions:
        return Question("what" if predicate.verb_form == COPULA else "who")
    best = max(mentions, key=lambda m: (m.slot == SUBJECT, m.slot == OBJECT, m.answer.score or 0))
    if (
        predicate.pos == "noun"
        and best.question.is_passive
        and (best.slot == SUBJECT or predicate.verb_form in _NO_PASSIVE)
    ):
        return replace(in_active_voice(best.question), obj="something")
    return best.question


def _repeats(mention: Mention, other: Mention) -> bool:
    if mention.answer.sentences_back == other.answer.sentences_back and mention.span.overlap(
        other.span
    ):
        return True
    said = {closed.AS_SUBJECT.get(word, word) for word in other.words}
    return {closed.AS_SUBJECT.get(word, word) for word in mention.words} <= said
