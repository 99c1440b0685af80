"""For every run of words, the probability that it is an answer."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from qanom_seq2seq.model.gelu import Gelu
from qanom_seq2seq.scheme import Span

_HIDDEN = 192
_WIDEST = 31
_FARTHEST = 16
_CACHED_VALUES = 2**18
"""So many stay in a CPU's cache from one step to the next."""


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
        # A span's hidden layer is a weighted sum of five lines of one table, for all rows at once.
        totals = functional.pad(insides, (0, 0, 1, 0)).cumsum(1)
        widths = self.width.weight.expand(len(words), -1, -1)
        table = torch.cat([starts + place[0], ends + place[1], totals, widths], 1).transpose(0, 1)
        table = table.flatten(1)
        width = (last - first).clamp(max=_WIDEST)
        lines = [
            first,
            length + last,
            2 * length + first,
            2 * length + last + 1,
            3 * length + 1 + width,
        ]
        mean = 1 / (last - first + 1)
        one = torch.ones_like(mean)
        bags = torch.stack(lines, 1), torch.stack([one, one, -mean, mean, one], 1)
        step = max(1, _CACHED_VALUES // table.shape[1]) if words.is_cpu else len(first)
        logits = []
        for own, weights in zip(*(part.split(step) for part in bags), strict=True):
            hidden = functional.embedding_bag(own, table, mode="sum", per_sample_weights=weights)
            logits.append(self.output(self.activation(hidden.view(-1, _HIDDEN))))
        return torch.cat(logits).view(-1, len(words)).T.float().contiguous()


def all_spans(length: int, device: torch.device | None = None) -> tuple[Tensor, Tensor]:
    """The first and last word of each span, ordered so a shorter sentence's spans come first."""
    last, first = torch.tril_indices(length, length, device=device)
    return first, last


def span_count(length: int) -> int:
    return length * (length + 1) // 2


def span_index(span: Span) -> int:
    """Where `all_spans` lists a span."""
    return span_count(span.end - 1) + span.start
