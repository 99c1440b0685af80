"""The two forms of GELU, where torch's own kernels for a CPU waste memory or time."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

_LINEAR = torch.tensor(math.sqrt(8 / math.pi))
_CUBIC = 0.044715 * math.sqrt(8 / math.pi)


class Gelu(nn.Module):
    """On a CPU, torch hands a contiguous tensor to oneDNN, which keeps a kernel for every shape.

    Nearly each batch has a new shape, and those small, lasting allocations keep the heap from
    shrinking: some hundreds of MB over a corpus. A transposed view takes torch's own kernel.
    """

    def forward(self, inputs: Tensor) -> Tensor:
        return functional.gelu(inputs.transpose(0, -1)).transpose(0, -1)


class TanhGelu(nn.Module):
    """T5's form. On a CPU, torch's sigmoid is several times as fast as its tanh."""

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.requires_grad or not inputs.is_cpu or inputs.dtype != torch.float32:
            return functional.gelu(inputs, approximate="tanh")
        return _LINEAR.addcmul(inputs, inputs, value=_CUBIC).mul_(inputs).sigmoid_().mul_(inputs)
