"""Choose each file's reader, and keep the stream going when one file breaks off."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.file_types import HTML, type_by_content, type_by_name
from qanom_seq2seq.formats.files import encoding_advice
from qanom_seq2seq.formats.inputs.documents import (
    docx_records,
    html_records,
    pdf_records,
    xlsx_records,
)
from qanom_seq2seq.formats.inputs.folders import find_files
from qanom_seq2seq.formats.inputs.input_file import InputFile, Record
from qanom_seq2seq.formats.inputs.options import ReadOptions, named_format
from qanom_seq2seq.formats.inputs.prose import prose_records
from qanom_seq2seq.formats.inputs.rows import (
    decode_json,
    is_table_header,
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
    "html": html_records,
}
_BINARY_READERS: dict[str, Callable[[InputFile], Iterator[Record]]] = {
    "parquet": parquet_records,
    "docx": docx_records,
    "pdf": pdf_records,
    "xlsx": xlsx_records,
}
_OTHER_TYPES = "give a file of plain text or CSV, or one named .html, .docx, .pdf or .xlsx"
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
            yield from file_records(file)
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


def read_text(
    path: str | Path, options: ReadOptions = _DEFAULTS, say: Callable[[str], None] = warnings.warn
) -> str:
    """One file of any format as one text, with an empty line between its records.

    A bad record raises `InputError`. `say` is told of pages and sheets that are left out.
    """
    file, texts = InputFile(Path(path), options), []
    for record in file_records(file):
        if record.error:
            raise InputError(record.error)
        texts.append(record.text)
    for note in file.notes:
        say(note)
    return "\n\n".join(texts)


def file_records(file: InputFile) -> Iterator[Record]:
    given = file.options.input_format
    format = given or named_format(file.path)
    if format in _BINARY_READERS:
        return _BINARY_READERS[format](file)
    if not format and (kind := type_by_name(file.path)):
        raise InputError(f"{file.name} is {kind}, which is not read; {_OTHER_TYPES}")
    lines = file.lines()
    head = _through_first_filled(lines)
    first = head[-1] if head else ""
    kind = type_by_content(first)
    if kind and kind != HTML:
        raise InputError(f"{file.name} is {kind}, not text; {_OTHER_TYPES}")
    if "\0" in first.rstrip("\0\r\n"):
        raise InputError(f"{file.name}: {encoding_advice(file.options.encoding)}")
    if format is None or (format == "text" and not given):
        format = "html" if kind else _implied_format(file, first)
    return _READERS[format](file, chain(head, lines))


def _implied_format(file: InputFile, first_line: str) -> str:
    if isinstance(decode_json(first_line), dict):
        return "jsonl"
    # A spreadsheet saves a table as .txt too, and a pipe has no name at all.
    options = file.options
    has_columns = (options.text_column or options.id_column) and file.is_alone
    is_table = has_columns or (not options.lines and is_table_header(first_line))
    return "csv" if is_table else "text"


def _through_first_filled(lines: Iterator[str]) -> list[str]:
    head = []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    return head
