"""The exact GELU, computed so that a long run's memory stays flat."""

from torch import Tensor, nn
from torch.nn import functional


class Gelu(nn.Module):
    """On a CPU, torch hands a contiguous tensor to oneDNN, which keeps a kernel for every shape.

    Nearly each batch has a new shape, and those small, lasting allocations keep the heap from
    shrinking: some hundreds of MB over a corpus. A transposed view takes torch's own kernel.
    """

    def forward(self, inputs: Tensor) -> Tensor:
        return functional.gelu(inputs.transpose(0, -1)).transpose(0, -1)
