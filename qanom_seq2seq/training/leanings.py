"""Weights that take up how each annotator differs, so that a model learns what they share.

QANom's two busiest annotators called 21% and 51% of their candidates verbal, and PropBank's draw
their spans by other rules than the crowd. These weights are not kept.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn


class Leanings(nn.Module):
    def __init__(self, annotators: Iterable[str], size: int, outputs: int = 1) -> None:
        super().__init__()
        self.numbers = {name: number for number, name in enumerate(sorted({"", *annotators}))}
        self.weight = nn.Parameter(torch.zeros(len(self.numbers) - 1, outputs, size))

    def forward(self, states: Tensor, annotators: Tensor, centred: bool = False) -> Tensor:
        """[rows, words, outputs], given the number of each word's annotator. Number 0 has none.

        The model itself learns the mean annotator if `centred`, and otherwise number 0.
        """
        weight = self.weight - self.weight.mean(0) if centred else self.weight
        every = torch.einsum("rws,aos->rwao", states, weight).float()
        own = annotators[..., None] == torch.arange(1, len(self.numbers), device=states.device)
        return (every * own[..., None]).sum(-2)
