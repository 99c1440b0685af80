"""The detector and the generator as a run begins: new, or from an earlier model."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from torch import nn

from qanom_seq2seq.model import hub
from qanom_seq2seq.model.config import DetectorConfig, GeneratorConfig, ParserConfig
from qanom_seq2seq.model.detector import Detector
from qanom_seq2seq.model.generators import AnyGenerator, new_generator
from qanom_seq2seq.model.parts import trainable_part
from qanom_seq2seq.model.stored import StoredModel
from qanom_seq2seq.model.traits import TraitHeads
from qanom_seq2seq.training.recipe import Recipe


def stored_part(folder: Path, part: str, dropout: float = 0.0) -> Any:
    stored = StoredModel.read(folder, ParserConfig.read(folder))
    return trainable_part(stored, part, dropout, str(folder))


def first_detector(recipe: Recipe, init: Path | None, needs_traits: bool) -> Detector:
    own = recipe.detector
    if not init:
        return Detector(DetectorConfig(*hub.pin(own.base), own.layers, own.rank), own.dropout)
    detector = stored_part(init, "detector", own.dropout)
    if needs_traits and not detector.config.has_traits:
        detector.config = replace(detector.config, has_traits=True)
        detector.traits = TraitHeads(detector.head.in_features)
    return detector


def first_generator(recipe: Recipe, init: Path | None) -> AnyGenerator:
    """Both kinds read the same source, so either can start from the other's encoder."""
    own, kind = recipe.generator, recipe.generator_kind
    if not init:
        config = GeneratorConfig(*hub.pin(own.base), own.layers, own.rank, kind=kind)
        return new_generator(config, own.dropout)
    old = stored_part(init, "generator", own.dropout)
    if not recipe.new_decoder:
        return old
    base, revision, rank = old.config.base, old.config.revision, old.config.rank
    new = new_generator(GeneratorConfig(base, revision, own.layers, rank, kind=kind), own.dropout)
    for name in ("embedding", "encoder", "encoder_norm"):
        getattr(new.backbone, name).load_state_dict(getattr(old.backbone, name).state_dict())
    return new


def encoder_layers(model: Any) -> nn.ModuleList:
    """From the lowest up."""
    encoder = model.backbone.encoder
    return encoder.layer if isinstance(model, Detector) else encoder
