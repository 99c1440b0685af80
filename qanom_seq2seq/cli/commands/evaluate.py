"""Score a system's output against gold annotation.

Each file may be QANom CSV, QA-SRL Bank JSONL or the JSONL of `qanom parse`, gzipped or not.
SYSTEM may also be the dataset's rows as JSONL, with what a seq2seq model wrote as "prediction".
In place of a file, name a split: train, dev or test for QANom, or qasrl-gs:dev, qasrl-bank:test.

  qanom evaluate parsed.jsonl dev --end-to-end --bootstrap --by role --html errors.html
"""

import argparse
import json
from pathlib import Path

from qanom_seq2seq.cli.input_arguments import add_encoding_argument
from qanom_seq2seq.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("system", metavar="SYSTEM", help="the system's output")
    parser.add_argument("gold", metavar="GOLD", help="the gold annotation, or a corpus split")
    add_encoding_argument(parser)

    rules = parser.add_argument_group("protocol")
    rules.add_argument(
        "--protocol",
        choices=("paper", "authors"),
        default="paper",
        help="follow the paper's text (the default) or its authors' scoring code",
    )
    rules.add_argument(
        "--end-to-end",
        action="store_true",
        help="charge for the arguments of missed and spurious predicates",
    )
    rules.add_argument(
        "--iou", type=float, default=0.3, help="the overlap at which answers match (default: 0.3)"
    )
    rules.add_argument(
        "--complete-gold",
        action="store_true",
        help="take every word that GOLD does not list for a negative (wrong for QANom's splits)",
    )

    analysis = parser.add_argument_group("analysis")
    analysis.add_argument("--bootstrap", action="store_true", help="give 95%% intervals")
    analysis.add_argument("--compare", metavar="OTHER", help="test SYSTEM against a second system")
    analysis.add_argument(
        "--samples", type=int, default=1000, metavar="N", help="for those two (default: 1000)"
    )
    analysis.add_argument("--seed", type=int, default=0, help="for those two (default: 0)")
    analysis.add_argument(
        "--by",
        choices=("role", "domain"),
        action="append",
        default=[],
        help="break the scores down; give it twice for both",
    )

    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print JSON, with values from 0 to 1")
    output.add_argument(
        "--html", type=Path, metavar="FILE", help="write a page of the errors, beside the gold"
    )
    output.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def run(args: argparse.Namespace) -> None:
    from qanom_seq2seq import scoring
    from qanom_seq2seq.corpora.qasrl import read_file_or_split
    from qanom_seq2seq.jobs.overwriting import check_not_an_input
    from qanom_seq2seq.scoring.report import error_report
    from qanom_seq2seq.scoring.summary import Comparison, Summary

    if args.html:
        check_not_an_input(args.html, [args.system, args.gold, args.compare])
        if args.html.exists() and not args.overwrite:
            raise InputError(f"{args.html} exists; add --overwrite to replace it")
    gold = read_file_or_split(args.gold, loose_ranges=True, encoding=args.encoding)

    def score(name: str) -> scoring.Scores:
        system = read_file_or_split(name, loose_ranges=True, encoding=args.encoding)
        return scoring.score(
            system,
            gold,
            args.protocol,
            args.end_to_end,
            iou=args.iou,
            complete_gold=args.complete_gold,
        )

    scores, comparison = score(args.system), None
    if args.compare:
        other = score(args.compare)
        differences = scoring.compare(scores, other, args.samples, args.seed)
        comparison = Comparison(args.compare, other, differences)
    summary = Summary(
        scores,
        scoring.bootstrap(scores, args.samples, args.seed) if args.bootstrap else None,
        comparison,
        scoring.by_role(scores) if "role" in args.by else None,
        scoring.by_domain(scores) if "domain" in args.by else None,
    )
    if args.html:
        page = error_report(summary, f"{Path(args.system).name} against {Path(args.gold).name}")
        args.html.write_text(page, encoding="utf-8", errors="replace")
    if args.json:
        print(json.dumps(summary.as_json(), indent=2))
        return
    notes = "\n".join(f"Note: {note}" for note in summary.notes)
    print("\n\n".join([*map(str, summary.grids()), notes]).rstrip())
