"""Run each arm: pre-train its encoder, compute its features once, and probe them."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.studies.findings import Findings
from qanom_seq2seq.studies.frames import UP_EWT_DEV, UP_EWT_TEST, Labelled, read_frames, sample
from qanom_seq2seq.studies.quase.encoder import SentenceEncoder
from qanom_seq2seq.studies.quase.pretraining import METHOD, pretrain
from qanom_seq2seq.studies.quase.probe import Instance, instances_of, probe
from qanom_seq2seq.studies.quase.questions import draw_passages, source_names
from qanom_seq2seq.studies.quase.saved_scores import PLAIN, TASKS, ArmResults, Settings, tables
from qanom_seq2seq.training.loop import start_accelerator

# cuDNN's attention is left out: it plans anew for each shape, and few of our batches share one.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def study_quase(
    folder: Path,
    arms: Sequence[str],
    settings: Settings,
    train: Path | None,
    test: Path | None,
    limit: int | None,
) -> list[Findings]:
    """Do what `folder` does not hold yet. Arms share no file, so they may run as separate jobs."""
    if start_accelerator().num_processes > 1:
        raise InputError("the study runs in one process; to use more, give each its own --arms")
    data = ProbeData(
        sample(read_frames(train or data_file(UP_EWT_DEV)), limit),
        sample(read_frames(test or data_file(UP_EWT_TEST)), limit),
    )
    names = [_name(arm) for arm in arms]
    if len(set(names)) < len(names):
        raise InputError(f"two arms have the same name: {', '.join(names)}")
    jobs = [Arm(arm, folder / name, data, settings) for arm, name in zip(arms, names, strict=True)]
    with sdpa_kernel(_ATTENTION):
        return tables([job.finish() for job in jobs], settings.seeds)


def _name(arm: str) -> str:
    return arm if arm == PLAIN else "+".join(Path(name).name for name in source_names(arm))


class ProbeData:
    """The sentences that have a noun or verb to label, and each task's instances in them."""

    def __init__(self, train: Sequence[Labelled], test: Sequence[Labelled]) -> None:
        train, test = (
            [s for s in part if any(frame.pos in ("noun", "verb") for frame in s.frames)]
            for part in (train, test)
        )
        self.sentences = [sentence.tokens for sentence in (*train, *test)]
        parts = instances_of(train), instances_of(test, sum(len(s.tokens) for s in train))
        self.digest = _digest(parts, self.sentences)
        self.tasks: dict[str, list[list[Instance]]] = {}
        for task, (pos, _) in TASKS.items():
            chosen = [[each for each in part if each.frame.pos == pos] for part in parts]
            if all(chosen):
                self.tasks[task] = chosen
        if not self.tasks:
            raise InputError('both files of the probe need frames whose pos is "noun", or "verb"')


class Arm:
    """Opening an arm reads and checks its data, so that no mistake surfaces hours into a run."""

    def __init__(self, arm: str, folder: Path, data: ProbeData, settings: Settings) -> None:
        self.folder, self.data, self.settings = folder, data, settings
        self.passages = None if arm == PLAIN else draw_passages(arm, settings.pairs)
        run: Json = asdict(settings) | {"data": _digest(data.digest, self.passages)}
        if self.passages:
            run["method"] = METHOD
        del run["seeds"]  # More seeds only add to the results.
        self.path = folder / "results.json"
        self.results = ArmResults.open(self.path, folder.name, run)

    def finish(self) -> ArmResults:
        self.results.save(self.path)
        features, steps = None, self.settings.probe_steps
        for seed in range(self.settings.seeds):
            for task, (train, test) in self.data.tasks.items():
                scores = self.results.f1.setdefault(task, [])
                if seed == len(scores):
                    features = self._features() if features is None else features
                    portion = TASKS[task][1]
                    scores.append(
                        probe(features, train, test, portion=portion, steps=steps, seed=seed)
                    )
                    self.results.save(self.path)
        return self.results

    def _features(self) -> Tensor:
        """Each dimension is standardised, so that no encoder gains by its scale."""
        device = start_accelerator().device
        table = torch.cat(self._encoder().to(device).features(self.data.sentences)).to(device)
        return (table - table.mean(0)) / table.std(0).clamp(min=1e-6)

    def _encoder(self) -> SentenceEncoder:
        if self.passages is None:
            return SentenceEncoder(self.settings.base)
        saved, checkpoint = self.folder / "encoder", self.folder / "checkpoint.pt"
        if saved.exists():
            return SentenceEncoder(saved)
        encoder, self.results.exact_match = pretrain(
            self.settings.base, *self.passages, self.settings.epochs, checkpoint
        )
        self.results.save(self.path)
        encoder.save(saved)
        checkpoint.unlink()
        return encoder


def _digest(*data: object) -> str:
    return hashlib.sha256(repr(data).encode()).hexdigest()[:16]
