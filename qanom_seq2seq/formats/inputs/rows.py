"""Records with named fields: JSON Lines, CSV and TSV, and Parquet."""

import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.inputs.columns import (
    TEXT_COLUMNS,
    Columns,
    check_columns,
    choose_columns,
    record_parts,
)
from qanom_seq2seq.formats.inputs.input_file import InputFile, Record
from qanom_seq2seq.formats.inputs.tokenised import bank_record, is_bank, qanom_records
from qanom_seq2seq.formats.table import read_table
from qanom_seq2seq.formats.table_header import find_header

_QANOM_SIGNS = (
    ("sentence",),
    ("target_idx", "predicate_idx", "verb_idx"),
    ("answer_range", "answer_ranges"),
)
_SAMPLED_LINES = 50
_PARQUET_ROWS = 256


def jsonl_records(file: InputFile, lines: Iterable[str]) -> Iterator[Record]:
    """Each line is an input of the pipeline, an object with a text, or a QA-SRL Bank sentence."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    head = list(islice(filled, _SAMPLED_LINES))
    columns = _json_columns(file, [line for _, line in head])
    for number, line in chain(head, filled):
        value = decode_json(line)
        if isinstance(value, Exception):
            reason = getattr(value, "msg", value)
            yield file.record(number, problem=f"it is not valid JSON ({reason})")
        elif isinstance(value, str):
            yield file.record(number, text=value)
        elif not isinstance(value, dict):
            yield file.record(number, problem="it is neither a JSON object nor a string")
        elif is_bank(value):
            yield bank_record(file, number, value)
        else:
            yield file.record(number, **record_parts(columns, value))


def table_records(
    file: InputFile, lines: Iterable[str], separator: str | None = None
) -> Iterator[Record]:
    """The header is read and checked at once, and the rows lazily."""
    columns = choose_columns(file)
    table = read_table(lines, file.name, columns.texts, separator, is_certain=columns.is_named)
    if not table.columns:
        return iter(())
    if not columns.is_named and all(table.find(*names) for names in _QANOM_SIGNS):
        return qanom_records(file, table)
    sample, table = table.sampled(_SAMPLED_LINES)
    columns = check_columns(file, table.columns, [row.cells for row in sample], table.doubt)
    return (
        file.record(line, **record_parts(columns, cells) | {"problem": problem})
        for line, cells, problem in table.rows_reaching(table.find(*columns.texts) or "")
    )


def is_table_header(line: str) -> bool:
    """Whether a text's first line is such as `id,text`, or names a text column between tabs."""
    header = find_header([line], "\t" if " " in line.strip() else "\t,;", TEXT_COLUMNS)
    return header.is_expected and header.width > 1


def parquet_records(file: InputFile) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with file.open() as stream:
        try:
            parquet = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            batches = parquet.iter_batches(_PARQUET_ROWS, use_threads=False)
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            if not (sample := list(islice(rows, _SAMPLED_LINES))):
                return
            columns = check_columns(file, parquet.schema_arrow.names, sample)
            for number, row in enumerate(chain(sample, rows), 1):
                yield file.record(number, unit="row", **record_parts(columns, row))
        except (pa.ArrowException, OSError, EOFError, UnicodeError, zlib.error) as error:
            raise InputError(f"{file.name} is not a whole Parquet file: {error}") from error


def decode_json(line: str) -> Any:
    """The line's value, or the exception that says why it has none."""
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        return error


def _json_columns(file: InputFile, head: list[str]) -> Columns:
    """Refuse the file, rather than every line of it, when its first lines show what is wrong."""
    values = [decode_json(line) for line in head]
    objects = [value for value in values if isinstance(value, dict)]
    first = head[0].strip() if head else ""
    if first == "[" or (not objects and (first == "{" or first.startswith("["))):
        raise InputError(
            f"{file.name} is not JSON Lines, which has one object on each line; "
            "pandas writes that with to_json(orient='records', lines=True)"
        )
    if objects and not any(isinstance(v, str) for v in values) and not any(map(is_bank, objects)):
        keys = dict.fromkeys(chain.from_iterable(objects))
        return check_columns(file, keys, objects)
    return choose_columns(file, objects)
