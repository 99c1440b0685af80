"""The stages that made the shipped weights, as FOLDER/default and FOLDER/fast.

    python benchmarks/train_shipped.py FOLDER PROSE.txt...

Stages that are finished are skipped, and one that was interrupted resumes.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from qanom_seq2seq.model.config import CONFIG_FILE, PARTS, ParserConfig, copy_part
from qanom_seq2seq.scheme import Sentence
from qanom_seq2seq.training.data import Data, public_data
from qanom_seq2seq.training.recipe import RECIPES
from qanom_seq2seq.training.run import Run, train

DETECTOR, GENERATOR = ["detector"], ["generator"]


def stage(run: Run, parts: list[str], **settings: Any) -> Path:
    if not (run.folder / CONFIG_FILE).exists():
        changed = {part: replace(getattr(run.recipe, part), **settings) for part in parts}
        print(run.folder.name, train(replace(run, recipe=replace(run.recipe, **changed)), parts))
    return run.folder


def join(folder: Path, detector: Path, generator: Path) -> Path:
    folder.mkdir(exist_ok=True)
    configs = copy_part(detector, folder, "detector"), copy_part(generator, folder, "generator")
    ParserConfig(*configs).write(folder)
    return folder


def train_teacher(out: Path, data: Data) -> Path:
    """A bert-base detector, and the default generator after half of QANom train."""
    recipe = RECIPES["default"]
    bert = {"base": "google-bert/bert-base-cased", "epochs": 1, "dense_epochs": 2}
    detector = stage(Run(out / "bert", data, recipe), DETECTOR, **bert)
    # Some of QANom's candidates are verbs that its tagger took for nouns. This unlearns that.
    tags = Data(annotated(data, "verb")[::2], data.dev, tagged=data.tagged)
    run = Run(out / "bert-tags", tags, recipe, detector)
    detector = stage(run, DETECTOR, epochs=1, learning_rate=2e-4)
    half = replace(data, train=annotated(data, "noun")[::2])
    generator = stage(Run(out / "first-half", half, recipe), GENERATOR, dense_epochs=0)
    return join(out / "teacher", detector, generator)


def train_detector(out: Path, data: Data, others: list[Path]) -> Path:
    """RoBERTa, which then learns the mean opinion of itself and the others, mostly on new text."""
    recipe = RECIPES["default"]
    model = stage(Run(out / "roberta", replace(data, unlabelled=[]), recipe), DETECTOR)
    words = replace(data, train=annotated(data, "noun")[::3] + annotated(data, "verb"), dense=[])
    run = Run(out / "ensemble", words, recipe, model, [model, *others])
    return stage(run, DETECTOR, epochs=1, learning_rate=3e-4)


def train_generator(out: Path, data: Data, teacher: Path) -> Path:
    recipe = RECIPES["default"]
    rest = Data(annotated(data, "noun")[1::2] + annotated(data, "verb"), data.dev)
    model = stage(Run(out / "second-half", rest, recipe, teacher), GENERATOR, learning_rate=4e-4)
    dense = Data(data.dense, data.dev)
    return stage(Run(out / "dense", dense, recipe, model), GENERATOR, learning_rate=2.5e-4)


def train_fast(out: Path, data: Data, teacher: Path) -> Path:
    recipe = RECIPES["fast"]
    little = Data(data.train[:300], data.dev, data.dense, data.tagged[:500])
    model = stage(Run(out / "warm-up", little, recipe), [*PARTS], dense_epochs=0)
    words = Data([], data.dev, data.dense, data.tagged[::2], data.unlabelled[::2])
    run = Run(out / "fast-detector", words, recipe, model, [teacher])
    model = stage(run, DETECTOR, dense_epochs=0)
    words = replace(data, train=data.train[::2], unlabelled=[])
    run = Run(out / "fast-more", words, recipe, model)
    detector = stage(run, DETECTOR, learning_rate=5e-4, dense_epochs=0)
    answers = Data([], data.dev, data.dense, unlabelled=data.unlabelled[::5])
    run = Run(out / "fast-generator", answers, recipe, model, [teacher])
    generator = stage(run, GENERATOR, learning_rate=1e-3, dense_epochs=0)
    return join(out / "fast-first", detector, generator)


def distil_detector(out: Path, data: Data, fast: Path, teacher: Path) -> Path:
    words = replace(data, train=annotated(data, "noun")[1::2] + annotated(data, "verb"))
    run = Run(out / "fast-last", words, RECIPES["fast"], fast, [teacher])
    return stage(run, DETECTOR, learning_rate=6e-4, dense_epochs=0)


def annotated(data: Data, pos: str) -> list[Sentence]:
    return [s for s in data.train if s.predicates and s.predicates[0].pos == pos]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("prose", type=Path, nargs="+")
    args = parser.parse_args()
    data = public_data(args.prose)
    labelled = replace(data, unlabelled=[])
    teacher = train_teacher(args.folder, labelled)
    fast = train_fast(args.folder, data, teacher)
    detector = train_detector(args.folder, data, [teacher, fast])
    join(args.folder / "default", detector, train_generator(args.folder, labelled, teacher))
    join(args.folder / "fast", distil_detector(args.folder, data, fast, detector), fast)


if __name__ == "__main__":
    main()
