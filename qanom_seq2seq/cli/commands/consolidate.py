"""Merge several annotators' labels automatically.

  qanom consolidate ada.csv ben.csv -o merged.csv
  qanom consolidate news.db -o merged.jsonl

This is the merge that a consolidator starts from in `qanom annotate`. A FILE is anything that
`qanom agreement` reads. It writes the items that two or more labelled. Those that a project's
consolidator has settled keep that label, and the project is not changed.
"""

import argparse
import sys
from pathlib import Path

from qanom_seq2seq.cli.input_arguments import add_encoding_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE")
    add("-o", "--output", type=Path, metavar="OUT", help=".csv or .jsonl (default: print the CSV)")
    add("--overwrite", action="store_true", help="replace OUT if it exists")
    add_encoding_argument(parser)


def run(args: argparse.Namespace) -> None:
    from qanom_seq2seq.formats.qanom_csv import write_qanom_csv
    from qanom_seq2seq.jobs.overwriting import check_not_an_input
    from qanom_seq2seq.scoring.consolidation import consolidate
    from qanom_seq2seq.web.annotation.export import export
    from qanom_seq2seq.web.annotation.results import read_work

    check_not_an_input(args.output, args.files)
    merged, alone = consolidate(*read_work(args.files, args.encoding))
    if args.output:
        export(merged, args.output, args.overwrite)
    else:
        write_qanom_csv(merged, sys.stdout)
    count = sum(len(sentence.predicates) for sentence in merged)
    print(f"Items written: {count:,}. Left out, with one annotator: {alone:,}.", file=sys.stderr)
