"""The arguments of `qanom parse`."""

import argparse
from pathlib import Path

from qanom_seq2seq.cli.input_arguments import add_input_arguments
from qanom_seq2seq.cli.model_arguments import add_model_arguments
from qanom_seq2seq.jobs.output_formats import OUTPUT_FORMATS
from qanom_seq2seq.parser.request import Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser.add_argument_group("input"))
    add_output_arguments(parser.add_argument_group("output"), OUTPUT_FORMATS)
    _add_parsing(parser.add_argument_group("parsing"))
    add_model_arguments(parser)
    _add_engine(parser.add_argument_group("engine"))


def add_output_arguments(group: argparse._ArgumentGroup, formats: tuple[str, ...]) -> None:
    group.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="default: standard output; .gz compresses"
    )
    group.add_argument(
        "--format",
        choices=formats,
        help="default: by OUT's name, view on a terminal, jsonl in a pipe",
    )
    existing = group.add_mutually_exclusive_group()
    existing.add_argument("--resume", action="store_true", help="go on from where a run stopped")
    existing.add_argument("--overwrite", action="store_true", help="replace OUT if it exists")


def _add_parsing(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    calibrated = "(default: the model's own)"
    add("--threshold", type=float, metavar="P", help=f"least score of a predicate {calibrated}")
    add("--answer-threshold", type=float, metavar="P", help=f"least of an answer {calibrated}")
    add(
        "--batch-size",
        type=int,
        metavar="N",
        default=Options.batch_size,
        help="default: %(default)s",
    )
    add(
        "--all-candidates",
        "--return-all-candidates",
        dest="return_all_candidates",
        action="store_true",
        help="also give the candidates that are not verbal",
    )
    add(
        "--detect-only",
        "--no-generate-qas",
        dest="generate_qas",
        action="store_false",
        help="find predicates, and ask no questions",
    )
    add("--verbs", action="store_true", help="parse verbs too")
    add("--copula", action="store_true", help='parse "be" as a main verb too')
    add("--events-only", action="store_true", help="leave out nouns for persons and things")
    add("--nouns", type=Path, metavar="FILE", help="your own nouns, each with its verb, a line")
    add("--context", type=int, default=0, metavar="N", help="answer from N earlier sentences too")
    add("--statements", action="store_true", help="put each predicate and answer as a sentence")
    add("--contextualize", action="store_true", help="name the other answers in each question")
    add("--beams", type=int, default=1, metavar="N", help="beam search, for the seq2seq generator")
    add(
        "--gold-predicates",
        action="store_true",
        help="parse the verbal predicates that QANom CSV or Bank JSONL marks; detect none",
    )


def _add_engine(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--engine", choices=("local", "ray"), default="local", help="default: local, this process")
    add("--workers", type=int, metavar="N", help="Ray's parsers (default: one a GPU, or by CPUs)")
    add("--ray-address", metavar="ADDRESS", help="a running cluster (default: start one here)")
