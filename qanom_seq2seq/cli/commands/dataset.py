"""Export the QANom corpus as a Hugging Face dataset.

After `qanom dataset export qanom`, the stock datasets.load_dataset("qanom") reads it.
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    export = actions.add_parser("export", help="write Parquet files and a card")
    export.add_argument("folder", type=Path, metavar="DIR", help="where to write them")


def run(args: argparse.Namespace) -> None:
    from qanom_seq2seq.huggingface.dataset_export import export_dataset

    export_dataset(args.folder)
    print(f"Wrote {args.folder}. Read it with datasets.load_dataset({str(args.folder)!r}).")
