"""Write the seq2seq generator as a stock T5, for AutoModelForSeq2SeqLM and AutoTokenizer."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", type=Path, help="the folder to write")
    parser.add_argument("--model", help="a model folder or Hub id (default: the shipped one)")


def run(args: argparse.Namespace) -> None:
    from qanom_seq2seq.huggingface.stock_t5 import export_t5

    export_t5(args.output, args.model)
