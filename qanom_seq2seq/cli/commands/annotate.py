"""Label your own text in a browser, alone or as a team.

  qanom annotate news.db add articles/                 training data: one person an item
  qanom annotate news.db add test.txt --annotators 2   evaluation data: two and a consolidator
  qanom annotate news.db                               serve the app
  qanom annotate news.db export train.csv --only training

A project is one SQLite file, and can be added to, scored and exported while it is served.
"""

import argparse
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import get_args

from qanom_seq2seq.cli.input_arguments import add_input_arguments, input_records
from qanom_seq2seq.cli.model_arguments import add_model_arguments, load_parser
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.escaping import one_line
from qanom_seq2seq.web import serving
from qanom_seq2seq.web.annotation import claims, people
from qanom_seq2seq.web.annotation.project import Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="the project's file")
    serve = parser.add_argument_group("serving").add_argument
    serve("--host", default=serving.LOOPBACK, help="any but loopback requires logins")
    serve("--port", type=int, metavar="N", help="default: the first free one from 7860")
    serve("--gold", type=Path, metavar="FILE", help="score annotators against this file")
    serve("--encoding", default="utf-8", help="of that file, such as cp1252 (default: utf-8)")
    parser.set_defaults(act=_serve)
    actions = parser.add_subparsers(metavar="ACTION", title="instead of serving")

    def action(
        name: str, act: Callable[[argparse.Namespace], int | None]
    ) -> argparse.ArgumentParser:
        subparser = actions.add_parser(name, help=act.__doc__, description=act.__doc__)
        subparser.set_defaults(act=act)
        return subparser

    add, refresh = action("add", _add), action("refresh", _refresh)
    add_input_arguments(add)
    add.add_argument(
        "--annotators",
        type=int,
        default=1,
        metavar="N",
        help="people an item: 1 for training data (default), 2 for evaluation data",
    )
    for subparser in (add, refresh):
        flag = partial(subparser.add_argument, action="store_true")
        flag("--prefill", help="start each item from the model's label")
        flag("--uncertain-first", help="hand out first what the model is least sure of")
        add_model_arguments(subparser)

    action("status", _status)
    action("release", _release).add_argument("names", nargs="+", metavar="NAME")
    export = action("export", _export).add_argument
    export("output", type=Path, metavar="OUT", help="a .csv or .jsonl file")
    export("--only", choices=("training", "evaluation"), help="needed if the project has both")
    export("--annotator", metavar="NAME", help="this person's own labels, finished or not")
    export("--overwrite", action="store_true", help="replace OUT if it exists")
    login = action("login", _login).add_argument
    login("names", nargs="+", metavar="NAME")
    login("--revoke", action="store_true", help="take their logins away instead")


def run(args: argparse.Namespace) -> int | None:
    return args.act(args)


def _serve(args: argparse.Namespace) -> None:
    project = Project(args.project)
    serving.require_gradio()
    from qanom_seq2seq.web.annotation.app import start
    from qanom_seq2seq.web.annotation.results import read_reference

    gold = args.gold and read_reference(args.gold, args.encoding)
    app, url = start(project, args.host, args.port, gold)
    print(f"Annotate at {url} (Ctrl-C stops the server)", flush=True)
    serving.run_until_stopped(app)


def _add(args: argparse.Namespace) -> int:
    """start a project from any input of `qanom parse`, or add to one"""
    from tqdm import tqdm

    from qanom_seq2seq.web.annotation.intake import add_records
    from qanom_seq2seq.web.annotation.items import Plan

    plan = Plan(args.annotators, args.prefill, args.uncertain_first)
    records = input_records(args)
    report = add_records(
        Project(args.project, create=True),
        tqdm(records, unit=" records", disable=None, leave=False),
        plan,
        cache(lambda: load_parser(args)),
        on_error=lambda error: tqdm.write(f"qanom: {one_line(error)}", file=sys.stderr),
    )
    print(f"Items added: {report.items:,}. Sentences added: {report.sentences:,}.")
    left_out = {
        "Sentences without a candidate": report.without_candidates,
        "Sentences already in the project": report.repeated,
        "Records that could not be read": report.failed,
    }
    for reason, count in left_out.items():
        if count:
            print(f"{reason}: {count:,}.")
    return 1 if report.failed else 0


def _refresh(args: argparse.Namespace) -> None:
    """pre-fill or reorder the training items that nobody has seen, with a newer model"""
    from qanom_seq2seq.web.annotation.intake import refresh
    from qanom_seq2seq.web.annotation.items import Plan

    if not (args.prefill or args.uncertain_first):
        raise InputError("give --prefill, --uncertain-first or both")
    plan = Plan(1, args.prefill, args.uncertain_first)
    count = refresh(Project(args.project), plan, cache(lambda: load_parser(args)))
    print(f"Items refreshed: {count:,}.")


def _status(args: argparse.Namespace) -> None:
    """show how much is done, and by whom"""
    from qanom_seq2seq.web.annotation.progress import progress

    with Project(args.project).reading() as db:
        stages = [progress(db, stage) for stage in get_args(claims.Stage)]
    for title, stage in zip(("Annotation", "Consolidation"), stages, strict=True):
        print(f"{title}: {stage.saved.total():,} done, {stage.left:,} left")
        for name in sorted({*stage.saved, *stage.skipped, *stage.held}):
            done, skipped, held = stage.saved[name], stage.skipped[name], stage.held[name]
            print(f"  {name}: {done:,} done, {skipped:,} skipped, {held:,} started")


def _release(args: argparse.Namespace) -> None:
    """give others the items that people have started and not saved"""
    with Project(args.project).writing() as db:
        count = sum(claims.release_all(db, people.check_name(name)) for name in args.names)
    print(f"Items released: {count:,}.")


def _export(args: argparse.Namespace) -> None:
    """write the finished items as QANom CSV or QA-SRL Bank JSONL"""
    from qanom_seq2seq.web.annotation.export import export
    from qanom_seq2seq.web.annotation.progress import unfinished_items
    from qanom_seq2seq.web.annotation.results import to_export

    annotator = None if args.annotator is None else people.check_name(args.annotator)
    project = Project(args.project)
    sentences = to_export(project, args.only, annotator)
    export(sentences, args.output, args.overwrite)
    print(f"Items written to {args.output}: {sum(len(s.predicates) for s in sentences):,}.")
    with project.reading() as db:
        unfinished = unfinished_items(db)
    for (purpose, stage), count in unfinished.items():
        if annotator is None and args.only in (None, purpose):
            lacks = "labelled" if stage == "generate" else "consolidated"
            print(f"Left out, {purpose} items still to be {lacks}: {count:,}.")


def _login(args: argparse.Namespace) -> None:
    """give people new passwords; a project that has logins always asks for them"""
    project = Project(args.project)
    for name in dict.fromkeys(map(people.check_name, args.names)):
        if args.revoke:
            people.revoke_login(project, name)
        else:
            print(f"{name}\t{people.grant_login(project, name)}")
