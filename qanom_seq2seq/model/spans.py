"""Answers: a probability for every run of words, and the choice of a few that do not overlap."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from qanom_seq2seq.model.gelu import Gelu
from qanom_seq2seq.scheme import Span

MATCHING_IOU = 0.3
"""Spans that overlap this much count as the same answer, as they do for the scorer."""

_HIDDEN = 192
_WIDEST = 31
_FARTHEST = 16
_NEGLIGIBLE = 0.002
_MOST_CANDIDATES = 256


class SpanScorer(nn.Module):
    """Scores a span by its first word, its last, their mean, its width and where it lies."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, 3 * _HIDDEN)
        self.width = nn.Embedding(_WIDEST + 1, _HIDDEN)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, 2 * _HIDDEN)
        self.activation = Gelu()
        self.output = nn.Linear(_HIDDEN, 1)
        nn.init.zeros_(self.width.weight)
        nn.init.zeros_(self.distance.weight)
        nn.init.constant_(self.output.bias, -5.0)

    def forward(self, words: Tensor, predicates: Tensor) -> Tensor:
        """Logits, [rows, spans], for the spans that `all_spans` lists."""
        length = words.shape[1]
        first, last = all_spans(length, words.device)
        distance = torch.arange(length, device=words.device) - predicates[:, None]
        place = self.distance(distance.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST).chunk(2, -1)
        starts, ends, insides = self.project(words).float().chunk(3, -1)
        # One product gathers each span's first word, its last word and the mean of its words.
        positions = torch.arange(length, device=words.device)
        inside = (first[:, None] <= positions) & (positions <= last[:, None])
        weights = [positions == first[:, None], positions == last[:, None]]
        gather = torch.cat([*weights, inside / inside.sum(-1, keepdim=True)], -1)
        features = torch.cat([starts + place[0], ends + place[1], insides], 1)
        hidden = gather @ features + self.width((last - first).clamp(max=_WIDEST))
        return self.output(self.activation(hidden)).squeeze(-1).float()


def all_spans(length: int, device: torch.device | None = None) -> tuple[Tensor, Tensor]:
    """The first and last word of each span, ordered so a shorter sentence's spans come first."""
    last, first = torch.tril_indices(length, length, device=device)
    return first, last


def span_count(length: int) -> int:
    return length * (length + 1) // 2


def span_index(span: Span) -> int:
    """Where `all_spans` lists a span."""
    return span_count(span.end - 1) + span.start


def choose_spans(probabilities: NDArray[np.float32], least_mass: float) -> list[tuple[Span, float]]:
    """Spans that do not overlap, each with its mass: how many gold answers it can expect to match.

    Annotators differ on where an answer ends, so its probability is spread over similar spans. The
    chosen span takes the mass of those that match it. Weighing that mass by the span's own
    probability prefers a natural phrase to one that only hedges between several.
    """
    likely = np.flatnonzero(probabilities > _NEGLIGIBLE)
    likely = likely[np.argsort(-probabilities[likely], kind="stable")[:_MOST_CANDIDATES]]
    own = probabilities[likely]
    end = ((np.sqrt(8 * likely + 1) + 1) // 2).astype(int)
    start = likely - end * (end - 1) // 2
    shared = np.minimum.outer(end, end) - np.maximum.outer(start, start)
    matches = shared / (np.maximum.outer(end, end) - np.minimum.outer(start, start)) >= MATCHING_IOU

    chosen: list[tuple[Span, float]] = []
    unclaimed, free = own.copy(), np.ones(len(likely), dtype=bool)
    while True:
        mass = matches @ unclaimed
        free &= mass >= least_mass
        if not free.any():
            return sorted(chosen)
        best = np.argmax(np.where(free, mass.clip(max=1) * np.sqrt(own), -1))
        chosen.append((Span(int(start[best]), int(end[best])), float(mass[best])))
        unclaimed[matches[best]] = 0
        free &= shared[best] <= 0
