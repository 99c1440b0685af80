"""Rebuild the noun and verb tables from WordNet, the suffix rules and the train split.

  qanom lexicon qanom_seq2seq/pretrained/lexicon

Needs WordNet 3.0 where NLTK can find it: python -m nltk.downloader wordnet
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write the tables")


def run(args: argparse.Namespace) -> None:
    from qanom_seq2seq.corpora.qasrl import load_qanom
    from qanom_seq2seq.text.lexicon.rebuild import build_tables
    from qanom_seq2seq.text.lexicon.wordnet import read_wordnet

    files = build_tables(read_wordnet(), load_qanom("train"))
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (args.folder / name).write_text(text, encoding="utf-8", newline="\n")
        print(f"{args.folder / name}: {len(text.splitlines()):,} entries")
