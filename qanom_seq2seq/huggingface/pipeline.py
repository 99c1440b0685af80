"""The "qanom" task of transformers. Importing this module registers it."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from qanom_seq2seq.errors import InputError, InputTypeError
from qanom_seq2seq.facts.parsing import parse_with_statements
from qanom_seq2seq.model.config import shipped
from qanom_seq2seq.parser.request import DEFAULTS, prepare, prepare_each
from qanom_seq2seq.scheme.output import predicate_dicts

TASK = "qanom"


@dataclass(frozen=True)
class ModelName:
    """Transformers loads a task's model without telling it the variant or the device.

    So it is given this, and the pipeline, which is told both, loads the model.
    """

    name: str | Path | None
    options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_pretrained(cls, name: str, **options: Any) -> "ModelName":
        if name == str(shipped()):
            return cls(None, options | {"config": None})
        return cls(name, options)


class QanomPipeline(Pipeline):
    """Text in; its predicates, each with questions and answers, out."""

    _load_tokenizer = _load_processor = _load_feature_extractor = False  # type: ignore[assignment]
    _load_image_processor = _load_video_processor = False  # type: ignore[assignment]

    def __init__(
        self, model: Any, *, task: str = TASK, device: Any = None, dtype: Any = None, **options: Any
    ) -> None:
        # Imported here, so that registering the task costs other pipelines nothing.
        from qanom_seq2seq.model.arithmetic import choose_device
        from qanom_seq2seq.model.auto_model import QanomModel
        from qanom_seq2seq.model.hub import OPTIONS
        from qanom_seq2seq.parser.parser import Parser

        dtype = options.pop("torch_dtype", None) or (None if dtype == "auto" else dtype)
        names = ("variant", "config", "device_map", "trust_remote_code", *OPTIONS)
        loading = {key: options.pop(key) for key in names if key in options}
        self.options = DEFAULTS.updated(**options)
        if isinstance(model, ModelName):
            loading = model.options | loading | ({"dtype": dtype} if dtype else {})
            if device is not None or loading.get("device_map") is None:
                loading["device_map"] = choose_device(device)
            model = QanomModel.from_pretrained(model.name, **loading)
        elif not isinstance(model, QanomModel):
            raise InputTypeError(f"the model must be a QANom one, not {type(model).__name__}")
        elif loading.get("variant"):
            raise InputError("give a model or a variant, not both")
        else:
            stays = device is None and hasattr(model, "hf_device_map")
            model.place(model.device if stays else choose_device(device), dtype)
        model.hf_device_map = {"": model.device}
        super().__init__(model, task=task)
        self.parser = Parser(model)

    def __call__(self, inputs: Any, **options: Any) -> Any:  # type: ignore[override]
        """Parse a string or `{"tokens": [...]}`, with the options of `parser.request.Options`.

        One input gives a list of predicates, and a list gives a list of those. A generator or a
        `KeyDataset` gives an iterator.
        """
        if hasattr(inputs, "iterrows"):
            raise InputTypeError("pass one column of the DataFrame, not the whole of it")
        chosen = self.options.updated(**options)

        def results(items: Iterable[Any]) -> Iterator[Any]:
            return map(predicate_dicts, parse_with_statements(self.parser, items, chosen))

        if isinstance(inputs, torch.utils.data.Dataset) and not isinstance(inputs, Iterable):
            return results(inputs[index] for index in range(len(inputs)))  # type: ignore[arg-type]
        if isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable):
            return next(results([prepare(inputs, chosen)]))
        if isinstance(inputs, Sized):  # All are checked before any is parsed.
            return list(results(list(prepare_each(inputs, chosen))))
        return results(inputs)

    @property
    def feature(self) -> Any:
        """The type of one input's result, as a column of a `datasets.Dataset`."""
        from qanom_seq2seq.huggingface.dataset_rows import predicates_feature

        return predicates_feature(self.options.statements, self.options.contextualize)

    def save_pretrained(self, save_directory: str | os.PathLike[str], **options: Any) -> None:
        """The stock method would copy our source into the folder, and demand trust in it."""
        self.model.save_pretrained(save_directory, **options)

    def push_to_hub(self, repo_id: str, **options: Any) -> Any:
        return self.model.push_to_hub(repo_id, **options)

    # The stock steps, one input at a time. `__call__` does not use them: it batches across inputs.

    def _sanitize_parameters(self, **options: Any) -> tuple[dict, dict, dict]:
        return {}, options, {}

    def preprocess(self, input_: Any, **_: Any) -> Any:
        return input_

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        return next(
            parse_with_statements(self.parser, [input_tensors], self.options.updated(**options))
        )

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        return predicate_dicts(model_outputs)


def pipeline(task: str = TASK, model: Any = None, **options: Any) -> Any:
    """`transformers.pipeline`, which for our tasks names the cause of a failure in one line."""
    kind = PIPELINE_REGISTRY.supported_tasks.get(task, {}).get("impl")
    if not (kind and issubclass(kind, QanomPipeline)):
        return transformers.pipeline(task, model, **options)  # type: ignore[call-overload]
    if model is None or isinstance(model, str | Path):
        model = ModelName(model, options.pop("model_kwargs", None) or {})
    return kind(model, **options)


def _is_worth_showing(record: logging.LogRecord) -> bool:
    """Transformers warns that a default model may change. Ours is pinned by the package."""
    return f"defaulted to {shipped()}" not in record.getMessage()


PIPELINE_REGISTRY.register_pipeline(
    TASK, QanomPipeline, ModelName, default={"model": (str(shipped()), None)}, type="text"
)
logging.getLogger("transformers.pipelines").addFilter(_is_worth_showing)
