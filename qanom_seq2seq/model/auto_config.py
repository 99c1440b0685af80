"""A model folder's config for transformers. Importing this module registers it."""

from importlib import import_module
from typing import Any

from transformers.configuration_utils import PreTrainedConfig
from transformers.models.auto.configuration_auto import AutoConfig

from qanom_seq2seq.model.config import MODEL_TYPE, ParserConfig


class QanomConfig(PreTrainedConfig):
    """The fields of `config.json`, as they are stored. `settings` checks and types them."""

    model_type = MODEL_TYPE

    format_version: int | None = None
    detector: dict[str, Any] | None = None
    generator: dict[str, Any] | None = None

    def __post_init__(self, **options: Any) -> None:
        super().__post_init__(**options)
        # `AutoModel` reads the config before it looks for a class, so this is soon enough.
        import_module("qanom_seq2seq.model.auto_model")

    def settings(self) -> ParserConfig:
        return ParserConfig.from_dict(self.to_dict(), self.name_or_path or "the config")


AutoConfig.register(MODEL_TYPE, QanomConfig)
