"""Everything that `qanom parse` reads, as one stream of records."""

from qanom_seq2seq.formats.inputs.folders import find_files
from qanom_seq2seq.formats.inputs.input_file import STDIN, Record, is_rereadable
from qanom_seq2seq.formats.inputs.options import INPUT_FORMATS, SUFFIXES, ReadOptions
from qanom_seq2seq.formats.inputs.reading import read_records, read_text, text_records
from qanom_seq2seq.formats.inputs.selection import select_files

__all__ = [
    "INPUT_FORMATS",
    "STDIN",
    "SUFFIXES",
    "ReadOptions",
    "Record",
    "find_files",
    "is_rereadable",
    "read_records",
    "read_text",
    "select_files",
    "text_records",
]
