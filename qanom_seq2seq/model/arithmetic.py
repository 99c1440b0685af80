"""Where a network runs and in what precision, chosen by what the hardware has."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import torch
from torch import nn

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.model.config import DTYPES
from qanom_seq2seq.model.lora import AdaptedLinear, plain_linear, swap_layers
from qanom_seq2seq.model.products import Float32Linear, HalfEmbedding, Int8Linear, processor
from qanom_seq2seq.model.siblings import join

Device = str | int | torch.device | None
Dtype = str | torch.dtype | None

_ANY_DEVICE = ("auto", "balanced", "balanced_low_0", "sequential")


def choose_device(device: Device) -> torch.device:
    """As in transformers, a number is a GPU and -1 is the CPU."""
    if device is None:
        device = "cuda" if torch.cuda.is_available() else "cpu"
    if isinstance(device, Integral):
        device = "cpu" if int(device) < 0 else f"cuda:{device}"
    try:
        return torch.zeros(1, device=device).device
    except (RuntimeError, AssertionError, TypeError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot use the device {str(device)!r}: {cause}") from None


def mapped_device(device_map: Any) -> torch.device:
    """The device of a `device_map`, the CPU if there is none. The model is too small to split."""
    places = set(device_map.values()) if isinstance(device_map, Mapping) else {device_map}
    if len(places) != 1:
        raise InputError(f"device_map must name one device, not {len(places)}")
    place = "cpu" if device_map is None else places.pop()
    return choose_device(None if place in _ANY_DEVICE else place)


def choose_dtype(dtype: Dtype, device: torch.device) -> torch.dtype:
    """The type of the products. None and "auto" mean the fastest that the device has."""
    name = str(dtype or "auto").removeprefix("torch.")
    if name not in DTYPES:
        raise InputError(f"dtype must be {', '.join(DTYPES[:-1])} or {DTYPES[-1]}, not {name}")
    if device.type == "cpu":
        fastest = fastest_dtype(processor())
    elif device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        fastest = torch.bfloat16
    else:
        fastest = torch.float32
    if name == "int8" and fastest != torch.int8:
        raise InputError("int8 needs the device cpu, and an x86 processor with AVX2")
    return fastest if name == "auto" else getattr(torch, name)


def fastest_dtype(features: Mapping[str, Any]) -> torch.dtype:
    """Without these units the short types are emulated, which is slower than float32."""
    if features.get("avx2"):
        return torch.int8
    # Apple's Accelerate multiplies float32 on a matrix unit, which bfloat16 would not reach.
    is_apple = features.get("cpu_name", "").startswith("Apple")
    return torch.bfloat16 if features.get("bf16") and not is_apple else torch.float32


def for_inference(
    backbone: nn.Module,
    device: torch.device,
    dtype: torch.dtype,
    siblings: Iterable[tuple[nn.Module, Sequence[str]]] = (),
) -> None:
    """Merge a network's adapters, and give its linear layers their kernel, one at a time."""
    is_amd = device.type == "cpu" and processor().get("cpu_name", "").startswith("AMD")

    def converted(layer: nn.Linear | AdaptedLinear) -> nn.Module:
        linear = plain_linear(layer)
        if dtype == torch.int8:
            return Int8Linear(linear)
        if dtype == torch.float32 and is_amd:
            return Float32Linear(linear)
        return linear.to(device, dtype)

    backbone.requires_grad_(False).eval()
    for parent, names in siblings:
        join(parent, names, converted)
    swap_layers(backbone, nn.Linear | AdaptedLinear, converted)
    if dtype == torch.int8:
        swap_layers(backbone, nn.Embedding, HalfEmbedding.if_large)
    else:
        backbone.to(device, dtype)
