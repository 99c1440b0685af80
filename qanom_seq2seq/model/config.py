"""A model folder: `config.json` and one file of trained weights for each of the two models."""

import hashlib
import json
import math
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from qanom_seq2seq.errors import InputError, ModelError
from qanom_seq2seq.model.vocabulary import VOCABULARY

FORMAT_VERSION = 3
MODEL_TYPE = "qanom"
PRETRAINED = Path(__file__).resolve().parents[1] / "pretrained"
VARIANTS = ("default", "fast", "seq2seq")
GENERATORS = ("pointer", "seq2seq")
DTYPES = ("auto", "int8", "bfloat16", "float32")
PARTS = ("detector", "generator")
CONFIG_FILE = "config.json"
RESULTS_FILE = "results.json"
BASES = "bases"
"""The subfolder in which a self-contained model has its base models."""


@dataclass(frozen=True)
class PartConfig:
    """A base model, and how it was adapted."""

    base: str
    """A Hub id or a folder."""
    revision: str | None
    layers: int | None
    """How many layers of the detector, or of the generator's decoder, are kept. None keeps all."""
    rank: int
    """Of the LoRA adapters; 0 if every weight was trained."""

    def __post_init__(self) -> None:
        for field in fields(self):
            kind: Any = int | float if field.type is float else field.type
            if not isinstance(getattr(self, field.name), kind):
                raise TypeError(f"{field.name} cannot be {getattr(self, field.name)!r}")


@dataclass(frozen=True)
class DetectorConfig(PartConfig):
    threshold: float = 0.5
    has_traits: bool = True
    """Whether it tells polarity, modality, events and particles. Before format 3 none does."""


@dataclass(frozen=True)
class GeneratorConfig(PartConfig):
    threshold: float = 0.5
    slope: float = 2.0
    intercept: float = 1.5
    mass_slope: float = 0.0
    verb_intercept: float = 0.0
    """These four make `score`. Format 1 lacks the last two, which are then 0."""
    context_threshold: float = 0.5
    context_slope: float = 2.0
    context_intercept: float = 1.5
    kind: str = "pointer"
    """One of `GENERATORS`. Before format 3 every generator points."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.kind not in GENERATORS:
            raise ValueError(f"kind cannot be {self.kind!r}")

    @property
    def reads_context(self) -> bool:
        return self.kind != "seq2seq"

    def score(self, mass: float, pos: str) -> float:
        """The chance that an answer of this probability mass matches a gold answer."""
        logit = self.slope * math.log(mass) + self.mass_slope * mass + self.intercept
        return _sigmoid(logit + self.verb_intercept * (pos == "verb"))

    def context_score(self, mass: float) -> float:
        """The same for an answer in an earlier sentence."""
        return _sigmoid(self.context_slope * math.log(mass) + self.context_intercept)


def _sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


@dataclass(frozen=True)
class ParserConfig:
    detector: DetectorConfig
    generator: GeneratorConfig

    @property
    def threshold(self) -> float:
        return self.detector.threshold

    @property
    def answer_threshold(self) -> float:
        return self.generator.threshold

    @classmethod
    def read(cls, folder: Path) -> "ParserConfig":
        path = folder / CONFIG_FILE
        if not path.is_file():
            raise ModelError(f"{folder} is not a QANom model folder: it has no {CONFIG_FILE}")
        try:
            stored = json.loads(path.read_bytes())
        except ValueError as error:
            raise ModelError(f"{path} is damaged: {error}") from None
        return cls.from_dict(stored, path)

    @classmethod
    def from_dict(cls, stored: Any, path: Path | str) -> "ParserConfig":
        """`path` is for messages."""
        try:
            if stored.get("model_type") != MODEL_TYPE:
                raise ModelError(
                    f"{path} holds a {stored.get('model_type')} model, not a QANom one"
                )
            if stored["format_version"] > FORMAT_VERSION:
                raise ModelError(
                    f"{path} has format version {stored['format_version']}, and this release "
                    f"reads up to {FORMAT_VERSION}; upgrade qanom-seq2seq"
                )
            for name, known in VOCABULARY.items():
                if stored.get(name, known) != known:
                    raise ModelError(f"the {name} in {path} are not those of this release")
            detector = stored["detector"]
            if stored["format_version"] < 3:
                names = [field.name for field in fields(PartConfig)]
                detector = {name: detector[name] for name in (*names, "threshold")}
                detector["has_traits"] = False
            return cls(DetectorConfig(**detector), GeneratorConfig(**stored["generator"]))
        except KeyError as error:
            raise ModelError(f"{path} is damaged: it lacks {error}") from None
        except (ValueError, TypeError, AttributeError) as error:
            raise ModelError(f"{path} is damaged: {error}") from None

    def to_dict(self) -> dict[str, Any]:
        return {
            "model_type": MODEL_TYPE,
            "format_version": FORMAT_VERSION,
            **asdict(self),
            **VOCABULARY,
        }

    def write(self, folder: Path) -> None:
        stored = json.dumps(self.to_dict(), indent=2)
        (folder / CONFIG_FILE).write_text(stored + "\n", encoding="utf-8")


def weights_file(folder: Path, part: str) -> Path:
    return folder / f"{part}.safetensors"


def copy_part(source: Path, folder: Path, part: str) -> Any:
    """Copy the weights of the detector or the generator, and give the settings they go with."""
    config = getattr(ParserConfig.read(source), part)
    shutil.copyfile(weights_file(source, part), weights_file(folder, part))
    return config


def copy_model(source: Path, folder: Path) -> None:
    """Copy a model's own files and no others: a training folder also holds checkpoints."""
    ParserConfig(*(copy_part(source, folder, part) for part in PARTS)).write(folder)
    (folder / RESULTS_FILE).unlink(missing_ok=True)
    if (source / RESULTS_FILE).exists():
        shutil.copyfile(source / RESULTS_FILE, folder / RESULTS_FILE)


def digest(folder: Path) -> str:
    """Changes whenever the model in a folder does."""
    ParserConfig.read(folder)  # names the cause if this is no model folder
    return files_digest([folder / CONFIG_FILE, *(weights_file(folder, part) for part in PARTS)])


def files_digest(paths: Iterable[Path]) -> str:
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def shipped(variant: str | None = None) -> Path:
    """The folder of a model that comes with the package."""
    if variant not in (None, *VARIANTS):
        raise InputError(f"unknown variant {variant!r}; the variants are {', '.join(VARIANTS)}")
    return PRETRAINED / (variant or "default")
