"""The base model's layers under their adapters, in the fastest arithmetic that the device has."""

from typing import Any

import torch
from torch import Tensor, nn

from qanom_seq2seq.model.arithmetic import choose_dtype
from qanom_seq2seq.model.lora import swap_layers
from qanom_seq2seq.model.products import Int8Linear
from qanom_seq2seq.training.loop import start_accelerator


def round_frozen_layers(module: nn.Module) -> None:
    """To bf16, which then runs only under autocast, or else to int8 on a CPU that gains by it."""
    accelerator = start_accelerator()

    def rounded(layer: nn.Linear) -> nn.Module:
        if layer.weight.requires_grad:
            return layer
        if accelerator.mixed_precision == "bf16":  # Autocast would round it again at every step.
            return layer.bfloat16()
        is_faster = choose_dtype("auto", accelerator.device) == torch.int8
        return FrozenLinear(layer) if is_faster else layer

    swap_layers(module, nn.Linear, rounded)


class FrozenLinear(nn.Module):
    """Both passes are int8 products: the gradient's is with the transposed weights."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.in_features, self.out_features = linear.in_features, linear.out_features
        transposed = nn.Linear(self.out_features, self.in_features, bias=False, device="meta")
        transposed.weight = nn.Parameter(linear.weight.T.contiguous(), requires_grad=False)
        self.there, self.back = Int8Linear(linear), Int8Linear(transposed)

    def forward(self, inputs: Tensor) -> Tensor:
        return _Product.apply(inputs, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: FrozenLinear) -> Tensor:
        context.layer = layer
        return layer.there(inputs)

    @staticmethod
    def backward(context: Any, gradient: Any) -> tuple[Tensor, None]:
        return context.layer.back(gradient), None
