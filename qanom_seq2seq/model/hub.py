"""Finding model folders, and fetching base models from the Hugging Face Hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Tokenizer

from qanom_seq2seq.errors import InputError, ModelError
from qanom_seq2seq.model.config import CONFIG_FILE, PARTS, RESULTS_FILE, PartConfig, shipped

_MODEL_FILES = [CONFIG_FILE, RESULTS_FILE, *(f"{part}.safetensors" for part in PARTS)]


def locate(model: str | Path | None, variant: str | None = None, **hub_options: Any) -> Path:
    """The folder of a shipped variant, of the user's own model, or of one on the Hub."""
    if model is None:
        return shipped(variant)
    if variant is not None:
        raise InputError("give a model or a variant, not both")
    if (folder := Path(model).expanduser()).exists():
        return folder
    if isinstance(model, Path) or model.count("/") != 1 or model.startswith((".", "/", "~")):
        raise ModelError(f"the model folder {model} does not exist")
    with _fetching(f"{model} is not a folder, and cannot be fetched from the Hugging Face Hub"):
        found = huggingface_hub.snapshot_download(model, allow_patterns=_MODEL_FILES, **hub_options)
    return Path(found)


def pin(base: str) -> tuple[str, str | None]:
    """A name and revision that will mean the same base model later, and from any folder."""
    if Path(base).is_dir():
        return str(Path(base).resolve()), None
    return base, _base_file(base, None, "config.json").parent.name


def load_tokenizer(config: PartConfig) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(_base_file(config.base, config.revision, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def load_base_config(config: PartConfig) -> Any:
    folder = _base_file(config.base, config.revision, "config.json").parent
    with _fetching(f"cannot read the base model {config.base}"):
        return transformers.AutoConfig.from_pretrained(folder)


def load_base(config: PartConfig, architecture: Any, with_head: bool = False) -> Any:
    """The pretrained weights, for as many layers as `architecture` has."""
    kind = transformers.AutoModelForSeq2SeqLM if with_head else transformers.AutoModel
    options = {"config": architecture, "dtype": torch.float32}
    folder = _base_file(config.base, config.revision, "config.json").parent
    with _fetching(_cannot_fetch(config.base)), _quiet():
        try:  # Given a name, transformers asks the Hub even with `local_files_only`.
            return kind.from_pretrained(folder, **options)
        except OSError:
            return kind.from_pretrained(config.base, revision=config.revision, **options)


def _base_file(base: str, revision: str | None, name: str) -> Path:
    if Path(base).is_absolute() or Path(base).is_dir():
        if not (path := Path(base) / name).is_file():
            raise ModelError(f"the base model's file {path} does not exist")
        return path
    cached = revision and huggingface_hub.try_to_load_from_cache(base, name, revision=revision)
    if cached and isinstance(cached, str):
        return Path(cached)
    with _fetching(_cannot_fetch(base)):
        return Path(huggingface_hub.hf_hub_download(base, name, revision=revision))


def _cannot_fetch(base: str) -> str:
    return f"the base model {base} is not cached, and cannot be fetched from the Hugging Face Hub"


@contextmanager
def _fetching(failure: str) -> Iterator[None]:
    """Turn a failure into one line, with no warning for each retry before it."""
    verbosity = huggingface_hub.logging.get_verbosity()
    huggingface_hub.logging.set_verbosity_error()
    try:
        yield
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ModelError(f"{failure}: {cause}") from None
    finally:
        huggingface_hub.logging.set_verbosity(verbosity)


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence the report of unused weights: we drop heads and layers on purpose."""
    logging = transformers.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        logging.set_tqdm_hook(hook)
        logging.set_verbosity(verbosity)
