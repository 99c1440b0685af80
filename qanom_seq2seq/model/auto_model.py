"""The two networks as one `PreTrainedModel`. Importing this module registers it."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModel, PreTrainedModel

from qanom_seq2seq.errors import InputTypeError
from qanom_seq2seq.model import hub
from qanom_seq2seq.model.arithmetic import Device, Dtype, choose_device, choose_dtype, mapped_device
from qanom_seq2seq.model.auto_config import QanomConfig
from qanom_seq2seq.model.card import write_card
from qanom_seq2seq.model.config import PARTS, ParserConfig
from qanom_seq2seq.model.detector import Detector
from qanom_seq2seq.model.generators import AnyGenerator
from qanom_seq2seq.model.parts import current_weights, ready_part
from qanom_seq2seq.model.pushing import push
from qanom_seq2seq.model.stored import StoredModel

_NOT_FOR_US = ("trust_remote_code", "code_revision", "adapter_kwargs", "proxies")
"""What transformers hands to every model, as it does options that begin with an underscore."""


class QanomModel(PreTrainedModel):
    """For inference: the adapters are merged into layers that suit the device.

    Merging and rounding cannot be undone, so the model also keeps its few trained weights as they
    were stored. It is saved and pickled as those, and rebuilt from them to change its arithmetic.
    """

    config: QanomConfig
    detector: Detector
    generator: AnyGenerator
    name_or_path: str
    hf_device_map: dict[str, torch.device]

    def __init__(
        self,
        config: QanomConfig,
        stored: StoredModel | None = None,
        device: Device = "cpu",
        dtype: Dtype = None,
    ) -> None:
        super().__init__(config)
        self._build(stored or StoredModel(config.settings(), {}, {}), choose_device(device), dtype)

    @classmethod
    def from_pretrained(  # type: ignore[override]
        cls,
        pretrained_model_name_or_path: str | Path | None = None,
        *,
        variant: str | None = None,
        config: QanomConfig | None = None,
        dtype: Dtype = None,
        device_map: Any = None,
        **options: Any,
    ) -> "QanomModel":
        """Load a folder, a Hub id or a shipped variant, with the options of `hub.OPTIONS`."""
        dtype = options.pop("torch_dtype", None) or dtype
        hub_options = {key: options.pop(key) for key in hub.OPTIONS if key in options}
        for key in options:
            if key not in _NOT_FOR_US and not key.startswith("_"):
                raise InputTypeError(f"a QANom model cannot be loaded with the option {key!r}")
        device = mapped_device(device_map)
        choose_dtype(dtype, device)  # A mistake is told before anything is downloaded.
        folder = hub.locate(pretrained_model_name_or_path, variant, **hub_options)
        settings = ParserConfig.read(folder) if config is None else config.settings()
        stored = StoredModel.read(folder, settings, **hub_options)
        model = _rebuilt(stored, str(folder.resolve()), device, dtype)
        if device_map is not None:
            model.hf_device_map = {"": device}
        return model

    @property
    def settings(self) -> ParserConfig:
        """What the two parts run with."""
        return ParserConfig(self.detector.config, self.generator.config)

    @property
    def dtype(self) -> torch.dtype:
        """Of the base models' products. The small layers on top are always float32."""
        return self._dtype

    def place(self, device: torch.device, dtype: Dtype = None) -> None:
        """Run on another device or in another type. None keeps the choice made at loading."""
        dtype = dtype or self._wanted_dtype
        if (device, choose_dtype(dtype, device)) != (self.device, self.dtype):
            self._build(self.stored(), device, dtype)

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> "QanomModel":
        """`to`, `cuda`, `float` and the like all end here. Two probes show what they ask for."""
        one, other = (fn(torch.zeros(1).to(self.device, t)) for t in (torch.float, torch.half))
        self.place(one.device, one.dtype if one.dtype == other.dtype else None)
        return self

    def _build(self, stored: StoredModel, device: torch.device, dtype: Dtype) -> None:
        chosen = choose_dtype(dtype, device)
        # The generator's base is the larger file, so it is mapped while less else is in memory.
        self.generator, other = ready_part(stored, "generator", device, chosen, self.name_or_path)
        self.detector, detector = ready_part(stored, "detector", device, chosen, self.name_or_path)
        self._stored = replace(stored, weights={"detector": detector, "generator": other})
        self._wanted_dtype, self._dtype = dtype, chosen
        self.eval()

    def stored(self) -> StoredModel:
        """The model as it now is in memory."""
        weights = {p: current_weights(getattr(self, p), self._stored.weights[p]) for p in PARTS}
        return replace(self._stored, config=self.settings, weights=weights)

    def save_pretrained(  # type: ignore[override]
        self, save_directory: str | os.PathLike[str], self_contained: bool = False, **_: Any
    ) -> None:
        """Write a model folder. One that is `self_contained` has the base models too."""
        folder = Path(save_directory).expanduser()
        self.stored().write(folder, self_contained)
        write_card(folder)

    def push_to_hub(self, repo_id: str, **options: Any) -> Any:
        """The stock method, but with our card where the repository has none of its own."""
        return push(self.stored(), repo_id, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.stored(), self.name_or_path, str(self.device), self._wanted_dtype)


def _rebuilt(stored: StoredModel, name: str, device: Device, dtype: Dtype) -> QanomModel:
    config = QanomConfig(**stored.config.to_dict(), name_or_path=name)  # type: ignore[call-arg]
    return QanomModel(config, stored, device, dtype)


AutoModel.register(QanomConfig, QanomModel)

if hasattr(os, "register_at_fork"):
    # A forked child inherits OpenMP's record of its threads but not the threads, and would wait
    # for them for ever.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
