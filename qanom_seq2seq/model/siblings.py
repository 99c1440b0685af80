"""Linear layers that read the same input. For inference they become one, with one product."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from qanom_seq2seq.model.lora import plain_linear


def outputs(parent: nn.Module, names: Sequence[str], inputs: Tensor) -> Sequence[Tensor]:
    """Of the layers of these names, whether they are joined or not."""
    if (joined := getattr(parent, "_".join(names), None)) is None:
        return [getattr(parent, name)(inputs) for name in names]
    return joined(inputs).chunk(len(names), -1)


def join(
    parent: nn.Module, names: Sequence[str], convert: Callable[[nn.Linear], nn.Module]
) -> None:
    layers = [plain_linear(getattr(parent, name)) for name in names]
    first = layers[0]
    size = first.in_features, len(names) * first.out_features
    joined = nn.Linear(*size, bias=first.bias is not None, device="meta")
    for key, _ in first.named_parameters():
        values = torch.cat([getattr(layer, key) for layer in layers])
        setattr(joined, key, nn.Parameter(values, requires_grad=False))
    for name in names:
        delattr(parent, name)
    setattr(parent, "_".join(names), convert(joined))
