"""The sequence-to-sequence generator's task: each piece of the target, given those before it."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from torch import Tensor, nn
from torch.nn import functional

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats import linear
from qanom_seq2seq.model.batching import padded
from qanom_seq2seq.model.generators import AnyGenerator
from qanom_seq2seq.model.seq2seq import PADDING, Seq2Seq
from qanom_seq2seq.model.sequence import window_around
from qanom_seq2seq.parser.arguments import generate
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import QA, Answer, Predicate, Sentence, Span, is_grammatical
from qanom_seq2seq.training.data import DENSE_REPEATS, Data
from qanom_seq2seq.training.loop import start_accelerator

LATE_SHARE = 0.3
"""Of targets, in which one answer is moved to the end, to teach going back for a missed one."""
_TEACHER_BATCH_SIZE = 256


class Example(NamedTuple):
    source: list[int]
    target: list[int]
    skip: int | None
    """Where the target passes over the answer that it moved. That piece is not taught."""


class WritingTask(nn.Module):
    def __init__(self, model: Seq2Seq, teachers: Sequence[AnyGenerator]) -> None:
        super().__init__()
        if len(teachers) > 1:
            raise InputError("the seq2seq generator learns what one teacher writes; give only one")
        self.model, self.teachers = model, tuple(teachers)

    def stages(self, data: Data) -> tuple[list[Example], list[Example]]:
        """The examples of the main stage, and of the dense one."""
        plain = (
            replace(s, predicates=tuple(p for p in s.predicates if p.is_event))
            for passage in data.plain
            for s in passage
        )
        dense = self._examples(chain(*[data.dense] * DENSE_REPEATS, plain))
        sparse = taught(self.teachers[0], data) if self.teachers else data.train
        return self._examples(sparse) + dense, dense

    def _examples(self, sentences: Iterable[Sentence]) -> list[Example]:
        examples, rng = [], random.Random(0)
        for sentence in sentences:
            spelled: dict[Span, list[str]] = {}
            for predicate in (p for p in sentence.predicates if p.is_verbal):
                window = window_around(predicate.index, len(sentence.tokens))
                if window not in spelled:
                    spelled[window] = linear.spelled(sentence.tokens[slice(*window)])
                qas = sorted(_writable(predicate, window), key=lambda qa: qa.answers[0].span)
                shown = replace(predicate, index=predicate.index - window.start, qas=tuple(qas))
                examples.append(self._example(spelled[window], shown, rng))
        return examples

    def _example(self, words: list[str], predicate: Predicate, rng: random.Random) -> Example:
        sequence = self.model.vocabulary.sequence
        parts = [linear.target(words, replace(predicate, qas=(qa,))) for qa in predicate.qas]
        skip = None
        if len(parts) > 1 and rng.random() < LATE_SHARE:
            late = rng.randrange(len(parts) - 1)
            parts.append(parts.pop(late))
            skip = len(sequence(chain(*parts[:late]))) - 1
        return Example(sequence(linear.source(words, predicate)), sequence(chain(*parts)), skip)

    def length(self, example: Example) -> int:
        return len(example.source) + 2 * len(example.target)

    def collate(self, examples: list[Example]) -> tuple[Tensor, ...]:
        sources, targets, skips = zip(*examples, strict=True)
        labels = [
            [PADDING if place == skip else piece for place, piece in enumerate(target)]
            for target, skip in zip(targets, skips, strict=True)
        ]
        return tuple(padded(rows, PADDING) for rows in (sources, targets, labels))

    def forward(self, batch: tuple[Tensor, ...]) -> Tensor:
        sources, targets, labels = batch
        logits = self.model(sources, targets).flatten(0, 1).float()
        return functional.cross_entropy(logits, labels.flatten(), reduction="sum") / len(targets)


def taught(teacher: AnyGenerator, data: Data) -> list[Sentence]:
    """The sparse and the unlabelled sentences, with a teacher's answers after their own."""
    sentences = [*data.train, *data.unlabelled]
    with start_accelerator().autocast():
        parsed = generate(teacher, sentences, Options(batch_size=_TEACHER_BATCH_SIZE))

    def completed(own: Predicate, other: Predicate) -> Predicate:
        return replace(own, qas=own.qas + other.qas)

    return [
        replace(own, predicates=tuple(map(completed, own.predicates, other.predicates)))
        for own, other in zip(sentences, parsed, strict=True)
    ]


def _writable(predicate: Predicate, window: Span) -> Iterator[QA]:
    """What decoding could write, counted in the window: of two answers that overlap, the first."""
    free = set(range(*window))
    for qa in predicate.qas:
        for answer in qa.answers if is_grammatical(qa.question) else ():
            if not answer.sentences_back and free.issuperset(range(*answer.span)):
                free.difference_update(range(*answer.span))
                span = Span(answer.span.start - window.start, answer.span.end - window.start)
                yield QA(qa.question, qa.text, (Answer(span),))
