"""List the paper's lexical candidates: the nouns that have a related verb.

  qanom candidates --text "The city's destruction by Rome shocked Greece."
  qanom candidates notes.txt --sources wordnet,suffix,catvar --verb edit-distance

Reads whatever `qanom parse` reads. The detector serves only to tell which words are nouns.
"""

import argparse
import sys
from collections.abc import Callable
from itertools import islice

from qanom_seq2seq.cli.input_arguments import add_input_arguments, input_records
from qanom_seq2seq.cli.model_arguments import add_model_arguments, load_parser
from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.formats.escaping import one_line
from qanom_seq2seq.formats.inputs import Record
from qanom_seq2seq.formats.outputs.jsonl import json_lines
from qanom_seq2seq.text.candidates import Candidate, CandidateFinder, NounTagger
from qanom_seq2seq.text.sources import (
    RelatedVerbs,
    catvar_source,
    suffix_source,
    table_source,
    wordnet_source,
)

_SOURCES: dict[str, Callable[[], RelatedVerbs]] = {
    "wordnet": wordnet_source,
    "suffix": suffix_source,
    "catvar": lambda: catvar_source(data_file("catvar/catvar21.signed")),
    "table": table_source,
}
_RECORDS_AT_ONCE = 64
_BATCH_SIZE = 32


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add(
        "--sources",
        type=_source_names,
        default="wordnet,suffix",
        metavar="NAMES",
        help=f"any of {', '.join(_SOURCES)}; catvar is downloaded (default: %(default)s)",
    )
    add(
        "--verb",
        choices=("natural", "edit-distance"),
        default="natural",
        help="the parser's verb (destroy), or the paper's (destruct)",
    )
    add("--all-words", action="store_true", help="look up every word, not only nouns; no model")
    add("--format", choices=("view", "jsonl"), help="default: view on a terminal, else jsonl")
    add_model_arguments(parser)


def run(args: argparse.Namespace) -> int:
    records = input_records(args)
    chunk = list(islice(records, _RECORDS_AT_ONCE))  # so that a bad file fails before a model loads
    finder = CandidateFinder(
        {name: _SOURCES[name]() for name in args.sources},
        tagger=None if args.all_words else _tagger(args),
        by_edit_distance=args.verb == "edit-distance",
    )
    is_view = args.format == "view" or (args.format is None and sys.stdout.isatty())
    status = 0
    while chunk:
        for record, found in zip(chunk, finder.find([r.document() for r in chunk]), strict=True):
            if record.error:
                print(f"qanom: {one_line(record.error)}", file=sys.stderr)
                status, found = 1, []
            sys.stdout.buffer.write(_view(record, found) if is_view else _json(record, found))
        chunk = list(islice(records, _RECORDS_AT_ONCE))
    return status


def _source_names(text: str) -> list[str]:
    names = text.lower().replace(",", " ").split()
    if not names or not set(names) <= set(_SOURCES):
        raise argparse.ArgumentTypeError(f"the sources are {', '.join(_SOURCES)}, not {text!r}")
    return names


def _tagger(args: argparse.Namespace) -> NounTagger:
    detector = load_parser(args).detector
    return lambda sentences: [
        [word.noun >= 0.5 for word in words] for words in detector.score(sentences, _BATCH_SIZE)
    ]


def _json(record: Record, found: list[Candidate]) -> bytes:
    line = {"id": record.id, "text": record.text, "candidates": [c._asdict() for c in found]}
    return json_lines([line | ({"error": record.error} if record.error else {})])


def _view(record: Record, found: list[Candidate]) -> bytes:
    lines = [one_line(record.text)]
    lines += [
        f"  {one_line(c.predicate):<18} {c.verb_form:<14} {', '.join(c.sources)}" for c in found
    ]
    return "".join(f"{line}\n" for line in lines).encode()
