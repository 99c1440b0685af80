"""The settings of a training run. No torch."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from qanom_seq2seq.errors import InputError


@dataclass(frozen=True)
class PartRecipe:
    """How the detector or the generator is trained."""

    base: str
    layers: int | None
    rank: int
    epochs: int
    dense_epochs: int
    learning_rate: float
    batch_size: int = 16
    dropout: float = 0.0
    init_share: float = 0.0
    """Of the weights that training began with, in the average that it ends with."""
    frozen_layers: int = 0
    """So many of the encoder's lowest layers stay as they are, and need no gradient."""

    def __post_init__(self) -> None:
        least = dict.fromkeys(("layers", "epochs", "batch_size"), 1)
        least |= dict.fromkeys(("rank", "dense_epochs", "frozen_layers"), 0)
        for name, bound in least.items():
            if (value := getattr(self, name)) is not None and value < bound:
                raise InputError(f"{name} must be at least {bound}, not {value}")
        if not self.learning_rate > 0:
            raise InputError(f"learning_rate must be above 0, not {self.learning_rate}")
        for name in ("dropout", "init_share"):
            if not 0 <= getattr(self, name) < 1:
                raise InputError(f"{name} must be from 0 to below 1, not {getattr(self, name)}")

    def adjusted(self, given: Mapping[str, Any], is_continued: bool) -> "PartRecipe":
        """With a user's settings. Trained adapters and full weights default to a gentler rate."""
        rate = self.learning_rate * (0.3 if is_continued else 0.1 if given.get("rank") == 0 else 1)
        return replace(self, **{"learning_rate": rate, **given})


@dataclass(frozen=True)
class Recipe:
    detector: PartRecipe
    generator: PartRecipe
    seed: int = 0
    max_steps: int | None = None
    """Of each stage."""
    checkpoint_seconds: float = 120
    generator_kind: str = "pointer"
    new_decoder: bool = False
    """Whether a model to go on from gives the generator only its encoder."""

    def with_generator(self, kind: str) -> "Recipe":
        """The same base model, trained as that kind of generator is."""
        usual = RECIPES["seq2seq" if kind == "seq2seq" else "default"].generator
        own = self.generator
        generator = own if kind == self.generator_kind else replace(usual, base=own.base)
        return replace(self, generator=generator, generator_kind=kind, new_decoder=True)


RECIPES = {
    "default": Recipe(
        PartRecipe("FacebookAI/roberta-base", None, 16, 2, 0, 5e-4),
        PartRecipe("google/flan-t5-base", 2, 16, 1, 1, 7e-4),
    ),
    "fast": Recipe(
        PartRecipe("sentence-transformers/all-MiniLM-L12-v2", 6, 32, 1, 1, 1e-3),
        PartRecipe("google/flan-t5-small", 2, 32, 1, 1, 1.5e-3),
    ),
    "seq2seq": Recipe(
        PartRecipe("FacebookAI/roberta-base", None, 16, 2, 0, 5e-4),
        PartRecipe("google/flan-t5-base", None, 16, 1, 1, 1.2e-3),
        generator_kind="seq2seq",
    ),
    "teacher": Recipe(
        PartRecipe("FacebookAI/roberta-large", None, 32, 3, 0, 3e-4, 32, 0.1),
        PartRecipe("google/flan-t5-large", 2, 32, 2, 1, 6e-4, 64, 0.1),
    ),
}
