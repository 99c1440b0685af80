"""Low-rank adapters (Hu et al., 2021), and files that hold only the weights that were trained."""

from collections.abc import Callable
from pathlib import Path
from types import UnionType

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor, nn

from qanom_seq2seq.errors import ModelError

SCALE = 2.0
"""LoRA's alpha over its rank."""


class AdaptedLinear(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Linear(base.in_features, rank, bias=False)
        self.up = nn.Linear(rank, base.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.add(self.base(inputs), self.up(self.down(inputs)), alpha=SCALE)

    def merged(self) -> nn.Linear:
        self.base.weight.data = self.base.weight.data.addmm(
            self.up.weight.data, self.down.weight.data, alpha=SCALE
        )
        return self.base


def plain_linear(layer: nn.Linear | AdaptedLinear) -> nn.Linear:
    return layer.merged() if isinstance(layer, AdaptedLinear) else layer


def add_adapters(module: nn.Module, rank: int) -> None:
    """Freeze a module and adapt each of its linear layers. Rank 0 leaves all of it trainable."""
    if rank:
        module.requires_grad_(False)
        swap_layers(module, nn.Linear, lambda linear: AdaptedLinear(linear, rank))


def merge_adapters(module: nn.Module) -> None:
    """Fold the adapters into their layers, after which they cost nothing."""
    swap_layers(module, AdaptedLinear, AdaptedLinear.merged)


def swap_layers(module: nn.Module, kind: type | UnionType, swap: Callable[..., nn.Module]) -> None:
    for name, child in module.named_children():
        if isinstance(child, kind):
            setattr(module, name, swap(child))
        else:
            swap_layers(child, kind, swap)


def save_trained(module: nn.Module, path: Path, dtype: torch.dtype) -> None:
    path.write_bytes(trained_bytes(module, dtype))


def load_trained(module: nn.Module, path: Path) -> None:
    set_trained(module, path.read_bytes(), path)


def trained_bytes(module: nn.Module, dtype: torch.dtype) -> bytes:
    return save({name: value.detach().to("cpu", dtype) for name, value in _trained(module).items()})


def set_trained(module: nn.Module, weights: bytes, path: Path) -> None:
    """`path` is for messages."""
    try:
        stored = load(weights)
    except SafetensorError as error:
        raise ModelError(f"{path} is damaged: {error}") from None
    shapes = {name: value.shape for name, value in _trained(module).items()}
    if shapes != {name: value.shape for name, value in stored.items()}:
        raise ModelError(f"the weights in {path} do not fit the model that config.json describes")
    module.load_state_dict(stored, strict=False)


def _trained(module: nn.Module) -> dict[str, nn.Parameter]:
    return {name: value for name, value in module.named_parameters() if value.requires_grad}
