"""Measure how far annotators agree, on the items that both labelled.

  qanom agreement news.db
  qanom agreement ada.csv ben.csv --json
  qanom agreement ada.csv --gold expert.csv

A FILE is an annotation project, one annotator's QANom CSV or JSONL, or a CSV in which several
workers labelled the same words. With --gold, or a project that has consolidated items, each
annotator is scored against those too, and their differences are listed.
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from qanom_seq2seq.cli.input_arguments import add_encoding_argument
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.escaping import one_line

if TYPE_CHECKING:
    from qanom_seq2seq.scoring.agreement import Measures, Review

_COLUMNS = {
    "ua_f1": "UA F1",
    "la_f1": "LA F1",
    "role_f1": "Role F1",
    "detection_accuracy": "Is verbal",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument(
        "--gold", type=Path, metavar="FILE", help="the labels to score each against"
    )
    parser.add_argument("--json", action="store_true", help="print every measure, from 0 to 1")
    add_encoding_argument(parser)


def run(args: argparse.Namespace) -> None:
    from qanom_seq2seq.scoring import agreement
    from qanom_seq2seq.web.annotation.results import read_reference, read_work

    work, consolidated = read_work(args.files, args.encoding)
    pairs = agreement.pairs(work)
    reference = read_reference(args.gold, args.encoding) if args.gold else consolidated
    reviews = agreement.reviews(work, reference)
    if args.gold and not reviews:
        raise InputError(f"{args.gold} has none of the items that the annotators labelled")
    if not pairs and not reviews:
        raise InputError("no word of any sentence is labelled by two annotators")
    mean = agreement.mean([pair.measures for pair in pairs])
    alone = agreement.unpaired(work) if len(work) > 1 else {}
    lacking = agreement.unreviewed(work, reference) if reference else {}
    if args.json:
        details = {
            "pairs": [pair.as_dict() for pair in pairs],
            "unpaired": alone,
            "not_in_reference": lacking,
            "annotators": [
                {**review.as_dict(), "feedback": [one.as_dict() for one in review.feedback]}
                for review in reviews
            ],
        }
        print(json.dumps(mean | details, indent=2))
        return
    rows = [(" and ".join(pair.names), f"{pair.items:,}", pair.measures) for pair in pairs]
    _print_table("Between annotators", rows + [("Mean of the pairs", "", mean)] * (len(rows) > 1))
    title = "Against gold" if args.gold else "Against consolidated"
    _print_table(title, [(one.name, f"{one.items:,}", one.measures) for one in reviews])
    _print_left_out("that nobody else labelled", alone)
    _print_left_out("that gold lacks" if args.gold else "not consolidated", lacking)
    print(f"Protocol: {agreement.PROTOCOL}")
    for review in reviews:
        _print_feedback(review)


def _print_table(title: str, rows: Sequence[tuple[str, str, "Measures"]]) -> None:
    if not rows:
        return
    lines = [[title, "Items", *_COLUMNS.values()]]
    for name, items, measures in rows:
        values = (measures[key] for key in _COLUMNS)
        lines.append(
            [one_line(name), items, *("-" if v is None else f"{100 * v:.1f}" for v in values)]
        )
    width = max(len(line[0]) for line in lines)
    for name, *cells in lines:
        print(name.ljust(width), *(cell.rjust(10) for cell in cells))
    print()


def _print_left_out(reason: str, counts: Mapping[str, int]) -> None:
    if listed := [f"{count:,} of {one_line(name)}" for name, count in counts.items() if count]:
        print(f"Left out, items {reason}: {', '.join(listed)}")


def _print_feedback(review: "Review") -> None:
    if review.feedback:
        print(f"\nFeedback for {one_line(review.name)}")
    for (sentence, predicate), differences in review.feedback:
        words = (
            f"[{word}]" if i == predicate.index else word for i, word in enumerate(sentence.tokens)
        )
        print(f"  {one_line(' '.join(words))}")
        for difference in differences:
            print(f"    {one_line(difference)}")
