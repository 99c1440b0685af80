"""The study's settings, and each arm's results as a small file that a run can go on from."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import mean, stdev

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.studies.findings import Findings, Spread

PLAIN = "bert"
"""The arm without further pre-training."""
TASKS = {
    f"{pos}s {portion:.0%}": (pos, portion) for pos in ("noun", "verb") for portion in (0.1, 1.0)
}


@dataclass(frozen=True)
class Settings:
    """The scale of the study, which is the same for every arm."""

    base: str = "google-bert/bert-base-cased"
    pairs: int = 15_000
    epochs: int = 3
    probe_steps: int = 300
    seeds: int = 3


@dataclass
class ArmResults:
    arm: str
    run: Json
    """What the figures depend on. A run with anything else may not add to them."""
    exact_match: float | None = None
    f1: dict[str, list[float]] = field(default_factory=dict)
    """For each task, the score of each seed so far."""

    @classmethod
    def open(cls, path: Path, arm: str, run: Json) -> "ArmResults":
        """What an earlier run left at `path`, or else no results."""
        if not path.exists():
            return cls(arm, run)
        try:
            results = cls(**json.loads(path.read_bytes()))
        except (ValueError, TypeError):
            raise InputError(
                f"{path} is not the results of an arm; choose another folder"
            ) from None
        if not results.f1 and list(path.parent.iterdir()) == [path]:  # That run got nowhere.
            return cls(arm, run)
        if changed := [key for key in run if results.run.get(key) != run[key]]:
            raise InputError(
                f"{path} comes from a run with other settings ({', '.join(changed)}); "
                "choose another folder"
            )
        return results

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")
        partial.replace(path)


def tables(arms: Sequence[ArmResults], seeds: int) -> list[Findings]:
    tasks = [task for task in TASKS if task in arms[0].f1]
    scores = {r.arm: [_spread(r.f1[task][:seeds]) for task in tasks] for r in arms}
    found = [Findings("Role labelling F1: mean ± deviation over seeds", tasks, scores, "bars")]
    if checks := {r.arm: [r.exact_match] for r in arms if r.arm != PLAIN}:
        found.append(Findings("Pre-training: held-out questions", ["exact match"], checks))
    return found


def _spread(scores: Sequence[float]) -> Spread:
    return Spread(mean(scores), stdev(scores) if len(scores) > 1 else None)
