"""The arguments of `qanom parse`."""

import argparse
from pathlib import Path

from qanom_seq2seq.cli.model_arguments import add_model_arguments
from qanom_seq2seq.formats.inputs import INPUT_FORMATS
from qanom_seq2seq.jobs.output_formats import OUTPUT_FORMATS
from qanom_seq2seq.parser.request import Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser.add_argument_group("input"))
    _add_output(parser.add_argument_group("output"))
    _add_parsing(parser.add_argument_group("parsing"))
    add_model_arguments(parser)
    _add_engine(parser.add_argument_group("engine"))


def add_input_arguments(group: argparse._ActionsContainer) -> None:
    add = group.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="or folder (default: standard input)")
    add("--text", action="append", help="parse this text; may be repeated")
    add("--input-format", choices=INPUT_FORMATS, help="default: by each file's name")
    add("--lines", action="store_true", help="a record a line of plain text, not a paragraph")
    add("--text-column", metavar="NAME", help="default: text, sentence, body...")
    add("--id-column", metavar="NAME", help="default: id, qasrl_id, sent_id...")
    add("--encoding", default="utf-8", help="such as cp1252 or utf-16 (default: utf-8)")


def _add_output(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="default: standard output; .gz compresses"
    )
    group.add_argument(
        "--format",
        choices=OUTPUT_FORMATS,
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
