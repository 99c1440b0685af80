"""Parquet, with the columns of the JSON Lines output.

A file has one schema, but a field can first appear, or change its type, in the last record. So
each piece is an Arrow stream with its own schema, and the schemas are reconciled at the end.
"""

import io
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from qanom_seq2seq.formats.arrow_types import predicates_type
from qanom_seq2seq.formats.escaping import valid_unicode
from qanom_seq2seq.formats.outputs.jsonl import as_text, result_dict
from qanom_seq2seq.formats.outputs.result import OutputFormat, Result

_ROW_GROUP_BYTES = 8 << 20
_UNFIT = (pa.ArrowException, OverflowError, TypeError, ValueError)

_TEXT = pa.string()
_ALWAYS = {"id": pa.null(), "text": _TEXT, "predicates": predicates_type(), "error": _TEXT}


def _encode(results: Sequence[Result]) -> bytes:
    rows = [result_dict(result) for result in results]
    columns = {
        valid_unicode(name): _column(name, [row.get(name) for row in rows])
        for name in dict.fromkeys(chain.from_iterable(rows))
    }
    table, sink = pa.table(columns), io.BytesIO()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def _column(name: str, values: list[Any]) -> pa.Array:
    if name == "predicates":
        return pa.array(values, predicates_type(_keys(values)))
    try:
        column = pa.array(values)
        # Arrow infers some types that Parquet cannot hold, such as that of {}.
        pq.write_table(pa.table({"column": column}), pa.MockOutputStream())
    except _UNFIT:
        return _text_column(values)
    return column


def _keys(value: Any) -> set[str]:
    """Those of every dictionary within a value."""
    if isinstance(value, dict):
        return set(value).union(*map(_keys, value.values()))
    return set().union(*map(_keys, value)) if isinstance(value, list) else set()


def _text_column(values: list[Any]) -> pa.Array:
    return pa.array([text and valid_unicode(text) for text in map(as_text, values)], _TEXT)


def _assemble(pieces: IO[bytes]) -> Iterator[bytes]:
    schema, sink = _common_schema(pieces), io.BytesIO()
    with pq.ParquetWriter(sink, schema, compression="zstd") as writer:
        for group in _row_groups(_conformed(table, schema) for table in _tables(pieces)):
            writer.write_table(group)
            yield sink.getvalue()
            sink.seek(0)
            sink.truncate()
    yield sink.getvalue()


def _tables(pieces: IO[bytes]) -> Iterator[pa.Table]:
    end = pieces.seek(0, io.SEEK_END)
    pieces.seek(0)
    while pieces.tell() < end:
        yield pa.ipc.open_stream(pieces).read_all()


def _common_schema(pieces: IO[bytes]) -> pa.Schema:
    """Each column gets the type that holds all of its values exactly, or else is text."""
    types = dict(_ALWAYS)
    for table in _tables(pieces):
        for field in table.schema:
            types[field.name] = _common_type(types.get(field.name, field.type), field.type)
    for table in _tables(pieces):
        for name in table.column_names:
            try:
                _converted(table[name], types[name])
            except _UNFIT:  # such as a 19-digit integer among fractions
                types[name] = _TEXT
    return pa.schema(types)


def _common_type(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    schemas = [pa.schema({"column": first}), pa.schema({"column": second})]
    try:
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except _UNFIT:
        return _TEXT


def _converted(column: pa.ChunkedArray, type: pa.DataType) -> pa.Array | pa.ChunkedArray:
    if column.type == type:
        return column
    values = column.to_pylist()
    return _text_column(values) if type == _TEXT else pa.array(values, type)


def _conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    columns = [
        _converted(table[field.name], field.type)
        if field.name in table.column_names
        else pa.nulls(len(table), field.type)
        for field in schema
    ]
    return pa.table(columns, schema=schema)


def _row_groups(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    group, size = [], 0
    for table in tables:
        group.append(table)
        size += table.nbytes
        if size >= _ROW_GROUP_BYTES:
            yield pa.concat_tables(group)
            group, size = [], 0
    if group:
        yield pa.concat_tables(group)


PARQUET = OutputFormat("parquet", _encode, assemble=_assemble)
