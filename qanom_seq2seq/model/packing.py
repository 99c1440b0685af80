"""How a batch's rows lie in memory while a transformer runs, and attention within them."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from qanom_seq2seq.model.products import MOST_ROWS


class PaddedRows:
    """States are [rows, positions, size]. A GPU gains more from few kernels than from less work."""

    def __init__(self, mask: Tensor, heads: int) -> None:
        self.mask, self.heads = mask, heads

    def pack(self, states: Tensor) -> Tensor:
        """From [rows, positions, ...] to this layout."""
        return states

    def unpack(self, states: Tensor) -> Tensor:
        return states

    def attend(
        self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None, **options: Any
    ) -> Tensor:
        """Each position attends to its own row. `bias` is [1, heads, positions, positions]."""
        mask = self.mask[:, None, None, :]
        mask = mask if bias is None else bias.masked_fill(~mask, -torch.inf)
        return attention(*map(self.by_head, (queries, keys, values)), mask, **options)

    def memory(self, states: Tensor) -> Any:
        """Keys or values, ready for `consult`."""
        return self.by_head(states)

    def consult(
        self, queries: Tensor, owners: Tensor, keys: Any, values: Any, **options: Any
    ) -> Tensor:
        """Each of [questions, positions, size] attends to the row that `owners` names."""
        mask = self.mask[owners, None, None, :]
        return attention(self.by_head(queries), keys[owners], values[owners], mask, **options)

    def by_head(self, states: Tensor) -> Tensor:
        """[rows, positions, size] to [rows, heads, positions, head size]."""
        return states.view(*states.shape[:2], self.heads, -1).transpose(1, 2)


class PackedRows(PaddedRows):
    """States are [positions of all rows, size], with no padding.

    No work is wasted, and a row's sums are made in the same order in every batch. That matters in
    int8, where a difference in the last bit can tip a rounding, and grow from layer to layer.
    """

    def __init__(self, mask: Tensor, heads: int) -> None:
        super().__init__(mask, heads)
        self._lengths = mask.sum(1).tolist()
        self._runs = [(len(list(run)), length) for length, run in groupby(self._lengths)]

    def pack(self, states: Tensor) -> Tensor:
        return states[self.mask]

    def unpack(self, states: Tensor) -> Tensor:
        return states.new_zeros(*self.mask.shape, states.shape[-1]).index_put_((self.mask,), states)

    def attend(
        self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None, **options: Any
    ) -> Tensor:
        sizes = [rows * length for rows, length in self._runs]
        parts = zip(*(states.split(sizes) for states in (queries, keys, values)), strict=True)
        mixed = []
        for (rows, length), part in zip(self._runs, parts, strict=True):
            inputs = (self.by_head(states.view(rows, length, -1)) for states in part)
            own = None if bias is None else bias[..., :length, :length]
            mixed.append(attention(*inputs, own, **options).flatten(0, 1))
        return torch.cat(mixed)

    def memory(self, states: Tensor) -> Any:
        return self.by_head(states[None]).split(self._lengths, 2)

    def consult(
        self, queries: Tensor, owners: Tensor, keys: Any, values: Any, **options: Any
    ) -> Tensor:
        """A row's questions go as one sequence, so its keys and values are never copied."""
        rows, counts = owners.unique_consecutive(return_counts=True)
        sequence = self.by_head(queries.flatten(0, 1)[None])
        parts = zip(rows.tolist(), sequence.split((counts * queries.shape[1]).tolist(), 2))  # noqa: B905
        mixed = [attention(part, keys[row], values[row], None, **options) for row, part in parts]
        return torch.cat(mixed, 1).view(queries.shape)


def rows_of(mask: Tensor, heads: int) -> PaddedRows:
    """`mask` is [rows, positions], and false for the padding at a row's end."""
    return (PackedRows if mask.device.type == "cpu" else PaddedRows)(mask, heads)


def in_groups(encode: Callable[[Tensor, Tensor], Tensor], pieces: Tensor, mask: Tensor) -> Tensor:
    """On a CPU, a few rows at a time go through all the layers, and so stay in its cache."""
    if not mask.is_cpu:
        return encode(pieces, mask)
    sizes, positions = [0], 0
    for length in mask.sum(1).tolist():
        if sizes[-1] and positions + length > MOST_ROWS:
            sizes, positions = [*sizes, 0], 0
        sizes[-1] += 1
        positions += length
    return torch.cat(list(map(encode, pieces.split(sizes), mask.split(sizes))))


def attention(*inputs: Any, **options: Any) -> Tensor:
    """Queries, keys and values by head, and a bias or None, to [rows, positions, size]."""
    if inputs[0].is_cpu and torch.is_autocast_enabled("cpu"):  # Its bf16 gradient is slow.
        with torch.autocast("cpu", enabled=False):
            return attention(*(None if x is None else x.float() for x in inputs), **options)
    return functional.scaled_dot_product_attention(*inputs, **options).transpose(1, 2).flatten(2)
