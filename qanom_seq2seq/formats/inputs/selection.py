"""Which files a command reads, and what it has to say about those that it leaves out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.files import open_bytes
from qanom_seq2seq.formats.inputs.folders import find_files
from qanom_seq2seq.formats.inputs.input_file import InputFile, Record, is_rereadable
from qanom_seq2seq.formats.inputs.options import DOCUMENT_FORMATS, ReadOptions, named_format
from qanom_seq2seq.formats.inputs.reading import file_records

_OUTPUT_COLUMNS = ({"sentence_idx", "verb_form", "answer_start"}, {"sentence_idx", "relation"})


@dataclass
class Selection:
    files: list[Path] = field(default_factory=list)
    first_records: list[Record] = field(default_factory=list)
    """Of each file but a pipe."""
    notes: list[str] = field(default_factory=list)


def select_files(
    paths: Iterable[str | Path],
    options: ReadOptions,
    is_ignored: Callable[[Path], bool] = lambda path: False,
) -> Selection:
    """The files to read, each opened, so that this raises now what reading would raise later.

    A file that is named is always read. Folders also hold earlier output, and documents that were
    never meant as input; those are left out, with a note.
    """
    named = list(map(Path, paths))
    unknown: list[Path] = []
    found = [path for path in find_files(named, options, unknown) if not is_ignored(path)]
    chosen, outputs, always = Selection(), [], set(named)
    for path in found:
        is_optional = path not in always
        if is_optional and path.with_name(f".{path.name}.resume").is_dir():
            outputs.append(path)
            continue
        file = InputFile(path, options, is_alone=len(found) == 1)
        try:
            first = next(file_records(file), None) if is_rereadable(path) else None
        except InputError as error:
            if not (is_optional and named_format(path) in DOCUMENT_FORMATS):
                raise
            chosen.notes.append(f"left out a document: {error}")
            continue
        if is_optional and first and (_is_parsed(first) or _is_our_page(path)):
            outputs.append(path)
            continue
        chosen.files.append(path)
        chosen.first_records += [first] if first else []
        chosen.notes += file.notes
    chosen.notes += _note([path for path in unknown if not is_ignored(path)], "no known format")
    chosen.notes += _note(outputs, "earlier output")
    if not chosen.files:
        raise InputError("; ".join(["there is no file to read", *chosen.notes[:3]]))
    return chosen


def _note(paths: list[Path], kind: str) -> list[str]:
    if len(paths) > 1:
        return [f"left out {len(paths):,} files of {kind}, such as {paths[0]}"]
    return [f"left out 1 file of {kind}: {path}" for path in paths]


def _is_parsed(record: Record) -> bool:
    """Whether `qanom parse` wrote it, for output that has no journal beside it."""
    predicates = record.fields.get("predicates", record.requested)
    if isinstance(predicates, list):
        return all(isinstance(one, dict) and "qas" in one for one in predicates) and (
            bool(predicates) or record.tokens is None
        )
    is_scored = any(predicate.score is not None for predicate in record.marked or ())
    return is_scored or any(columns <= record.fields.keys() for columns in _OUTPUT_COLUMNS)


def _is_our_page(path: Path) -> bool:
    with open_bytes(path) as stream:
        return b"<title>QANom</title>" in stream.read(1000)
