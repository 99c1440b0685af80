"""The probe: a BiLSTM that labels a given predicate's arguments from frozen features."""

import random
from collections.abc import Iterable, Sequence
from math import ceil
from typing import NamedTuple

import torch
from torch import Tensor, nn

from qanom_seq2seq.model.batching import map_batches, padded
from qanom_seq2seq.scheme import Span
from qanom_seq2seq.studies.frames import ExpertFrame, Labelled, RoleFiller
from qanom_seq2seq.training.loop import Schedule, fit

OUTSIDE = "O"
_HIDDEN = 128
_MARKER = 32
_FARTHEST = 8
_DROPOUT = 0.2
_BATCH_SIZE = 64
_LEARNING_RATE = 5e-3
_IGNORED = -100


class Instance(NamedTuple):
    words: range
    """The rows of its sentence in the table of features."""
    frame: ExpertFrame


class ProbeBatch(NamedTuple):
    words: Tensor
    """[rows, words], into the table of features."""
    predicates: Tensor
    """[rows, 1]"""
    tags: Tensor
    """[rows, words]"""
    lengths: Tensor
    """[rows, 1]"""


class Labeller(nn.Module):
    """`features` is [words, size]: every word of the corpus, so that a batch is only indices."""

    features: Tensor

    def __init__(self, features: Tensor, tags: Iterable[str]) -> None:
        super().__init__()
        self.register_buffer("features", features, persistent=False)
        self.tags = {tag: number for number, tag in enumerate(sorted({OUTSIDE, *tags}))}
        self.project = nn.Sequential(
            nn.Linear(features.shape[1], _HIDDEN), nn.LayerNorm(_HIDDEN), nn.Dropout(_DROPOUT)
        )
        self.distance = nn.Embedding(2 * _FARTHEST + 1, _MARKER)
        self.rightward = nn.LSTM(2 * _HIDDEN + _MARKER, _HIDDEN, batch_first=True)
        self.leftward = nn.LSTM(2 * _HIDDEN + _MARKER, _HIDDEN, batch_first=True)
        self.output = nn.Linear(2 * _HIDDEN, len(self.tags))

    def collate(self, instances: Sequence[Instance]) -> ProbeBatch:
        tags = (bio_tags(frame.arguments, len(words)) for words, frame in instances)
        return ProbeBatch(
            padded([instance.words for instance in instances], 0),
            torch.tensor([[instance.frame.index] for instance in instances]),
            padded([[self.tags.get(tag, _IGNORED) for tag in row] for row in tags], _IGNORED),
            torch.tensor([[len(instance.words)] for instance in instances]),
        )

    def logits(self, batch: ProbeBatch) -> Tensor:
        """[rows, words, tags], always in full precision."""
        device = self.features.device
        words, predicates, _, lengths = (part.to(device) for part in batch)
        rows = torch.arange(len(words), device=device)[:, None]
        positions = torch.arange(words.shape[1], device=device)
        distances = (positions - predicates).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        # Reverses each sentence and leaves its padding at the end, where it affects nothing.
        mirror = (lengths - 1 - positions) % len(positions)
        with torch.autocast(device.type, enabled=False):
            vectors = self.project(self.features[words])
            with_predicate = vectors * vectors[rows, predicates]
            inputs = torch.cat([vectors, with_predicate, self.distance(distances)], -1)
            leftward = self.leftward(inputs[rows, mirror])[0][rows, mirror]
            return self.output(torch.cat([self.rightward(inputs)[0], leftward], -1))

    def forward(self, batch: ProbeBatch) -> Tensor:
        logits = self.logits(batch).flatten(0, 1)
        return nn.functional.cross_entropy(logits, batch.tags.flatten(), ignore_index=_IGNORED)

    @torch.no_grad()
    def label(self, instances: list[Instance]) -> list[list[RoleFiller]]:
        names = list(self.tags)
        best = self.logits(self.collate(instances)).argmax(-1).tolist()
        return [
            bio_arguments([names[tag] for tag in row[: len(instance.words)]])
            for row, instance in zip(best, instances, strict=True)
        ]


def instances_of(sentences: Iterable[Labelled], first_row: int = 0) -> list[Instance]:
    """Every frame, for a table that holds these sentences' words in order from `first_row`."""
    instances = []
    for sentence in sentences:
        words = range(first_row, first_row + len(sentence.tokens))
        instances += [Instance(words, frame) for frame in sentence.frames]
        first_row = words.stop
    return instances


def probe(
    features: Tensor,
    train: Sequence[Instance],
    test: Sequence[Instance],
    *,
    portion: float,
    steps: int,
    seed: int,
) -> float:
    """Train on a portion of the predicates, which the seed picks, and give F1 on labelled spans."""
    train = random.Random(seed).sample(train, ceil(portion * len(train)))
    torch.manual_seed(seed)
    tags = (tag for words, frame in train for tag in bio_tags(frame.arguments, len(words)))
    labeller = Labeller(features, tags)
    # A small set is repeated into one epoch, so every probe takes as many steps, of full batches.
    repeated = train * ceil(steps * _BATCH_SIZE / len(train))
    schedule = Schedule(1, _BATCH_SIZE, _LEARNING_RATE, seed, max_steps=steps)
    fit(labeller, repeated, labeller.collate, schedule, length=_length, name="probe")
    found = map_batches(labeller.label, test, _length, _BATCH_SIZE)
    return labelled_f1(found, [instance.frame.arguments for instance in test])


def _length(instance: Instance) -> int:
    return len(instance.words)


def labelled_f1(
    found: Sequence[Sequence[RoleFiller]], gold: Sequence[Sequence[RoleFiller]]
) -> float:
    right = sum(len({*ours} & {*theirs}) for ours, theirs in zip(found, gold, strict=True))
    return 2 * right / max(1, sum(map(len, found)) + sum(map(len, gold)))


def bio_tags(arguments: Iterable[RoleFiller], length: int) -> list[str]:
    """Where arguments overlap, the later one wins."""
    tags = [OUTSIDE] * length
    for (start, end), label in arguments:
        tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return tags


def bio_arguments(tags: Sequence[str]) -> list[RoleFiller]:
    """An I- tag that continues nothing begins an argument."""
    arguments: list[RoleFiller] = []
    for i, tag in enumerate(tags):
        if tag != OUTSIDE:
            continues = tag.startswith("I-") and i > 0 and tags[i - 1][2:] == tag[2:]
            start = arguments.pop().span.start if continues else i
            arguments.append(RoleFiller(Span(start, i + 1), tag[2:]))
    return arguments
