"""A training run, from data and a recipe to a model folder."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.model.card import write_card
from qanom_seq2seq.model.config import (
    PARTS,
    RESULTS_FILE,
    ParserConfig,
    copy_part,
    digest,
    shipped,
    weights_file,
)
from qanom_seq2seq.model.lora import load_trained, merge_adapters, save_trained
from qanom_seq2seq.parser.predicates import detect
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import Sentence
from qanom_seq2seq.training.calibration import (
    DevScores,
    calibrate_context,
    calibrate_detector,
    calibrate_generator,
)
from qanom_seq2seq.training.data import Data
from qanom_seq2seq.training.detection import DetectionTask
from qanom_seq2seq.training.first_models import (
    encoder_layers,
    first_detector,
    first_generator,
    stored_part,
)
from qanom_seq2seq.training.frozen import round_frozen_layers
from qanom_seq2seq.training.generation import GenerationTask
from qanom_seq2seq.training.loop import Schedule, fit, start_accelerator
from qanom_seq2seq.training.recipe import PartRecipe, Recipe
from qanom_seq2seq.training.saving import writing
from qanom_seq2seq.training.sequences import WritingTask

CHECKPOINTS = "checkpoints"

_DENSE_RATE = 0.4
"""The last stage's learning rate, as a share of the main stage's."""
_TAUGHT_THRESHOLD = 0.2
"""Doubtful nouns are worth a teacher's opinion too."""


def _generation_task(model: Any, teachers: Sequence[Any]) -> Any:
    return (WritingTask if model.config.kind == "seq2seq" else GenerationTask)(model, teachers)


_TASK_AND_CALIBRATION: dict[str, tuple[Any, Any]] = {
    "detector": (DetectionTask, calibrate_detector),
    "generator": (_generation_task, calibrate_generator),
}


@dataclass(frozen=True)
class Run:
    folder: Path
    data: Data
    recipe: Recipe
    init: Path | None = None
    """A model to go on from, whose architecture then replaces the recipe's."""
    teachers: Sequence[Path] = ()
    """Models whose averaged probabilities are targets, beside the annotation."""


def check_output(folder: Path) -> None:
    """Refuse a folder that holds anything but an unfinished run."""
    has_files = any(path.is_file() for path in folder.rglob("*"))
    if has_files and not any(folder.glob(f"{CHECKPOINTS}/*.run")):
        raise InputError(f"{folder} is not empty; train into a new folder")


def train(run: Run, parts: Sequence[str] = PARTS) -> DevScores:
    """Train some parts, copy the others from `run.init` or the shipped model, and give dev scores.

    The same call after an interruption goes on from the last checkpoint.
    """
    accelerator = start_accelerator()
    with accelerator.main_process_first():
        _claim(run, parts)
    trained = {part: train_part(run, part) for part in parts}
    scores = {key: value for _, scores in trained.values() for key, value in scores.items()}
    if accelerator.is_main_process:
        configs = {part: config for part, (config, _) in trained.items()}
        with writing(run.folder):
            for part in set(PARTS) - set(parts):
                configs[part] = copy_part(run.init or shipped(), run.folder, part)
            ParserConfig(**configs).write(run.folder)
            results = {"trained_on": _describe(run.data), "scores": {"dev": scores}}
            (run.folder / RESULTS_FILE).write_text(json.dumps(results, indent=2), encoding="utf-8")
            write_card(run.folder)
        shutil.rmtree(run.folder / CHECKPOINTS)
    accelerator.wait_for_everyone()
    accelerator.end_training()
    return scores


def train_part(run: Run, part: str) -> tuple[Any, DevScores]:
    """Train the detector or the generator, write its weights, and calibrate them as written."""
    accelerator = start_accelerator()
    task_kind, calibrate = _TASK_AND_CALIBRATION[part]
    recipe: PartRecipe = getattr(run.recipe, part)
    torch.manual_seed(run.recipe.seed)
    model: Any
    if part == "detector":
        model = first_detector(run.recipe, run.init, needs_traits=bool(run.data.plain))
    else:
        model = first_generator(run.recipe, run.init)
    task = task_kind(model, [_teacher(folder, part) for folder in run.teachers])
    data = _with_taught_predicates(run) if part == "generator" and run.teachers else run.data

    trained = [weight for weight in model.parameters() if weight.requires_grad]
    first = [weight.detach().clone() for weight in trained if recipe.init_share]
    main, dense = task.stages(data)
    round_frozen_layers(task)
    if recipe.frozen_layers:
        encoder_layers(model)[: recipe.frozen_layers].requires_grad_(False)
    if not main:
        raise InputError(f"the training data holds nothing for the {part} to learn from")
    for stage, examples, epochs, rate in (
        (part, main, recipe.epochs, recipe.learning_rate),
        (f"{part}-dense", dense, recipe.dense_epochs, recipe.learning_rate * _DENSE_RATE),
    ):
        if examples and epochs:
            schedule = Schedule(
                epochs,
                recipe.batch_size,
                rate,
                run.recipe.seed,
                run.recipe.max_steps,
                checkpoint_seconds=run.recipe.checkpoint_seconds,
            )
            fit(
                task,
                examples,
                task.collate,
                schedule,
                length=task.length,
                evaluate=lambda: calibrate(model, data.dev)[1],
                checkpoint=run.folder / CHECKPOINTS / f"{stage}.pt",
                name=stage,
            )

    if not accelerator.is_main_process:
        return model.config, {}
    for weight in trained:
        weight.requires_grad_()  # That marks it as one to save.
    for weight, before in zip(trained, first, strict=False):
        weight.data.lerp_(before.to(weight.device), recipe.init_share)
    path = weights_file(run.folder, part)
    with writing(path):
        save_trained(model, path, torch.float16 if model.config.rank else torch.float32)
    load_trained(model, path)
    with accelerator.autocast():
        model.config, scores = calibrate(model, data.dev)
        if part == "generator" and model.config.kind == "pointer" and data.linked_dev:
            model.config, more = calibrate_context(model, data.linked_dev)
            scores |= more
    return model.config, scores


def _teacher(folder: Path, part: str) -> Any:
    model = stored_part(folder, part)
    merge_adapters(model)
    return model.requires_grad_(False).eval().to(start_accelerator().device)


def _with_taught_predicates(run: Run) -> Data:
    """Add to the unlabelled text its predicates, and the verbs of text annotated for nouns only."""
    annotated = [*run.data.train, *run.data.dense]
    known = {(s.tokens, p.index) for s in annotated for p in s.predicates if p.is_verbal}
    texts = dict.fromkeys(s.tokens for s in (*annotated, *run.data.texts_to_teach()))
    detector = _teacher(run.teachers[0], "detector")
    options = Options(_TAUGHT_THRESHOLD, verbs=True, copula=detector.config.has_traits)
    with start_accelerator().autocast():
        found = detect(detector, [Sentence(tokens) for tokens in texts], options)
    unlabelled = [
        replace(s, predicates=tuple(p for p in s.predicates if (s.tokens, p.index) not in known))
        for s in found
    ]
    return replace(run.data, unlabelled=unlabelled)


def _claim(run: Run, parts: Sequence[str]) -> None:
    """Mark the folder as this run's, so that a different run never resumes its checkpoints."""
    check_output(run.folder)
    models = [digest(folder) for folder in (run.init, *run.teachers) if folder]
    identity = repr((run.data, replace(run.recipe, checkpoint_seconds=0), models, list(parts)))
    mark = run.folder / CHECKPOINTS / f"{hashlib.sha256(identity.encode()).hexdigest()}.run"
    mark.parent.mkdir(parents=True, exist_ok=True)
    if any(other != mark for other in mark.parent.glob("*.run")) and any(mark.parent.glob("*.pt")):
        raise InputError(
            f"{run.folder} holds an unfinished run with other data or settings; "
            "repeat its command to resume it, or train into a new folder"
        )
    for other in set(mark.parent.glob("*.run")) - {mark}:
        other.unlink(missing_ok=True)
    mark.touch()


def _describe(data: Data) -> str:
    sentences = [*data.train, *data.dense, *(s for passage in data.plain for s in passage)]
    predicates = sum(p.is_verbal for sentence in sentences for p in sentence.predicates)
    return (
        f"{predicates:,} annotated predicates in {len({s.tokens for s in sentences}):,} sentences."
    )
