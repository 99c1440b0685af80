"""The rules of scoring, and how they judge one candidate."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import QA, Predicate, Span
from qanom_seq2seq.scoring.counts import Counts, Tally
from qanom_seq2seq.scoring.matching import IOU_THRESHOLD, greedy_matching, maximum_matching

PROTOCOLS = ("paper", "authors")
MAX_ANSWERS = 500
"""The most answers that one predicate may have. In QANom none has more than a few dozen."""


class ScoredAnswer(NamedTuple):
    """One answer of a predicate."""

    span: Span
    role: str
    qa: QA
    number: int
    """The place of its question among the predicate's."""


class Link(NamedTuple):
    """Two arguments that match, or one that has no partner."""

    system: ScoredAnswer | None
    gold: ScoredAnswer | None

    @property
    def is_right(self) -> bool:
        return bool(self.system and self.gold and self.system.role == self.gold.role)


class Judgement(NamedTuple):
    """How the system did on one candidate. A side that does not list the candidate is None."""

    system: Predicate | None
    gold: Predicate | None
    tally: Tally = Tally()
    links: tuple[Link, ...] = ()
    """The arguments that were scored."""


@dataclass(frozen=True, slots=True)
class Protocol:
    """The settings of a score. Its text, which every result carries, names them all."""

    name: str = "paper"
    """Either "paper", for the text of Klein et al. (2020), or "authors", for their code."""
    end_to_end: bool = False
    """Charge for the arguments of predicates that the system rejects or wrongly accepts."""
    iou: float = IOU_THRESHOLD
    complete_gold: bool = False
    """Take every word that the gold data does not list for a negative. QANom's dev and test splits
    leave some nominalizations unlabelled, so this is wrong for them."""

    def __post_init__(self) -> None:
        if self.name not in PROTOCOLS:
            raise InputError(f"there is no protocol {self.name!r}; choose paper or authors")
        if not 0 < self.iou <= 1:
            raise InputError(f"the IOU threshold must be above 0 and at most 1, not {self.iou}")
        if self.name == "authors" and self.iou == 1:
            raise InputError("no IOU is above 1, as the authors' protocol would need")

    def __str__(self) -> str:
        matching = "maximum matching, IOU >=" if self.name == "paper" else "greedy matching, IOU >"
        modes = ", end to end" * self.end_to_end + ", complete gold" * self.complete_gold
        return f"{self.name} ({matching} {self.iou:g}{modes})"

    @property
    def charges_omissions(self) -> bool:
        """Whether a gold predicate that the system does not list is missed, or left out."""
        return self.name == "paper" or self.end_to_end

    def judge(self, system: Predicate | None, gold: Predicate | None) -> Judgement:
        if not (gold or self.complete_gold) or not (system or self.charges_omissions):
            return Judgement(system, gold)
        said, truth = bool(system and system.is_verbal), bool(gold and gold.is_verbal)
        detection = Counts.of_decision(said, truth)
        if not (said or truth) or (system and said != truth and not self.end_to_end):
            return Judgement(system, gold, Tally(detection=detection))

        our_qas = system.qas if system and said else ()
        their_qas = gold.qas if gold and truth else ()
        ours, theirs = _arguments(our_qas), _arguments(their_qas)
        links = self._links(ours, theirs)
        ua, la = (
            Counts(right, len(ours) - right, len(theirs) - right)
            for right in (sum(map(all, links)), sum(link.is_right for link in links))
        )
        role = self._role_counts(links, our_qas, their_qas)
        return Judgement(system, gold, Tally(ua, la, role, detection), links)

    def _links(self, ours: list[ScoredAnswer], theirs: list[ScoredAnswer]) -> tuple[Link, ...]:
        match = greedy_matching
        if self.name == "paper":
            # Sorted, so that the order of a file's rows cannot settle a tie.
            ours, theirs = (
                sorted(side, key=lambda argument: (argument.span, argument.role, argument.qa.text))
                for side in (ours, theirs)
            )
            match = maximum_matching
        pairs = match([a.span for a in ours], [a.span for a in theirs], self.iou)
        partners = {j: ours[i] for i, j in pairs}
        matched = {i for i, _ in pairs}
        return (
            *(Link(partners.get(j), argument) for j, argument in enumerate(theirs)),
            *(Link(argument, None) for i, argument in enumerate(ours) if i not in matched),
        )

    def _role_counts(
        self, links: Sequence[Link], ours: Sequence[QA], theirs: Sequence[QA]
    ) -> Counts:
        """A question is right if its answers link it to exactly one question of the other side."""
        if self.name == "paper":
            pairs = [(a.number, b.number) for a, b in links if a and b]
            return _one_to_one(pairs, range(len(ours)), range(len(theirs)))
        # The authors' code knows answers and questions by their values, so repeats share links.
        partners = {a.span: b.qa for a, b in links if a and b}
        by_value = [(a.qa, partners[a.span]) for a, _ in links if a and a.span in partners]
        return _one_to_one(by_value, ours, theirs)


def _arguments(qas: Sequence[QA]) -> list[ScoredAnswer]:
    arguments = [
        ScoredAnswer(answer.span, qa.question.role, qa, number)
        for number, qa in enumerate(qas)
        for answer in qa.answers
    ]
    if len(arguments) > MAX_ANSWERS:
        raise InputError(f"a predicate has {len(arguments)} answers; the limit is {MAX_ANSWERS}")
    return arguments


def _one_to_one(
    pairs: Iterable[tuple[Hashable, Hashable]], ours: Sequence[Hashable], theirs: Sequence[Hashable]
) -> Counts:
    our_partners, their_partners = defaultdict(set), defaultdict(set)
    for our, their in pairs:
        our_partners[our].add(their)
        their_partners[their].add(our)
    right = sum(len(their_partners[question]) == 1 for question in theirs)
    wrong = sum(len(our_partners[question]) != 1 for question in ours)
    return Counts(right, wrong, len(theirs) - right)
