"""Texts with their sources, as records whose field "source" holds it, and the work of checking."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from qanom_seq2seq.errors import InputError, InputTypeError
from qanom_seq2seq.facts.claims import CheckOptions, Pair, as_pair
from qanom_seq2seq.facts.verdicts import CheckedRecord
from qanom_seq2seq.formats.inputs import Record
from qanom_seq2seq.formats.outputs.result import Result, free_names
from qanom_seq2seq.formats.table import find_column
from qanom_seq2seq.jobs.chunks import Chunk
from qanom_seq2seq.jobs.runner import Engine, Parses
from qanom_seq2seq.scheme import Document

if TYPE_CHECKING:
    from qanom_seq2seq.facts.checker import Checker


def from_column(records: Iterable[Record], column: str) -> Iterator[Record]:
    """The table is refused if its first sound row has no such column."""
    is_first = True
    for record in records:
        fields = dict(record.fields)
        name = find_column(fields, [column])
        if name is None and is_first and record.error is None:
            raise InputError(
                f"{record.place}: there is no column {column!r} "
                f"(besides the text it has {', '.join(map(repr, fields)) or 'none'}); "
                "name the sources' column with --source-column, or give --source"
            )
        is_first = is_first and record.error is not None
        source = "" if name is None else fields.pop(name)
        yield with_source(replace(record, fields=fields), source)


def with_source(record: Record, source: object) -> Record:
    others = zip(free_names(record.fields, ["source"]), record.fields.values(), strict=True)
    return replace(record, fields={"source": source, **dict(others)})


def pair_of(record: Record) -> Pair:
    return as_pair({"text": record.text, "source": record.fields["source"]})


def check_engine(load: Callable[[], "Checker"], options: CheckOptions) -> Engine:
    def engine(chunks: Iterator[Chunk]) -> Parses:
        checker = load()
        for chunk in chunks:
            yield [_checked(checker, record, options) for record in chunk]

    return engine


def _checked(checker: "Checker", record: Record, options: CheckOptions) -> Result:
    if record.error is not None:
        return Result.failed(record, record.error)
    try:
        [check] = checker.check([pair_of(record)], options)
    except (InputError, InputTypeError) as error:
        return Result.failed(record, f"{record.place}: {error}")
    return CheckedRecord(record, Document(record.text, ()), check=check)
