"""Several annotators' labels of one candidate: lining them up, and merging them into one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.qanom_cells import SEPARATOR
from qanom_seq2seq.scheme import QA, Answer, Predicate, Question, Sentence, Span
from qanom_seq2seq.scheme.stance import Stance
from qanom_seq2seq.scoring.agreement import Key, Label, Work, index_labels
from qanom_seq2seq.scoring.matching import IOU_THRESHOLD
from qanom_seq2seq.text.own_forms import own_forms

T = TypeVar("T")


class Proposal(NamedTuple):
    """One answer, with its question and the position of its annotator."""

    span: Span
    qa: QA
    annotator: int

    def matches(self, other: "Proposal") -> bool:
        return self.span.iou(other.span) >= IOU_THRESHOLD

    def has_role_of(self, other: "Proposal") -> bool:
        return self.qa.question.role == other.qa.question.role


class Cluster(NamedTuple):
    """Answers that overlap, with a cell for each annotator."""

    cells: list[list[Proposal]]

    @property
    def verdict(self) -> str:
        if not all(self.cells):
            return "not given by all"
        questions = [p.qa.question for cell in self.cells for p in cell]
        if len({question.role for question in questions}) > 1:
            return "roles differ"
        if len({question.is_negated for question in questions}) > 1:
            return "negation differs"
        if len({question.modality for question in questions}) > 1:
            return "modality differs"
        if len({tuple(p.span for p in cell) for cell in self.cells}) > 1:
            return "answers differ"
        return "agreed"


def align(labels: Sequence[Predicate]) -> list[Cluster]:
    """Every answer, from left to right, in one row with those that it overlaps."""
    rows: list[Cluster] = []
    end = 0
    for proposal in sorted(_proposals(labels), key=lambda proposal: proposal.span):
        if proposal.span.start >= end:
            rows.append(Cluster([[] for _ in labels]))
        rows[-1].cells[proposal.annotator].append(proposal)
        end = max(end, proposal.span.end)
    return rows


def merge(labels: Sequence[Predicate]) -> Predicate:
    """One label from several, with every answer that does not overlap a better supported one.

    Annotators miss far more than they invent, so an answer that one gave is kept, and a tied vote
    makes the candidate verbal. Any other tie goes to the earlier label.
    """
    verbal = [label for label in labels if label.is_verbal]
    if 2 * len(verbal) < len(labels):
        return Predicate(labels[0].index, _commonest_verb(labels), labels[0].pos, is_verbal=False)
    verb = _commonest_verb(verbal)
    stance = _commonest_stance(verbal)
    proposals = _proposals(verbal)
    kept: list[Proposal] = []
    for proposal in sorted(proposals, key=lambda proposal: _rank(proposal, proposals)):
        if not any(proposal.span.overlap(other.span) for other in kept):
            kept.append(proposal)

    texts: dict[Question, str] = {}
    answers: dict[Question, list[Answer]] = {}
    for proposal in sorted(kept, key=lambda proposal: proposal.span):
        _, qa, annotator = _best_wording(proposal, proposals, stance)
        question = stance.reword(qa.question)
        is_unchanged = question == qa.question and verbal[annotator].verb_form == verb
        reworded = question.render(own_forms(verb, qa.text))
        texts.setdefault(question, qa.text if is_unchanged else reworded)
        answers.setdefault(question, []).append(Answer(proposal.span))
    qas = tuple(QA(question, text, tuple(answers[question])) for question, text in texts.items())
    return Predicate(
        labels[0].index,
        verb,
        verbal[0].pos,
        qas=qas,
        is_negated=stance.is_negated,
        modality=stance.modality,
        is_event=_majority(label.is_event for label in verbal),
    )


def consolidate(work: Work, settled: Sequence[Sentence] = ()) -> tuple[list[Sentence], int]:
    """The merge of each item that several labelled, and the number that only one did.

    An item in `settled` keeps the label that it has there.
    """
    decided, *indexed = index_labels([settled, *work.values()])
    items: dict[Key, dict[str, Label]] = defaultdict(dict)
    for name, labels in zip(work, indexed, strict=True):
        for key, label in labels.items():
            items[key][name] = label
    shared = {key: labels for key, labels in items.items() if len(labels) > 1}
    if not shared:
        raise InputError("no word of any sentence is labelled by two annotators")

    sentences: dict[Key, Sentence] = {}
    for key, by_name in shared.items():
        first = next(iter(by_name.values())).sentence
        predicate = decided[key].predicate if key in decided else _credited_merge(by_name)
        place = key._replace(token=0)
        so_far = sentences.get(place) or Sentence(first.tokens, id=first.id)
        predicates = sorted((*so_far.predicates, predicate), key=lambda p: p.index)
        sentences[place] = replace(so_far, predicates=tuple(predicates))
    return list(sentences.values()), len(items) - len(shared)


def _credited_merge(by_name: dict[str, Label]) -> Predicate:
    labels = [label.predicate for label in by_name.values()]
    extra = {
        "source_worker_ids": SEPARATOR.join(by_name),
        "prefilled": any(label.is_flagged("prefilled") for label in labels),
    }
    return replace(merge(labels), extra=extra, annotator="automatic merge")


def _proposals(labels: Sequence[Predicate]) -> list[Proposal]:
    return [
        Proposal(answer.span, qa, annotator)
        for annotator, label in enumerate(labels)
        if label.is_verbal
        for qa in label.qas
        for answer in qa.answers
    ]


def _commonest_verb(labels: Iterable[Predicate]) -> str:
    return Counter(label.verb_form for label in labels).most_common(1)[0][0]


def _commonest_stance(labels: Sequence[Predicate]) -> Stance:
    """Nothing is settled for the whole label unless someone said it of the whole label."""
    stances = [Stance.of(label) for label in labels]
    says_negation = any(label.is_negated is not None for label in labels)
    says_modality = any(label.modality for label in labels)
    return Stance(
        _majority(stance.is_negated for stance in stances) if says_negation else None,
        _majority(stance.modality for stance in stances) if says_modality else None,
    )


def _majority(votes: Iterable[T | None]) -> T | None:
    counts = Counter(vote for vote in votes if vote is not None)
    return max(counts, key=counts.__getitem__, default=None)


def _rank(proposal: Proposal, proposals: Sequence[Proposal]) -> tuple[int, ...]:
    """Best first: by votes for the answer, for its role and for its words; then the shortest."""
    matching = [other for other in proposals if proposal.matches(other)]
    same_role = [other for other in matching if proposal.has_role_of(other)]
    same_span = [other for other in matching if proposal.span == other.span]
    votes = (len({p.annotator for p in group}) for group in (matching, same_role, same_span))
    return *(-count for count in votes), proposal.span.end - proposal.span.start


def _best_wording(proposal: Proposal, proposals: Sequence[Proposal], stance: Stance) -> Proposal:
    """Questions of one role that share an answer are one question, worded as most had it."""
    siblings = [other for other in proposals if other.qa is proposal.qa]
    wordings = [
        other
        for other in proposals
        if proposal.has_role_of(other) and any(map(other.matches, siblings))
    ]

    def support(wording: Proposal) -> tuple[int, ...]:
        ours = wording.qa.question
        groups = (
            [other for other in wordings if other.qa.question.is_negated == ours.is_negated],
            [other for other in wordings if other.qa.question.modality == ours.modality],
            [other for other in wordings if other.qa.question == ours],
        )
        return stance.admits(ours), *(len({p.annotator for p in group}) for group in groups)

    return max(wordings, key=support)
