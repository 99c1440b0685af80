"""From records of text to a project's items, by way of the model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from qanom_seq2seq.errors import InputError, InputTypeError
from qanom_seq2seq.formats.inputs import Record
from qanom_seq2seq.parser.request import Options, prepare
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.text.inflection import verb_lemma
from qanom_seq2seq.text.lexicon import verb_for_noun
from qanom_seq2seq.web.annotation import items
from qanom_seq2seq.web.annotation.items import Plan
from qanom_seq2seq.web.annotation.project import Project

if TYPE_CHECKING:
    from qanom_seq2seq.parser.parser import Parser

MAX_TOKENS = 1000
_BATCH = 256
"""Sentences a transaction. People can go on saving while the model reads the next ones."""
_CANDIDATES = Options(return_all_candidates=True)


@dataclass
class Report:
    """What became of the input. `failed` counts records, and the two before it sentences."""

    items: int = 0
    sentences: int = 0
    repeated: int = 0
    without_candidates: int = 0
    failed: int = 0


def add_records(
    project: Project,
    records: Iterable[Record],
    plan: Plan,
    parser: "Callable[[], Parser]",
    on_error: Callable[[str], None],
) -> Report:
    """Add the sentences that the project lacks. After an interruption, run it again to go on.

    A record that marks or asks for particular words gives exactly those, without their labels.
    `parser` is called whenever the model is needed.
    """
    report = Report()

    def sentences() -> Iterator[tuple[Sentence, bool]]:
        for record in records:
            try:
                yield from _sentences(record)
            except InputError as error:
                report.failed += 1
                on_error(str(error))

    stream = sentences()
    while batch := list(islice(stream, _BATCH)):
        with project.reading() as db:
            new = [(s, is_given) for s, is_given in batch if not items.is_present(db, s)]
        found = _with_candidates(new, plan, parser)
        added = items.add_items(project, found, plan)
        empty = sum(not sentence.predicates for sentence in found)
        report.items += sum(len(sentence.predicates) for sentence in added)
        report.sentences += len(added)
        report.without_candidates += empty
        report.repeated += len(batch) - len(added) - empty
    return report


def refresh(project: Project, plan: Plan, parser: "Callable[[], Parser]") -> int:
    """Pre-fill or reorder the training items that nobody has seen. Returns how many there were."""
    return sum(
        items.update_items(
            project, _with_candidates([(s, True) for s in batch], plan, parser), plan
        )
        for batch in items.untouched_sentences(project, _BATCH)
    )


def _sentences(record: Record) -> list[tuple[Sentence, bool]]:
    """A record's sentences, each with whether it has its candidates already."""
    if record.error:
        raise InputError(record.error)
    given = record.requested
    if record.marked:
        given = [
            {"predicate_idx": marked.index, "verb_form": marked.verb_form, "pos": marked.pos}
            for marked in record.marked
        ]
    try:
        item = {"tokens": record.tokens, "predicates": given}
        request = prepare(record.text if record.tokens is None else item)
    except (InputError, InputTypeError) as error:
        raise InputError(f"{record.place}: {error}") from error
    sentences = request.document.sentences
    if any(len(sentence.tokens) > MAX_TOKENS for sentence in sentences):
        raise InputError(f"{record.place}: a sentence has over {MAX_TOKENS:,} tokens; split it")
    return [
        (
            Sentence(
                sentence.tokens,
                tuple(p for _, p in sorted({p.index: p for p in sentence.predicates}.items())),
                f"{record.id}:{number}" if len(sentences) > 1 else str(record.id),
            ),
            not request.detect,
        )
        for number, sentence in enumerate(sentences)
    ]


def _with_candidates(
    batch: Sequence[tuple[Sentence, bool]], plan: Plan, parser: "Callable[[], Parser]"
) -> list[Sentence]:
    """The sentences with their candidates and, if the plan needs them, the model's labels."""
    needs_labels = plan.prefill or plan.uncertain_first
    unread = [sentence for sentence, is_given in batch if needs_labels or not is_given]
    detected = iter(parser().detect(unread, _CANDIDATES) if unread else ())
    sentences = []
    for sentence, is_given in batch:
        if not is_given:
            sentence = next(detected)
        elif needs_labels:
            sentence = _with_verdicts(sentence, next(detected))
        sentences.append(sentence)
    if needs_labels and sentences:
        return parser().generate(sentences)
    return [replace(s, predicates=tuple(_with_verb(p, s) for p in s.predicates)) for s in sentences]


def _with_verb(candidate: Predicate, sentence: Sentence) -> Predicate:
    """Where neither the record nor the model gave a verb, the lexicon's first."""
    word = sentence.tokens[candidate.index]
    listed = verb_for_noun(word) if candidate.pos == "noun" else None
    return replace(candidate, verb_form=candidate.verb_form or listed or verb_lemma(word))


def _with_verdicts(given: Sentence, detected: Sentence) -> Sentence:
    """The given candidates, each as verbal as the detector finds it."""
    verdicts = {predicate.index: predicate for predicate in detected.predicates}
    predicates = (
        replace(p, is_verbal=verdict.is_verbal, score=verdict.score)
        if (verdict := verdicts.get(p.index))
        else replace(p, is_verbal=p.pos == "verb")
        for p in given.predicates
    )
    return replace(given, predicates=tuple(predicates))
