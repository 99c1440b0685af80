"""Choose each file's reader, and keep the stream going when one file breaks off."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.files import encoding_advice
from qanom_seq2seq.formats.inputs.folders import find_files
from qanom_seq2seq.formats.inputs.input_file import InputFile, Record, is_rereadable
from qanom_seq2seq.formats.inputs.options import ReadOptions, named_format
from qanom_seq2seq.formats.inputs.prose import prose_records
from qanom_seq2seq.formats.inputs.rows import (
    decode_json,
    jsonl_records,
    parquet_records,
    table_records,
)
from qanom_seq2seq.formats.inputs.tokenised import conllu_records

_READERS: dict[str, Callable[[InputFile, Iterable[str]], Iterator[Record]]] = {
    "text": prose_records,
    "jsonl": jsonl_records,
    "csv": table_records,
    "tsv": partial(table_records, separator="\t"),
    "conllu": conllu_records,
}
_DEFAULTS = ReadOptions()


def read_records(paths: Iterable[str | Path], options: ReadOptions = _DEFAULTS) -> Iterator[Record]:
    """The records of files and folders, lazily and in order. The path "-" is standard input.

    A file that cannot be read at all raises `InputError` or `OSError`. A bad record, or the rest of
    a file that breaks off, comes as a record with an `error`.
    """
    files = find_files(paths, options)
    for path in files:
        file = InputFile(path, options, is_alone=len(files) == 1)
        try:
            yield from _file_records(file)
        except InputError as error:
            if not file.count:
                raise
            place = f"{file.name}, after record {file.count}"
            id = f"{file.id_prefix}end"
            yield Record(id, place=place, error=f"{place}: the rest cannot be read: {error}")


def text_records(texts: Iterable[str]) -> Iterator[Record]:
    """A record for each text given on the command line."""
    file = InputFile(Path("--text"), _DEFAULTS)
    for number, text in enumerate(texts, 1):
        yield file.record(number, unit="number", text=text)


def first_records(files: Sequence[Path], options: ReadOptions) -> Iterator[Record]:
    """The first record of each file but a pipe. This raises now what reading would raise later."""
    for path in filter(is_rereadable, files):
        yield from islice(_file_records(InputFile(path, options, is_alone=len(files) == 1)), 1)


def _file_records(file: InputFile) -> Iterator[Record]:
    if (file.options.input_format or named_format(file.path)) == "parquet":
        return parquet_records(file)
    lines = file.lines()
    head = _through_first_filled(lines)
    first = head[-1] if head else ""
    if "\0" in first.rstrip("\0\r\n") or first.startswith("%PDF-"):
        raise InputError(f"{file.name}: {encoding_advice(file.options.encoding)}")
    format = file.options.input_format or _implied_format(file, first)
    return _READERS[format](file, chain(head, lines))


def _implied_format(file: InputFile, first_line: str) -> str:
    named = named_format(file.path)
    if named and named != "text":
        return named
    if isinstance(decode_json(first_line), dict):
        return "jsonl"
    # A spreadsheet saves a table as .txt too, and a pipe has no name at all.
    has_columns = file.options.text_column or file.options.id_column
    return "csv" if has_columns and file.is_alone else "text"


def _through_first_filled(lines: Iterator[str]) -> list[str]:
    head = []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    return head
