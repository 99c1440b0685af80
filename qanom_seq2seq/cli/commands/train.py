"""Train the detector and the generator, and write a model folder.

Without --train, the data is every public corpus. To resume after an interruption, repeat the
command. For several processes or GPUs: accelerate launch -m qanom_seq2seq train ...
"""

import argparse
from dataclasses import replace
from pathlib import Path

from qanom_seq2seq.cli.input_arguments import add_encoding_argument, chosen_files
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.inputs import ReadOptions
from qanom_seq2seq.model.config import GENERATORS, PARTS, VARIANTS
from qanom_seq2seq.training.recipe import RECIPES, Recipe

_ARCHITECTURE = {
    "base": (str, "the base model, a Hub id or a folder"),
    "layers": (int, "how many of its layers to keep (of the generator's decoder)"),
    "rank": (int, "the rank of the LoRA adapters, or 0 to train every weight"),
}
_SCHEDULE = {
    "epochs": (int, "passes over all the data"),
    "dense_epochs": (int, "further passes over the dense data"),
    "learning_rate": (float, "the peak learning rate"),
    "batch_size": (int, "examples a step, over all processes"),
    "dropout": (float, "the dropout rate"),
    "init_share": (float, "the share of --init's weights to average back in at the end"),
    "frozen_layers": (int, "how many of the encoder's lowest layers to leave as they are"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", type=Path, help="the model folder to write")
    parser.add_argument("--only", choices=PARTS, help="train one part, and copy the other")
    parser.add_argument("--init", metavar="MODEL", help="go on from a variant or a folder")
    parser.add_argument("--variant", choices=RECIPES, help="whose recipe gives the defaults")
    parser.add_argument("--generator", choices=GENERATORS, help="its kind (default: pointer)")
    parser.add_argument("--teacher", nargs="+", default=[], metavar="MODEL", help="distil these")
    parser.add_argument("--device", choices=("cpu", "cuda"), help="default: cuda if there is one")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--max-steps", type=int, metavar="N", help="end each stage after N steps")
    parser.add_argument("--checkpoint-seconds", type=float, default=120, metavar="S")

    data = parser.add_argument_group("data (QANom CSV, QA-SRL Bank JSONL or parse JSONL)")
    for name, text in {
        "train": "annotated files to learn from",
        "dev": "annotated files to calibrate on (default: a tenth of --train)",
        "dense": "thoroughly annotated files, for a last stage",
        "unlabelled": "text for the teachers to label, in any format that `parse` reads",
    }.items():
        data.add_argument(f"--{name}", nargs="+", type=Path, default=[], metavar="FILE", help=text)
    add_encoding_argument(data)

    for part in PARTS:
        group = parser.add_argument_group(part)
        for name, (kind, text) in (_ARCHITECTURE | _SCHEDULE).items():
            default = getattr(getattr(RECIPES["default"], part), name)
            shown = "all" if default is None else default
            flag = f"--{part}-{name.replace('_', '-')}"
            group.add_argument(flag, type=kind, metavar="X", help=f"{text} ({shown})")


def run(args: argparse.Namespace) -> None:
    recipe = _recipe(args)
    if (args.dev or args.dense) and not args.train:
        raise InputError("--dev and --dense need --train")
    if args.unlabelled and not args.teacher:
        raise InputError("--unlabelled needs a --teacher to label it")

    from qanom_seq2seq.model.hub import locate
    from qanom_seq2seq.training.data import own_data, public_data
    from qanom_seq2seq.training.loop import start_accelerator
    from qanom_seq2seq.training.run import Run, check_output, train

    def find(name: str) -> Path:
        return locate(None, name) if name in VARIANTS else locate(name)

    check_output(args.output)
    start_accelerator(args.device)
    init, teachers = args.init and find(args.init), [find(name) for name in args.teacher]
    texts = args.unlabelled and chosen_files(args.unlabelled, ReadOptions(encoding=args.encoding))
    if args.train:
        data = own_data(args.train, args.dev, args.dense, texts, args.encoding)
    else:
        data = public_data(texts, args.encoding)
    scores = train(
        Run(args.output, data, recipe, init, teachers), [args.only] if args.only else PARTS
    )
    for name, value in scores.items():
        print(f"dev {name}: {value:.3f}")


def _recipe(args: argparse.Namespace) -> Recipe:
    if args.max_steps is not None and args.max_steps < 1:
        raise InputError(f"--max-steps must be at least 1, not {args.max_steps}")
    recipe = RECIPES[args.variant or (args.init if args.init in VARIANTS else "default")]
    if args.generator:
        recipe = recipe.with_generator(args.generator)
    for part in PARTS:
        options = {name: getattr(args, f"{part}_{name}") for name in _ARCHITECTURE | _SCHEDULE}
        given = {name: value for name, value in options.items() if value is not None}
        if args.init and (fixed := given.keys() & _ARCHITECTURE.keys()):
            raise InputError(f"--init fixes the architecture, so leave out --{part}-{min(fixed)}")
        if given.get("init_share") and not args.init:
            raise InputError(f"--{part}-init-share needs --init")
        is_continued = bool(args.init) and not (part == "generator" and args.generator)
        settings = getattr(recipe, part).adjusted(given, is_continued)
        recipe = replace(recipe, **{part: settings})
    return replace(
        recipe, seed=args.seed, max_steps=args.max_steps, checkpoint_seconds=args.checkpoint_seconds
    )
