"""The arguments that choose a model, for every command that parses."""

import argparse
from typing import TYPE_CHECKING

from qanom_seq2seq.model.config import DTYPES, VARIANTS

if TYPE_CHECKING:
    from qanom_seq2seq.parser.parser import Parser


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    choice = group.add_mutually_exclusive_group()
    choice.add_argument("--model", help="a model folder or Hub id (default: the shipped model)")
    choice.add_argument("--variant", choices=VARIANTS, help="which shipped model to use")
    group.add_argument("--device", help="cpu, cuda, cuda:1... (default: a GPU if there is one)")
    group.add_argument(
        "--dtype", choices=DTYPES, help="float32 is exact (default: the fastest here)"
    )


def load_parser(args: argparse.Namespace) -> "Parser":
    from qanom_seq2seq.parser.parser import Parser

    return Parser.load(args.model, variant=args.variant, device=args.device, dtype=args.dtype)
