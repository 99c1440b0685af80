"""Check a text against its source, and mark what the source does not support.

  qanom check summary.txt --source article.pdf
  qanom check summary.txt --source article.pdf -o report.html
  qanom check pairs.csv --text-column summary --source-column article -o checked.jsonl --resume

TEXT and SOURCE are files of any kind that `qanom parse` reads, or the words themselves in quotes.
The first run downloads an NLI model of 370 MB. It points at what to verify, and is often wrong.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from qanom_seq2seq.cli.input_arguments import add_encoding_argument
from qanom_seq2seq.cli.model_arguments import add_model_arguments, load_parser
from qanom_seq2seq.cli.parse_arguments import add_output_arguments
from qanom_seq2seq.cli.running import open_sink, run_with_progress, say
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.facts.claims import USUAL_CONTEXT, CheckOptions
from qanom_seq2seq.formats.inputs import (
    INPUT_FORMATS,
    STDIN,
    ReadOptions,
    Record,
    is_rereadable,
    read_records,
    read_text,
)
from qanom_seq2seq.formats.inputs.options import named_format
from qanom_seq2seq.jobs.check_formats import CHECK_FORMATS, check_format
from qanom_seq2seq.jobs.file_sink import FileSink
from qanom_seq2seq.jobs.identity import describe_job
from qanom_seq2seq.jobs.output_formats import Formats
from qanom_seq2seq.jobs.overwriting import check_not_an_input
from qanom_seq2seq.jobs.pairs import check_engine, from_column, pair_of, with_source

if TYPE_CHECKING:
    from qanom_seq2seq.facts.checker import Checker

_TABLES = ("csv", "tsv", "jsonl", "parquet", "xlsx")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("input")
    add = group.add_argument
    add("text", metavar="TEXT", help="what to check, or a table with a row for each text")
    source = group.add_mutually_exclusive_group().add_argument
    source("--source", help="what it should rest on (default: a column of the table)")
    source("--source-column", metavar="NAME", default="source", help="default: source")
    add("--text-column", metavar="NAME", help="default: text")
    add("--id-column", metavar="NAME", help="default: id, doc_id...")
    add("--input-format", choices=INPUT_FORMATS, help="of TEXT (default: by its name)")
    add_encoding_argument(group)
    add_output_arguments(parser.add_argument_group("output"), CHECK_FORMATS)
    add = parser.add_argument_group("checking").add_argument
    add("--threshold", type=float, metavar="P", help="least score that counts as supported")
    help = f"earlier sentences that may name a participant (default: {USUAL_CONTEXT}; seq2seq: 0)"
    add("--context", type=int, metavar="N", help=help)
    add_model_arguments(parser)


def run(args: argparse.Namespace) -> int:
    options = CheckOptions(args.threshold, args.context)
    reading = ReadOptions(
        args.input_format, False, args.text_column or "text", args.id_column, args.encoding
    )
    text, source = _file(args.text), _file(args.source)
    if text == source == STDIN:
        raise InputError("the text and the source cannot both be standard input")
    files = [path for path in (text, source) if path is not None]
    check_not_an_input(args.output, files)
    is_table = args.source is None or bool(
        text and (args.text_column or (args.input_format or named_format(text)) in _TABLES)
    )
    records = _table(args, reading) if is_table else iter([_one_pair(args)])
    if (first := next(records, None)) is None:
        raise InputError(f"{args.text} has no rows to check")
    with ExitStack() as stack:
        sink = open_sink(args, stack, Formats(CHECK_FORMATS, check_format))
        if isinstance(sink, FileSink):
            settings = asdict(reading) | asdict(options) | {"source_column": args.source_column}
            sink.recall(describe_job(files, settings, args.model, args.variant, sink.format.name))
        is_on_screen = args.output in (None, STDIN) and sys.stdout.isatty()
        has_bar = is_table and sys.stderr.isatty() and not is_on_screen
        can_count = has_bar and text is not None and is_rereadable(text)
        total = sum(1 for _ in read_records([args.text], reading)) if can_count else None
        work = ([record] for record in chain([first], records))
        run_with_progress(work, check_engine(lambda: _load(args), options), sink, has_bar, total)
    if failures := sink.progress.failures:
        say(f"{failures:,} of {sink.progress.records:,} pairs could not be checked")
    return 1 if failures else 0


def _load(args: argparse.Namespace) -> "Checker":
    from qanom_seq2seq.facts.checker import Checker

    return Checker(load_parser(args))


def _file(argument: str | None) -> Path | None:
    """None for words in quotes: several of them, which name no file and end in no file's suffix."""
    if argument is None or not argument.strip():
        return None
    path = Path(argument)
    is_words = len(argument.split()) > 1 and not (named_format(path) or os.path.lexists(argument))
    return None if is_words else path


def _read(argument: str, options: ReadOptions) -> str:
    path = _file(argument)
    return argument if path is None else read_text(path, options, say)


def _one_pair(args: argparse.Namespace) -> Record:
    options = ReadOptions(encoding=args.encoding)
    text = _read(args.text, replace(options, input_format=args.input_format))
    name = args.text if _file(args.text) else "text"
    record = with_source(Record(name, text, place=name), _read(args.source, options))
    pair_of(record)
    return record


def _table(args: argparse.Namespace, reading: ReadOptions) -> Iterator[Record]:
    path = _file(args.text)
    format = path and (args.input_format or named_format(path))
    if path is None or format not in (*_TABLES, "text", None):
        raise InputError("give --source, or a table with a text and a source in each row")
    source = (
        None if args.source is None else _read(args.source, ReadOptions(encoding=args.encoding))
    )
    try:
        records = read_records([path], reading)
        if source is None:
            yield from from_column(records, args.source_column)
        else:
            pair_of(with_source(Record("", "any"), source))
            yield from (with_source(record, source) for record in records)
    except InputError as error:
        if format in _TABLES or source is not None:
            raise
        raise InputError(f"give --source, or a table of pairs: {error}") from None
