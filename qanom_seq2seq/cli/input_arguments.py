"""The arguments of every command that reads users' files."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.escaping import one_line
from qanom_seq2seq.formats.inputs import (
    INPUT_FORMATS,
    STDIN,
    ReadOptions,
    Record,
    read_records,
    select_files,
    text_records,
)


def add_input_arguments(group: argparse._ActionsContainer) -> None:
    add = group.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="or folder (default: standard input)")
    add("--text", action="append", help="parse this text; may be repeated")
    add("--input-format", choices=INPUT_FORMATS, help="default: by each file's name")
    add("--lines", action="store_true", help="a record a line of plain text, not a paragraph")
    add("--text-column", metavar="NAME", help="default: text, sentence, body...")
    add("--id-column", metavar="NAME", help="default: id, qasrl_id, sent_id...")
    add_encoding_argument(group)


def add_encoding_argument(group: argparse._ActionsContainer) -> None:
    help = "of files without a byte-order mark, such as cp1252 (default: utf-8)"
    group.add_argument("--encoding", default="utf-8", help=help)


def input_records(args: argparse.Namespace) -> Iterator[Record]:
    """The records that the arguments name. An unreadable file raises now, before any work."""
    if args.text and args.files:
        raise InputError("give files or --text, not both")
    if args.text:
        return text_records(args.text)
    options = ReadOptions(**{f.name: getattr(args, f.name) for f in fields(ReadOptions)})
    return read_records(chosen_files(args.files or [STDIN], options), options)


def chosen_files(paths: Sequence[Path], options: ReadOptions) -> list[Path]:
    """The files to read. What is left out is said on standard error."""
    selection = select_files(paths, options)
    for note in selection.notes:
        print(f"qanom: {one_line(note)}", file=sys.stderr)
    return selection.files
