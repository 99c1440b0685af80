"""For every run of words, the probability that it is an answer."""

import torch
from torch import Tensor, nn

from qanom_seq2seq.model.gelu import Gelu
from qanom_seq2seq.scheme import Span

_HIDDEN = 192
_WIDEST = 31
_FARTHEST = 16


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
