"""Records with named fields: JSON Lines, CSV and TSV, and Parquet."""

import gzip
import json
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats import qanom_csv
from qanom_seq2seq.formats.inputs.input_file import InputFile, Record, is_rereadable
from qanom_seq2seq.formats.inputs.tokenised import bank_record, is_bank, qanom_records
from qanom_seq2seq.formats.table import column_key, read_table

TEXT_COLUMNS = ("text", "sentence", "body", "content", "document", "paragraph", "abstract")
ID_COLUMNS = ("id", "qasrl_id", "sent_id", "sentence_id", "doc_id", "document_id", "_id")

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
    _check_json_lines(file, [line for _, line in head])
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
            yield file.record(number, **_parts(file, value))


def table_records(
    file: InputFile, lines: Iterable[str], separator: str | None = None
) -> Iterator[Record]:
    expected = (*_text_names(file), *_id_names(file), *qanom_csv.REQUIRED)
    table = read_table(lines, file.name, expected, separator)
    if not table.columns:
        return
    if file.options.text_column is None and all(table.find(*names) for names in _QANOM_SIGNS):
        yield from qanom_records(file, table)
        return
    _check_columns(file, table.columns, can_be_tokenised=False)
    for row in table.rows:
        parts = _parts(file, row.cells)
        if row.problem:
            parts["problem"] = row.problem
        yield file.record(row.line, **parts)


def parquet_records(file: InputFile) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not is_rereadable(file.path):
        raise InputError("Parquet cannot be read from a pipe; give the file's name")
    opener = gzip.open if file.path.suffix.lower() == ".gz" else open
    with opener(file.path, "rb") as stream:
        try:
            parquet = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            _check_columns(file, parquet.schema_arrow.names, can_be_tokenised=True)
            batches = parquet.iter_batches(_PARQUET_ROWS, use_threads=False)
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            for number, row in enumerate(rows, 1):
                yield file.record(number, unit="row", **_parts(file, row))
        except (pa.ArrowException, OSError, EOFError, UnicodeError, zlib.error) as error:
            raise InputError(f"{file.name} is not a whole Parquet file: {error}") from error


def decode_json(line: str) -> Any:
    """The line's value, or the exception that says why it has none."""
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        return error


def _check_json_lines(file: InputFile, head: list[str]) -> None:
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
        _check_columns(file, keys, can_be_tokenised=True)


def _check_columns(file: InputFile, columns: Collection[str], can_be_tokenised: bool) -> None:
    options = file.options
    found = f"it has {', '.join(map(repr, islice(columns, 20)))}"
    is_tokenised = can_be_tokenised and options.text_column is None and "tokens" in columns
    if not is_tokenised and _find(columns, _text_names(file)) is None:
        raise InputError(
            f"{file.name} has no column {_text_names(file)[0]!r} ({found}); "
            "name the one to parse with --text-column"
        )
    if options.id_column is not None and _find(columns, _id_names(file)) is None:
        raise InputError(f"{file.name} has no column {options.id_column!r} ({found})")


def _parts(file: InputFile, row: Mapping[str, Any]) -> dict[str, Any]:
    """What `InputFile.record` needs to know of a row."""
    fields = dict(row)
    parts: dict[str, Any] = {"fields": fields}
    if (id_column := _find(row, _id_names(file))) is not None:
        parts["id"] = row[id_column]
        if column_key(id_column) == "id":  # Under any other name it stays, for joins.
            del fields[id_column]
    text_column = _find(row, _text_names(file))
    text = None if text_column is None else row[text_column]
    if file.options.text_column is None and _is_tokenised(row, text):
        tokens = row["tokens"]
        if not isinstance(tokens, list) or not all(isinstance(token, str) for token in tokens):
            return parts | {"problem": '"tokens" must be a list of strings'}
        parts |= {"tokens": tuple(fields.pop("tokens")), "requested": _take_requested(fields)}
        if text_column is not None and text == " ".join(tokens):
            fields.pop(text_column, None)
    elif text_column is None:
        parts["problem"] = f"it has no {_text_names(file)[0]!r}"
    elif not isinstance(text, str):
        kind = "null" if text is None else type(text).__name__
        parts["problem"] = f"{text_column!r} must be a string, not {kind}"
    else:
        parts["text"] = text
        fields.pop(text_column, None)
    return parts


def _is_tokenised(row: Mapping[str, Any], text: Any) -> bool:
    """Beside a text, "tokens" may be a count or a model's word pieces, and is then a mere field."""
    tokens = row.get("tokens")
    if not isinstance(text, str):
        return tokens is not None
    if not isinstance(tokens, list):
        return False
    return "predicate_idx" in row or bool(row.get("predicates")) or _spells(tokens, text)


def _spells(tokens: list[Any], text: str) -> bool:
    return all(isinstance(token, str) for token in tokens) and " ".join(tokens) == text


def _take_requested(fields: dict[str, Any]) -> Any:
    requested = fields.pop("predicates", None)
    if requested is None and "predicate_idx" in fields:  # a row of the dataset
        return [{key: fields.get(key) for key in ("predicate_idx", "verb_form", "pos")}]
    return requested


def _text_names(file: InputFile) -> tuple[str, ...]:
    column = file.options.text_column
    return TEXT_COLUMNS if column is None else (column,)


def _id_names(file: InputFile) -> tuple[str, ...]:
    column = file.options.id_column
    return ID_COLUMNS if column is None else (column,)


def _find(columns: Collection[str], names: tuple[str, ...]) -> str | None:
    """The first of the names that is a column, in any letter case, as the file spells it."""
    if names[0] in columns:
        return names[0]
    spellings = {column_key(column): column for column in columns}
    found = (name if name in columns else spellings.get(column_key(name)) for name in names)
    return next((column for column in found if column is not None), None)
