"""The sequence-to-sequence generator's task: each piece of the target, given those before it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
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

_TEACHER_BATCH_SIZE = 256


class SourceAndTarget(NamedTuple):
    source: list[int]
    target: list[int]


class WritingTask(nn.Module):
    def __init__(self, model: Seq2Seq, teachers: Sequence[AnyGenerator]) -> None:
        super().__init__()
        if len(teachers) > 1:
            raise InputError("the seq2seq generator learns what one teacher writes; give only one")
        self.model, self.teachers = model, tuple(teachers)

    def stages(self, data: Data) -> tuple[list[SourceAndTarget], list[SourceAndTarget]]:
        """The examples of the main stage, and of the dense one."""
        plain = (
            replace(s, predicates=tuple(p for p in s.predicates if p.is_event))
            for passage in data.plain
            for s in passage
        )
        dense = self._pairs(data.dense) * DENSE_REPEATS + self._pairs(plain)
        sparse = taught(self.teachers[0], data) if self.teachers else data.train
        return self._pairs(sparse) + dense, dense

    def _pairs(self, sentences: Iterable[Sentence]) -> list[SourceAndTarget]:
        sequence, pairs = self.model.vocabulary.sequence, []
        for sentence in sentences:
            spelled: dict[Span, list[str]] = {}
            for predicate in (p for p in sentence.predicates if p.is_verbal):
                window = window_around(predicate.index, len(sentence.tokens))
                if window not in spelled:
                    spelled[window] = linear.spelled(sentence.tokens[slice(*window)])
                qas = tuple(_writable(predicate, window))
                shown = (
                    spelled[window],
                    replace(predicate, index=predicate.index - window.start, qas=qas),
                )
                pairs.append(
                    SourceAndTarget(
                        sequence(linear.source(*shown)), sequence(linear.target(*shown))
                    )
                )
        return pairs

    def length(self, example: SourceAndTarget) -> int:
        return len(example.source) + 2 * len(example.target)

    def collate(self, examples: list[SourceAndTarget]) -> tuple[Tensor, ...]:
        return tuple(padded(rows, PADDING) for rows in zip(*examples, strict=True))

    def forward(self, batch: tuple[Tensor, Tensor]) -> Tensor:
        sources, targets = batch
        logits = self.model(sources, targets).flatten(0, 1).float()
        return functional.cross_entropy(logits, targets.flatten(), reduction="sum") / len(targets)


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
