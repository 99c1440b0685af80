"""The files that `qanom parse` writes."""

from qanom_seq2seq.formats.outputs.result import OutputFormat, Result

__all__ = ["OutputFormat", "Result"]
