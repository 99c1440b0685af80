"""The input formats, and the options that say how to read them."""

from dataclasses import dataclass
from pathlib import Path

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.file_types import suffix
from qanom_seq2seq.formats.files import checked_encoding

SUFFIXES = {
    "text": (".txt", ".text", ".md", ".markdown"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "parquet": (".parquet", ".pq"),
    "conllu": (".conllu", ".conllup", ".conll"),
    "html": (".html", ".htm", ".xhtml"),
    "docx": (".docx",),
    "pdf": (".pdf",),
    "xlsx": (".xlsx", ".xlsm"),
}
INPUT_FORMATS = tuple(SUFFIXES)
DOCUMENT_FORMATS = ("html", "docx", "pdf", "xlsx")
"""These need the `documents` extra."""


@dataclass(frozen=True)
class ReadOptions:
    input_format: str | None = None
    """One of INPUT_FORMATS. None goes by each file's name."""
    lines: bool = False
    """Whether each line of plain text is a record, rather than each paragraph."""
    text_column: str | None = None
    id_column: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if self.input_format not in (None, *INPUT_FORMATS):
            raise InputError(f"the input formats are {', '.join(INPUT_FORMATS)}")
        checked_encoding(self.encoding)


def named_format(path: Path) -> str | None:
    return next((format for format, ends in SUFFIXES.items() if suffix(path) in ends), None)
