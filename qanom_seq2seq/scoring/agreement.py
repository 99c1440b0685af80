"""How far annotators agree with each other, and how each differs from a reference."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from statistics import fmean
from typing import Any, NamedTuple

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import one_spelling
from qanom_seq2seq.scheme import Predicate, Question, Sentence
from qanom_seq2seq.scoring.alignment import on_tokens_of
from qanom_seq2seq.scoring.counts import Tally
from qanom_seq2seq.scoring.protocols import Judgement, Protocol, ScoredAnswer
from qanom_seq2seq.scoring.stream import characters

Work = Mapping[str, Sequence[Sentence]]
"""What each annotator labelled, by name."""
Measures = dict[str, float | None]
"""Under the keys of `qanom evaluate`. A measure is None if there was nothing to measure."""

PROTOCOL = Protocol()


class Label(NamedTuple):
    sentence: Sentence
    predicate: Predicate


class Key(NamedTuple):
    id: str
    tokens: tuple[str, ...]
    token: int


Labels = dict[Key, Label]


def index_labels(sources: Sequence[Sequence[Sentence]]) -> list[Labels]:
    """Each source's labels, under keys that are equal for the same word of the same sentence.

    Sentences are known by their characters, as in `qanom evaluate`, and by their ids too where a
    source repeats them. Labels move to the tokens of the first source that has their sentence.
    """
    repeated = set()
    for sentences in sources:
        counts = Counter(text for _, text in {(s.id, characters(s)) for s in sentences})
        repeated |= {text for text, count in counts.items() if count > 1}
    firsts: dict[tuple[str, str], Sentence] = {}

    def labels(sentence: Sentence) -> Iterator[tuple[Key, Label]]:
        text = characters(sentence)
        id = sentence.id if text in repeated else ""
        first = firsts.setdefault((id, text), sentence)
        if first.tokens != sentence.tokens:
            moved = tuple(on_tokens_of(first, sentence).values())
            sentence = Sentence(first.tokens, moved, sentence.id)
        return ((Key(id, first.tokens, p.index), Label(sentence, p)) for p in sentence.predicates)

    return [dict(chain.from_iterable(map(labels, sentences))) for sentences in sources]


def unpaired(work: Work) -> dict[str, int]:
    """How many of each annotator's items nobody else labelled."""
    labels = dict(zip(work, index_labels(list(work.values())), strict=True))
    counts = Counter(chain.from_iterable(labels.values()))
    return {name: sum(counts[key] == 1 for key in theirs) for name, theirs in labels.items()}


def unreviewed(work: Work, reference: Sequence[Sentence]) -> dict[str, int]:
    """How many of each annotator's items the reference lacks."""
    gold, *labels = index_labels([reference, *work.values()])
    return {name: len(theirs.keys() - gold) for name, theirs in zip(work, labels, strict=True)}


def split_by_worker(name: str, sentences: Sequence[Sentence]) -> Work:
    """One annotator's work, or each worker's if some word is labelled more than once."""
    words = [(s.id, s.tokens, p.index) for s in sentences for p in s.predicates]
    if len(set(words)) == len(words):
        return {name: sentences}
    work = defaultdict(list)
    for sentence in sentences:
        for predicate in sentence.predicates:
            worker = one_spelling(predicate.annotator)
            if not worker:
                raise InputError(f"{name} labels a word twice, and has no worker_id to say by whom")
            work[worker].append(Sentence(sentence.tokens, (predicate,), sentence.id))
    return work


@dataclass(frozen=True)
class AnnotatorPair:
    names: tuple[str, str]
    items: int
    measures: Measures

    def as_dict(self) -> dict[str, Any]:
        return {"names": self.names, "items": self.items, **self.measures}


def pairs(work: Work) -> list[AnnotatorPair]:
    """The agreement of each two annotators on the items that both labelled, if there are any.

    Neither is the reference, so each measure is the mean of the two directions.
    """
    labels = dict(zip(work, index_labels(list(work.values())), strict=True))
    found = []
    for first, second in combinations(work, 2):
        forth = [judgement for _, judgement in _judge(labels[first], labels[second])]
        back = [judgement for _, judgement in _judge(labels[second], labels[first])]
        if forth:
            found.append(
                AnnotatorPair((first, second), len(forth), mean([_measure(forth), _measure(back)]))
            )
    return found


def mean(measures: Sequence[Measures]) -> Measures:
    """Each measure's mean over those who have it."""
    known = {key: [v for m in measures if (v := m[key]) is not None] for key in Tally().as_dict()}
    return {key: fmean(values) if values else None for key, values in known.items()}


class Feedback(NamedTuple):
    """How one label differs from the reference, in words for its annotator."""

    label: Label
    differences: list[str]

    def as_dict(self) -> dict[str, Any]:
        sentence, predicate = self.label
        place = {"id": sentence.id, "tokens": sentence.tokens, "predicate_idx": predicate.index}
        return {**place, "differences": self.differences}


@dataclass(frozen=True)
class Review:
    name: str
    items: int
    measures: Measures
    feedback: list[Feedback]

    def as_dict(self) -> dict[str, Any]:
        return {"name": self.name, "items": self.items, **self.measures}


def reviews(work: Work, reference: Sequence[Sentence]) -> list[Review]:
    """Each annotator against gold or consolidated labels, on the items that both have."""
    gold, *labels = index_labels([reference, *work.values()])
    found = []
    for name, theirs in zip(work, labels, strict=True):
        if judged := _judge(theirs, gold):
            feedback = [
                Feedback(label, differences)
                for label, judgement in judged
                if (differences := list(_differences(label.sentence.tokens, judgement)))
            ]
            measures = _measure([judgement for _, judgement in judged])
            found.append(Review(name, len(judged), measures, feedback))
    return found


def _judge(ours: Labels, gold: Labels) -> list[tuple[Label, Judgement]]:
    return [
        (label, PROTOCOL.judge(label.predicate, gold[key].predicate))
        for key, label in ours.items()
        if key in gold
    ]


def _measure(judgements: Sequence[Judgement]) -> Measures:
    """Two people who both found no answers do not disagree, so that is None rather than 0."""
    tally = Tally.total(judgement.tally for judgement in judgements)
    empty = tuple(f"{name}_" for name, c in tally._asdict().items() if not c.tp + c.fp + c.fn)
    return {
        key: None if key.startswith(empty) and key != "detection_accuracy" else value
        for key, value in tally.as_dict().items()
    }


def _how_questions_differ(given: Question, wanted: Question) -> str | None:
    if given.role != wanted.role:
        return "role"
    if given.is_negated != wanted.is_negated:
        return "negation"
    return "modality" if given.modality != wanted.modality else None


def _differences(tokens: Sequence[str], judgement: Judgement) -> Iterator[str]:
    def words(argument: ScoredAnswer) -> str:
        return f"“{' '.join(tokens[argument.span.start : argument.span.end])}”"

    ours, gold = judgement.system, judgement.gold
    assert ours and gold
    if ours.is_verbal != gold.is_verbal:
        yield "Should be verbal" if gold.is_verbal else "Should not be verbal"
    elif gold.is_verbal and ours.verb_form != gold.verb_form:
        yield f"The verb should be “{gold.verb_form}”, not “{ours.verb_form}”"
    if {ours.is_negated, gold.is_negated} == {True, False}:
        yield "Should be negated" if gold.is_negated else "Should not be negated"
    if ours.modality and gold.modality and ours.modality != gold.modality:
        yield f"The modality should be “{gold.modality}”, not “{ours.modality}”"
    if {ours.is_event, gold.is_event} == {True, False}:
        yield "Should be an event" if gold.is_event else "Should be a person or thing"
    for given, wanted in judgement.links:
        if given and wanted:
            if aspect := _how_questions_differ(given.qa.question, wanted.qa.question):
                questions = f"“{wanted.qa.text}”, not “{given.qa.text}”"
                yield f"Other {aspect}: {words(given)} answers {questions}"
            if given.span != wanted.span:
                yield f"Other words: {wanted.qa.text} {words(wanted)}, not {words(given)}"
        elif wanted:
            yield f"Missed: {wanted.qa.text} {words(wanted)}"
        elif given:
            yield f"Not in the reference: {given.qa.text} {words(given)}"
