"""Layers for inference on a CPU, through the oneDNN kernels that come with torch."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn

# oneDNN compiles and keeps a kernel for each shape, so the number of rows takes few values.
MOST_ROWS = 512
_ROW_STEP = 16
_LARGE_TABLE = 4096
_LARGEST = 127
_ZERO = 128
_ROUNDER = 2.0**23 + _ZERO
"""Added to a float32, it leaves the nearest whole number, plus `_ZERO`, in the lowest byte."""


def processor() -> Mapping[str, Any]:
    """Its features count only where torch has oneDNN to use them."""
    return torch.cpu.get_capabilities() if torch.backends.mkldnn.is_available() else {}


def largest_weight(features: Mapping[str, Any]) -> int:
    """Without these units, two products are summed in 16 bits, which 8-bit weights overflow."""
    has_wide_sums = any(features.get(unit) for unit in ("avx512_vnni", "avx_vnni", "amx_int8"))
    return _LARGEST if has_wide_sums else _LARGEST // 2


class Int8Linear(nn.Module):
    """Weights have a scale for each output, and inputs one for each row.

    The sums are whole numbers, so a row's result is the same, to the bit, in any batch.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.in_features, self.out_features = linear.in_features, linear.out_features
        # A few inputs are far larger than the rest, and have small weights to match. Meeting
        # halfway, as SmoothQuant does (Xiao et al., 2023), leaves more levels for the others.
        weight = linear.weight.detach()
        self._balance = weight.square().sum(0).pow(0.25).clamp(min=1e-6)
        weight = weight / self._balance
        self._steps = _steps(weight, largest_weight(processor())).flatten()
        levels = weight.div_(self._steps[:, None]).round_().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(levels, None)
        self._rounder = torch.full_like(self._balance, _ROUNDER)
        self._zeros = torch.zeros(self.out_features, dtype=torch.long)
        self._bias = None if linear.bias is None else linear.bias.detach().clone()

    def forward(self, inputs: Tensor) -> Tensor:
        return _in_blocks(self._multiply, inputs)

    def _multiply(self, rows: Tensor) -> Tensor:
        count, rows = rows.shape[0], rows * self._balance
        steps = _steps(rows)
        torch.addcmul(self._rounder, rows, steps.reciprocal(), out=rows)
        levels = torch.empty(count + -count % _ROW_STEP, self.in_features, dtype=torch.int8)
        levels[:count] = rows.view(torch.int32)
        sums = torch.ops.onednn.qlinear_pointwise.default(
            *(levels.view(torch.uint8), 1.0, _ZERO),
            *(self._packed, self._steps, self._zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )[:count]
        if self._bias is None:
            return sums.mul_(steps)
        return torch.addcmul(self._bias, sums, steps, out=sums)


def _in_blocks(multiply: Callable[[Tensor], Tensor], inputs: Tensor) -> Tensor:
    rows = inputs.detach().flatten(0, -2)
    if rows.shape[0] <= MOST_ROWS:
        outputs = multiply(rows)
    else:
        outputs = torch.cat([multiply(block) for block in rows.split(MOST_ROWS)])
    return outputs.unflatten(0, inputs.shape[:-1])


def _steps(rows: Tensor, levels: int = _LARGEST) -> Tensor:
    """[rows, 1]: what one level of int8 stands for."""
    largest = torch.maximum(rows.amax(1, keepdim=True), rows.amin(1, keepdim=True).neg_())
    return largest.div_(levels).clamp_(min=1e-30)


class Float32Linear(nn.Module):
    """For processors on which torch's own choice, MKL, leaves most of the vector units idle."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.in_features, self.out_features = linear.in_features, linear.out_features
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), MOST_ROWS)
        self._bias = None if linear.bias is None else linear.bias.detach().clone()

    def forward(self, inputs: Tensor) -> Tensor:
        return _in_blocks(self._multiply, inputs)

    def _multiply(self, rows: Tensor) -> Tensor:
        count = len(rows)
        if count > _ROW_STEP and count % _ROW_STEP:
            rows = nn.functional.pad(rows, (0, 0, 0, -count % _ROW_STEP))
        multiply = torch.ops.mkldnn._linear_pointwise.default
        return multiply(rows, self._packed, self._bias, "none", [], "")[:count]


class HalfEmbedding(nn.Module):
    """Beside int8 layers, a float32 vocabulary would be most of a network's memory."""

    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self._table = embedding.weight.detach().half()

    @classmethod
    def if_large(cls, embedding: nn.Embedding) -> nn.Module:
        return cls(embedding) if embedding.num_embeddings > _LARGE_TABLE else embedding

    def forward(self, pieces: Tensor) -> Tensor:
        return nn.functional.embedding(pieces, self._table).float()
