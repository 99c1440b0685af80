"""Everything that `qanom parse` reads, as one stream of records."""

from qanom_seq2seq.formats.inputs.folders import find_files
from qanom_seq2seq.formats.inputs.input_file import STDIN, Record, is_rereadable
from qanom_seq2seq.formats.inputs.options import INPUT_FORMATS, ReadOptions
from qanom_seq2seq.formats.inputs.reading import first_records, read_records, text_records

__all__ = [
    "INPUT_FORMATS",
    "STDIN",
    "ReadOptions",
    "Record",
    "find_files",
    "first_records",
    "is_rereadable",
    "read_records",
    "text_records",
]
