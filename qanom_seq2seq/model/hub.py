"""Finding model folders, and fetching base models from the Hugging Face Hub."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers
from huggingface_hub.errors import RemoteEntryNotFoundError
from huggingface_hub.utils import httpx
from safetensors import SafetensorError
from tokenizers import Tokenizer

from qanom_seq2seq.errors import InputError, ModelError, is_out_of_memory
from qanom_seq2seq.model.config import BASES, CONFIG_FILE, PARTS, RESULTS_FILE, PartConfig, shipped

OPTIONS = ("revision", "subfolder", "token", "cache_dir", "local_files_only", "force_download")
"""The first two choose a model. The others apply to its base models as well."""

_MODEL_FILES = [CONFIG_FILE, RESULTS_FILE, f"{BASES}/*", *(f"{part}.safetensors" for part in PARTS)]
_TOKENIZER_FILE = "tokenizer.json"
_WEIGHTS_FILES = ("model.safetensors", "pytorch_model.bin")


def locate(
    model: str | Path | None, variant: str | None = None, subfolder: str = "", **options: Any
) -> Path:
    """The folder of a shipped variant, of the user's own model, or of one on the Hub."""
    if model is None:
        return shipped(variant)
    if variant is not None:
        raise InputError("give a model or a variant, not both")
    if (folder := Path(model).expanduser()).exists():
        return folder / subfolder
    if isinstance(model, Path) or model.count("/") != 1 or model.startswith((".", "/", "~")):
        raise ModelError(f"the model folder {model} does not exist")
    files = [Path(subfolder, name).as_posix() for name in _MODEL_FILES]
    with _fetching(f"{model} is not a folder, and cannot be fetched from the Hugging Face Hub"):
        found = huggingface_hub.snapshot_download(model, allow_patterns=files, **options)
    return Path(found, subfolder)


def pin(base: str) -> tuple[str, str | None]:
    """A name and revision that will mean the same base model later, and from any folder."""
    if Path(base).is_dir():
        return str(Path(base).resolve()), None
    return base, _base_file(base, None, CONFIG_FILE).parent.name


def fetch_base(config: PartConfig, **options: Any) -> Path:
    """A folder with the base model's config, tokenizer and weights."""
    options = {key: options[key] for key in OPTIONS[2:] if key in options}
    base, revision = config.base, config.revision
    folder = _base_file(base, revision, CONFIG_FILE, **options).parent
    _base_file(base, revision, _TOKENIZER_FILE, **options)
    if _is_local(base) or (_weights_files(folder) and not options.get("force_download")):
        return folder
    with _fetching(_cannot_fetch(base)):
        try:
            huggingface_hub.hf_hub_download(base, _WEIGHTS_FILES[0], revision=revision, **options)
        except RemoteEntryNotFoundError:  # It is in shards, or in torch's own format.
            patterns = ["model*.safetensors*", "pytorch_model*.bin*"]
            huggingface_hub.snapshot_download(
                base, revision=revision, allow_patterns=patterns, **options
            )
    return folder


def base_files(folder: Path) -> list[Path]:
    """All that is read of a base model."""
    return [folder / CONFIG_FILE, folder / _TOKENIZER_FILE, *_weights_files(folder)]


def _weights_files(folder: Path) -> list[Path]:
    """None unless they are all there."""
    for name in _WEIGHTS_FILES:
        files = [folder / name]
        if (index := folder / f"{name}.index.json").exists():
            shards = set(json.loads(index.read_bytes())["weight_map"].values())
            files = [index, *(folder / shard for shard in shards)]
        if all(path.exists() for path in files):
            return files
    return []


def load_tokenizer(config: PartConfig) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(_base_file(config.base, config.revision, _TOKENIZER_FILE)))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def load_base_config(config: PartConfig) -> Any:
    folder = _base_file(config.base, config.revision, CONFIG_FILE).parent
    with _fetching(f"cannot read the base model {config.base}"):
        return transformers.AutoConfig.from_pretrained(folder)


def load_base(config: PartConfig, architecture: Any, kind: Any = transformers.AutoModel) -> Any:
    """The pretrained weights, for as many layers as `architecture` has."""
    folder = fetch_base(config)
    with _fetching(f"cannot read the base model {config.base}"), _quiet():
        return kind.from_pretrained(folder, config=architecture, dtype=torch.float32)


def _base_file(base: str, revision: str | None, name: str, **options: Any) -> Path:
    """A pinned file that is in the cache costs no request."""
    if _is_local(base):
        if not (path := Path(base) / name).is_file():
            raise ModelError(f"the base model's file {path} does not exist")
        return path.absolute()
    if revision and not options.get("force_download"):
        cached = huggingface_hub.try_to_load_from_cache(
            base, name, options.get("cache_dir"), revision
        )
        if isinstance(cached, str):
            return Path(cached).absolute()
    with _fetching(_cannot_fetch(base)):
        found = huggingface_hub.hf_hub_download(base, name, revision=revision, **options)
    return Path(found).absolute()


def _is_local(base: str) -> bool:
    return Path(base).is_absolute() or Path(base).is_dir()


def _cannot_fetch(base: str) -> str:
    return f"the base model {base} is not cached, and cannot be fetched from the Hugging Face Hub"


@contextmanager
def _fetching(failure: str) -> Iterator[None]:
    """Turn a failure into one line, with no warning for each retry before it."""
    verbosity = huggingface_hub.logging.get_verbosity()
    huggingface_hub.logging.set_verbosity_error()
    try:
        yield
    except (OSError, ValueError, RuntimeError, SafetensorError, httpx.HTTPError) as error:
        if is_out_of_memory(error):
            raise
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
