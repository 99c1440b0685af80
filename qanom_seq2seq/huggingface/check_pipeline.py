"""The "qanom-check" task of transformers. Importing this module registers it."""

from collections.abc import Iterable, Mapping, Sized
from dataclasses import fields
from typing import Any

from transformers.pipelines import PIPELINE_REGISTRY

from qanom_seq2seq.errors import InputTypeError
from qanom_seq2seq.facts.claims import CheckOptions, as_pair, as_pairs
from qanom_seq2seq.facts.verdicts import Check
from qanom_seq2seq.huggingface.pipeline import ModelName, QanomPipeline
from qanom_seq2seq.model.config import shipped
from qanom_seq2seq.parser.request import DEFAULTS

CHECK_TASK = "qanom-check"


class CheckPipeline(QanomPipeline):
    """A text and its source in; a verdict on each of its facts and sentences out.

    Its `model` is the parser. The NLI model is always the same, since the scores are tuned for it.
    """

    def __init__(self, model: Any, **options: Any) -> None:
        from qanom_seq2seq.facts.checker import Checker
        from qanom_seq2seq.model.hub import OPTIONS

        names = [option.name for option in fields(DEFAULTS)]
        own = {name: options.pop(name) for name in names if name in options}
        self.checking = CheckOptions().updated(**own)
        super().__init__(model, **{"task": CHECK_TASK} | options)
        loading = (model.options if isinstance(model, ModelName) else {}) | options
        self.checker = Checker(self.parser, **{k: loading[k] for k in OPTIONS if k in loading})

    def __call__(self, inputs: Any, **options: Any) -> Any:  # type: ignore[override]
        """Check `{"text": ..., "source": ...}`. A list gives a list; a generator, an iterator."""
        if hasattr(inputs, "iterrows"):
            raise InputTypeError('pass a DataFrame\'s rows: frame.to_dict("records")')
        chosen = self.checking.updated(**options)
        if isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable):
            return next(self.checker.check([as_pair(inputs)], chosen))
        if isinstance(inputs, Sized):  # All are looked over before any is checked.
            return list(self.checker.check(list(as_pairs(inputs)), chosen))
        return self.checker.check(as_pairs(inputs), chosen)

    @property
    def feature(self) -> Any:
        """The type of one input's result, as a column of a `datasets.Dataset`."""
        import pyarrow as pa
        from datasets import Features

        from qanom_seq2seq.formats.arrow_types import arrow_type

        return Features.from_arrow_schema(pa.schema({"column": arrow_type(Check)}))["column"]

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        return self(input_tensors, **options)

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        return model_outputs


PIPELINE_REGISTRY.register_pipeline(
    CHECK_TASK, CheckPipeline, ModelName, default={"model": (str(shipped()), None)}, type="text"
)
