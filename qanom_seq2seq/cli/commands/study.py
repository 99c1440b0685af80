"""Run one of the paper's studies on open data.

Each prints its tables, and can draw them. docs/studies.md gives the methods, and the formats for
your own data.
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

from qanom_seq2seq.cli.model_arguments import add_model_arguments, load_parser
from qanom_seq2seq.studies.findings import Findings
from qanom_seq2seq.studies.plot import check_plot, save_plot
from qanom_seq2seq.studies.quase.saved_scores import PLAIN, Settings

Study = Callable[[argparse.Namespace], list[Findings]]

_SCALE = {
    "pairs": "QA pairs for each arm",
    "epochs": "epochs of pre-training",
    "probe_steps": "training steps of each probe",
    "seeds": "runs of each probe",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    studies = parser.add_subparsers(dest="name", required=True, metavar="NAME")

    def add(name: str, study: Study) -> argparse.ArgumentParser:
        command = studies.add_parser(name, help=study.__doc__, description=study.__doc__)
        command.set_defaults(study=study)
        _add_common_arguments(command)
        return command

    events = add("events", _events)
    events.add_argument("--gold", type=Path, metavar="FILE", help="events (default: GENEVA)")
    add_model_arguments(events)

    nombank = add("nombank", _nombank)
    nombank.add_argument(
        "--gold",
        nargs="+",
        default=["nombank", "up-ewt"],
        metavar="CORPUS",
        help="nombank, up-ewt or a file of frames (default: nombank up-ewt)",
    )
    nombank.add_argument(
        "--treebank", type=Path, metavar="DIR", help="wsj_*.mrg files (default: NLTK's sample)"
    )
    add_model_arguments(nombank)

    implicit = add("implicit", _implicit)
    implicit.add_argument(
        "--gold", type=Path, metavar="FILE", help="annotations to use in place of QANom dev"
    )
    implicit.add_argument("--no-parser", action="store_true", help="compare only the corpora")
    add_model_arguments(implicit)

    _add_quase_arguments(add("quase", _quase))


def _add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, with shares from 0 to 1")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw to a .png, .svg or .pdf")
    parser.add_argument(
        "--limit", type=_positive, metavar="N", help="take a seeded sample of N sentences a corpus"
    )


def _add_quase_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="DIR",
        help="the folder for encoders, checkpoints and results; a run goes on from what it holds",
    )
    parser.add_argument(
        "--arms",
        nargs="+",
        default=[PLAIN, "qanom", "qasrl"],
        metavar="ARM",
        help='bert (no pre-training), qanom, qasrl, qamr or an annotation file; "+" mixes them '
        "(default: bert qanom qasrl)",
    )
    parser.add_argument("--train", type=Path, help="the probe's frames (default: up-ewt dev)")
    parser.add_argument("--test", type=Path, help="the frames to score on (default: up-ewt test)")
    parser.add_argument("--base", default=Settings.base, help="a BERT (default: %(default)s)")
    for name, meaning in _SCALE.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=_positive,
            default=getattr(Settings, name),
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def run(args: argparse.Namespace) -> None:
    if args.plot:
        check_plot(args.plot)
    tables = args.study(args)
    if args.json:
        print(json.dumps({table.title: table.as_dict() for table in tables}, indent=2))
    else:
        print(*tables, sep="\n\n")
    if args.plot:
        save_plot(tables, args.plot)


def _events(args: argparse.Namespace) -> list[Findings]:
    """Find event triggers and their arguments, with no training on events."""
    from qanom_seq2seq.studies.events import study_events

    return study_events(lambda: load_parser(args), args.gold, args.limit)


def _nombank(args: argparse.Namespace) -> list[Findings]:
    """Compare the parser with experts' semantic roles: NomBank's and PropBank's."""
    from qanom_seq2seq.studies.experts import study_experts

    return study_experts(lambda: load_parser(args), args.gold, args.treebank, args.limit)


def _implicit(args: argparse.Namespace) -> list[Findings]:
    """Count implicit arguments in QANom, QA-SRL and QAMR, and those that the parser finds."""
    from qanom_seq2seq.studies.implicit import study_implicit

    loader = None if args.no_parser else lambda: load_parser(args)
    return study_implicit(loader, args.gold, args.limit)


def _quase(args: argparse.Namespace) -> list[Findings]:
    """Pre-train a sentence encoder on QA pairs, and probe it for semantic roles."""
    from qanom_seq2seq.studies.quase.study import study_quase

    settings = Settings(args.base, **{name: getattr(args, name) for name in _SCALE})
    return study_quase(args.output, args.arms, settings, args.train, args.test, args.limit)
