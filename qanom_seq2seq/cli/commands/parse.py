"""Parse text, files or folders.

  qanom parse --text "The city's destruction by Rome shocked Greece."
  qanom parse reviews.csv --text-column body -o answers.csv
  qanom parse articles/ -o parsed.jsonl --resume

Reads plain text, Markdown, JSONL, CSV, TSV, Parquet, CoNLL-U, QANom CSV and QA-SRL Bank JSONL,
gzipped too; with the `documents` extra, also HTML, Word, PDF and Excel files.
A record that cannot be parsed keeps its place with an "error", and makes the exit status 1.
"""

import argparse
import sys
from contextlib import ExitStack
from dataclasses import asdict, fields
from pathlib import Path
from typing import TypeVar

from qanom_seq2seq.cli.model_arguments import load_parser
from qanom_seq2seq.cli.parse_arguments import add_arguments
from qanom_seq2seq.cli.running import open_sink, run_with_progress, say
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.inputs import (
    STDIN,
    ReadOptions,
    is_rereadable,
    read_records,
    text_records,
)
from qanom_seq2seq.formats.noun_list import read_noun_list
from qanom_seq2seq.jobs.chunks import ParseTask, chunks
from qanom_seq2seq.jobs.file_sink import FileSink
from qanom_seq2seq.jobs.identity import describe_job
from qanom_seq2seq.jobs.overwriting import check_not_an_input, select_inputs
from qanom_seq2seq.jobs.runner import Engine, local_engine
from qanom_seq2seq.parser.request import Options

__all__ = ["add_arguments", "run"]

Settings = TypeVar("Settings", Options, ReadOptions)


def run(args: argparse.Namespace) -> int:
    if args.text and args.files:
        raise InputError("give files or --text, not both")
    is_typed = not (args.text or args.files) and sys.stdin.isatty()
    args.lines |= is_typed
    check_not_an_input(args.output, [args.nouns])
    args.nouns = read_noun_list(args.nouns, args.encoding) if args.nouns else {}
    reading = _settings(ReadOptions, args)
    task = ParseTask(_settings(Options, args), args.gold_predicates)
    engine = _engine(args, task)
    files = _files(args, reading, task)
    records = text_records(args.text) if args.text else read_records(files, reading)
    if is_typed:
        say("type a sentence and press Enter; Ctrl-D ends")
    work = ([record] for record in records) if is_typed else chunks(records, args.batch_size)
    with ExitStack() as stack:
        sink = open_sink(args, stack)
        task.check_format(sink.format)
        if isinstance(sink, FileSink):
            settings = (
                asdict(reading) | asdict(task.options) | {"gold_predicates": task.gold_predicates}
            )
            sink.recall(describe_job(files, settings, args.model, args.variant, sink.format.name))
        # A bar would break up output that scrolls by on the same screen.
        is_on_screen = args.output in (None, STDIN) and sys.stdout.isatty()
        has_bar = sys.stderr.isatty() and not (is_on_screen or is_typed or args.text)
        run_with_progress(work, engine, sink, has_bar, _count(files, reading) if has_bar else None)
    if failures := sink.progress.failures:
        say(f"{failures:,} of {sink.progress.records:,} records could not be parsed")
    return 1 if failures else 0


def _settings(kind: type[Settings], args: argparse.Namespace) -> Settings:
    return kind(**{field.name: getattr(args, field.name) for field in fields(kind)})


def _engine(args: argparse.Namespace, task: ParseTask) -> Engine:
    if args.engine == "ray":
        from qanom_seq2seq.integrations.ray_data import RayEngine

        return RayEngine(
            task, args.model, args.variant, args.device, args.workers, args.ray_address, args.dtype
        )
    if args.workers is not None or args.ray_address is not None:
        raise InputError("--workers and --ray-address need --engine ray")
    return local_engine(lambda: load_parser(args), task)


def _files(args: argparse.Namespace, reading: ReadOptions, task: ParseTask) -> list[Path]:
    if args.text:
        task.check(next(text_records(args.text)))
        return []
    selection = select_inputs(args.files or [STDIN], reading, args.output)
    for record in selection.first_records:
        task.check(record)
    for note in selection.notes:
        say(note)
    return selection.files


def _count(files: list[Path], reading: ReadOptions) -> int | None:
    if files and all(map(is_rereadable, files)):
        return sum(1 for _ in read_records(files, reading))
    return None
