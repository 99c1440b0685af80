"""Score a system's sentences against gold ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import Sentence
from qanom_seq2seq.scoring.alignment import Alignment, Predicates, align
from qanom_seq2seq.scoring.counts import Counts, Tally
from qanom_seq2seq.scoring.matching import IOU_THRESHOLD
from qanom_seq2seq.scoring.protocols import Judgement, Protocol

_EARLIER = "answers from earlier sentences, not scored"


class ScoredSentence(NamedTuple):
    gold: Sentence
    judgements: tuple[Judgement, ...]
    tally: Tally


@dataclass(frozen=True, slots=True, repr=False)
class Scores:
    """A result: its counts, the protocol that made them, and every decision behind them."""

    protocol: Protocol
    tally: Tally
    sentences: tuple[ScoredSentence, ...]
    """One for each gold sentence, in order."""
    notes: tuple[str, ...]
    """What one side had and the other lacked, and how that was counted."""

    @property
    def ua(self) -> Counts:
        return self.tally.ua

    @property
    def la(self) -> Counts:
        return self.tally.la

    @property
    def role(self) -> Counts:
        return self.tally.role

    @property
    def detection(self) -> Counts:
        return self.tally.detection

    def as_dict(self) -> dict[str, float]:
        """Every measure, from 0 to 1, under its name in the public contract."""
        return self.tally.as_dict()

    def __repr__(self) -> str:
        f1s = (f"{name} {100 * counts.f1:.1f}" for name, counts in self.tally.named())
        return f"<Scores: F1 of {', '.join(f1s)}; protocol {self.protocol}>"


def score(
    system: Sequence[Sentence],
    gold: Sequence[Sentence],
    protocol: str = "paper",
    end_to_end: bool = False,
    *,
    iou: float = IOU_THRESHOLD,
    complete_gold: bool = False,
) -> Scores:
    """UA, LA, Role and detection. `Protocol` explains the settings, and `align` the pairing."""
    rules = Protocol(protocol, end_to_end, iou, complete_gold)
    if not gold:
        raise InputError("the gold data has no sentences")
    earlier = sum(
        bool(answer.sentences_back)
        for sentence in (*system, *gold)
        for predicate in sentence.predicates
        for _, answer in predicate.arguments()
    )
    if earlier:
        system, gold = ([sentence.local() for sentence in side] for side in (system, gold))
    alignment = align(system, gold)
    sentences = tuple(
        _scored(rules, alignment.found.get(number, {}), sentence)
        for number, sentence in enumerate(gold)
    )
    gaps = [*_gaps(rules, system, alignment, sentences), (earlier, _EARLIER)]
    notes = tuple(f"{what}: {count:,}" for count, what in gaps if count)
    return Scores(rules, Tally.total(sentence.tally for sentence in sentences), sentences, notes)


def _scored(rules: Protocol, ours: Predicates, gold: Sentence) -> ScoredSentence:
    theirs = {predicate.index: predicate for predicate in gold.predicates}
    judgements = tuple(
        rules.judge(ours.get(index), theirs.get(index)) for index in sorted({*ours, *theirs})
    )
    return ScoredSentence(gold, judgements, Tally.total(each.tally for each in judgements))


def _gaps(
    rules: Protocol,
    system: Sequence[Sentence],
    alignment: Alignment,
    scored: Sequence[ScoredSentence],
) -> Iterator[tuple[int, str]]:
    pairs = [(each.system, each.gold) for sentence in scored for each in sentence.judgements]
    gold = [sentence.gold for sentence in scored]
    yield (
        sum(
            number not in alignment.found and any(p.is_verbal for p in sentence.predicates)
            for number, sentence in enumerate(gold)
        ),
        "gold sentences with predicates that the system lacks",
    )
    yield (
        sum(bool(theirs and theirs.is_verbal and not ours) for ours, theirs in pairs),
        "gold predicates that the system does not list, "
        + ("counted as missed" if rules.charges_omissions else "left out by this protocol"),
    )
    if not rules.end_to_end:
        yield (
            sum(
                bool(ours and theirs and ours.is_verbal != theirs.is_verbal)
                for ours, theirs in pairs
            ),
            "detection errors whose arguments count only end to end",
        )
    if not rules.complete_gold:
        yield (
            sum(bool(ours and ours.is_verbal and not theirs) for ours, theirs in pairs),
            "system predicates on words that gold does not label, not scored",
        )
    yield len(alignment.unused), "system sentences that gold lacks, not scored"
    for side, sentences in (("system", system), ("gold", gold)):
        yield (
            _overruns(sentences),
            f"{side} answers that run past their sentence, scored as written",
        )


def _overruns(sentences: Sequence[Sentence]) -> int:
    return sum(
        answer.span.end > len(sentence.tokens)
        for sentence in sentences
        for predicate in sentence.predicates
        for _, answer in predicate.arguments()
    )
