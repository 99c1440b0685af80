"""The "qanom" task of transformers. Importing this module registers it."""

import logging
import os
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import transformers
from transformers import AutoConfig, Pipeline, PreTrainedConfig
from transformers.pipelines import PIPELINE_REGISTRY

from qanom_seq2seq.errors import InputTypeError
from qanom_seq2seq.facts.parsing import parse_with_statements
from qanom_seq2seq.model.config import MODEL_TYPE, shipped
from qanom_seq2seq.scheme.output import predicate_dicts

TASK = "qanom"
_HUB_OPTIONS = ["revision", "token"]


class QanomConfig(PreTrainedConfig):
    """Lets transformers recognise a model folder. `model.config.ParserConfig` is what reads it."""

    model_type = MODEL_TYPE


@dataclass(frozen=True)
class ModelName:
    """What transformers passes as the model. The pipeline loads it once it knows the variant."""

    name: str | Path | None
    hub_options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_pretrained(cls, name: str, **options: Any) -> "ModelName":
        hub_options = {key: options[key] for key in _HUB_OPTIONS if key in options}
        return cls(None if name == str(shipped()) else name, hub_options)


class QanomPipeline(Pipeline):
    """Text in; its predicates, each with questions and answers, out."""

    _load_tokenizer = _load_processor = _load_feature_extractor = False  # type: ignore[assignment]
    _load_image_processor = _load_video_processor = False  # type: ignore[assignment]

    def __init__(
        self, model: ModelName, *, variant: str | None = None, device: Any = None, **options: Any
    ) -> None:
        # Imported here, so that registering the task costs other pipelines nothing.
        from qanom_seq2seq.model.hub import locate
        from qanom_seq2seq.parser.parser import Parser
        from qanom_seq2seq.parser.request import Options

        self.task = options.pop("task", TASK)
        dtype = options.pop("dtype", None)
        self.options = Options().updated(**options)
        self.parser = Parser(locate(model.name, variant, **model.hub_options), device, dtype)
        self.device = self.parser.device

    def __call__(self, inputs: Any, **options: Any) -> Any:  # type: ignore[override]
        """Parse a string or `{"tokens": [...]}`, with the options of `model.request.Options`.

        One input gives a list of predicates, a list gives a list of those, and a generator gives
        an iterator.
        """
        if hasattr(inputs, "iterrows"):
            raise InputTypeError("pass one column of the DataFrame, not the whole of it")
        is_one = isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable)
        documents = parse_with_statements(
            self.parser, [inputs] if is_one else inputs, self.options.updated(**options)
        )
        results = map(predicate_dicts, documents)
        if is_one:
            return next(results)
        return list(results) if isinstance(inputs, Sized) else results

    @property
    def feature(self) -> Any:
        """The type of one input's result, as a column of a `datasets.Dataset`."""
        from qanom_seq2seq.huggingface.dataset_rows import predicates_feature

        return predicates_feature(self.options.statements, self.options.contextualize)

    def save_pretrained(self, save_directory: str | os.PathLike[str], **_: Any) -> None:
        """Write a folder that `pipeline("qanom", model=folder)` loads, with no code in it."""
        self.parser.save(Path(save_directory))

    def __repr__(self) -> str:
        return f"QanomPipeline(model={str(self.parser.folder)!r}, device={str(self.device)!r})"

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


def pipeline(task: str = TASK, model: str | Path | None = None, **options: Any) -> Any:
    """`transformers.pipeline`, which for "qanom" names the cause of a failure in one line."""
    if task != TASK:
        return transformers.pipeline(task, model, **options)  # type: ignore[call-overload]
    hub_options = {key: options.pop(key) for key in _HUB_OPTIONS if key in options}
    return QanomPipeline(ModelName(model, hub_options), **options)


def _is_worth_showing(record: logging.LogRecord) -> bool:
    """Transformers warns that a default model may change. Ours is pinned by the package."""
    return f"defaulted to {shipped()}" not in record.getMessage()


AutoConfig.register(MODEL_TYPE, QanomConfig)
PIPELINE_REGISTRY.register_pipeline(
    TASK, QanomPipeline, ModelName, default={"model": (str(shipped()), None)}, type="text"
)
logging.getLogger("transformers.pipelines").addFilter(_is_worth_showing)
