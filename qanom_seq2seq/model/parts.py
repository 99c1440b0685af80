"""From a stored model to the detector or the generator, ready to run, and back."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load, save
from torch import nn

from qanom_seq2seq.model import bert
from qanom_seq2seq.model.arithmetic import for_inference
from qanom_seq2seq.model.config import weights_file
from qanom_seq2seq.model.detector import Detector
from qanom_seq2seq.model.generators import new_generator
from qanom_seq2seq.model.lora import set_trained, trained_bytes
from qanom_seq2seq.model.stored import StoredModel

_KINDS: dict[str, Any] = {"detector": Detector, "generator": new_generator}


def trainable_part(stored: StoredModel, name: str, dropout: float = 0.0, folder: str = "") -> Any:
    """With its adapters apart. `folder` is for messages."""
    config = getattr(stored.config, name)
    part = _KINDS[name](replace(config, base=str(stored.base(name))), dropout)
    part.config = config
    if name in stored.weights:
        set_trained(part, stored.weights[name], weights_file(Path(folder), name))
    return part


def ready_part(
    stored: StoredModel, name: str, device: torch.device, dtype: torch.dtype, folder: str
) -> tuple[Any, bytes]:
    """The part for inference, and its trained weights as they were before."""
    part = trainable_part(stored, name, folder=folder)
    weights = stored.weights.get(name) or trained_bytes(part, torch.float32)
    siblings = bert.siblings(part.backbone) if name == "detector" else part.backbone.siblings()
    for_inference(part.backbone, device, dtype, siblings)
    # The base model's file stays mapped, and counts as memory, while any tensor lies in it.
    for tensor in part.requires_grad_(False).eval().to(device).parameters():
        tensor.data = tensor.data.clone()
    return part, weights


def current_weights(part: nn.Module, weights: bytes) -> bytes:
    """The stored weights, with the layers on top of the base model as they now are."""
    tensors = load(weights)
    for name, value in part.named_parameters():
        if name in tensors and not name.startswith("backbone."):
            tensors[name] = value.detach().to("cpu", tensors[name].dtype)
    return save(tensors)
