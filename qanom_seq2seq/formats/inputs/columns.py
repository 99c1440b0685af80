"""Which columns, or keys, hold a record's text and its id."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.inputs.input_file import InputFile
from qanom_seq2seq.formats.table import find_column
from qanom_seq2seq.formats.table_header import column_key

TEXT_COLUMNS = ("text", "sentence", "body", "content", "document", "paragraph", "abstract")
ID_COLUMNS = ("id", "qasrl_id", "sent_id", "sentence_id", "doc_id", "document_id", "_id")


class Columns(NamedTuple):
    """The names to look for, best first."""

    texts: Sequence[str]
    ids: Sequence[str]
    is_named: bool
    """Whether the user named the text's."""


def choose_columns(file: InputFile, sample: Sequence[Mapping[str, Any]] = ()) -> Columns:
    """Those that the user named, or the usual ones, with any that `sample` leaves empty last."""
    filled = {column_key(k) for row in sample for k, value in row.items() if _is_filled(value)}

    def ranked(named: str | None, usual: Sequence[str]) -> list[str]:
        return sorted(usual, key=lambda name: name not in filled) if named is None else [named]

    text, id = file.options.text_column, file.options.id_column
    return Columns(ranked(text, TEXT_COLUMNS), ranked(id, ID_COLUMNS), text is not None)


def check_columns(
    file: InputFile, names: Collection[str], sample: Sequence[Mapping[str, Any]], doubt: str = ""
) -> Columns:
    """The same, but a file that has only these names is refused if the text is under none."""
    columns = choose_columns(file, sample)
    found = f"it has {', '.join(map(repr, islice(names, 20)))}" + (doubt and f"; {doubt}")
    text = find_column(names, columns.texts)
    is_tokenised = not columns.is_named and any(isinstance(r.get("tokens"), list) for r in sample)
    advice = "name the one to parse with --text-column"
    if text is None and not is_tokenised:
        raise InputError(f"{file.name} has no column {columns.texts[0]!r} ({found}); {advice}")
    if text and not (is_tokenised or columns.is_named) and _is_text_elsewhere(text, sample):
        raise InputError(f"{file.name} has nothing under {text!r} at its start ({found}); {advice}")
    if file.options.id_column is not None and find_column(names, columns.ids) is None:
        raise InputError(f"{file.name} has no column {file.options.id_column!r} ({found})")
    return columns


def _is_text_elsewhere(column: str, sample: Sequence[Mapping[str, Any]]) -> bool:
    values = (value for row in sample for value in row.values())
    return not any(_is_filled(row.get(column)) for row in sample) and any(
        isinstance(value, str) and value.strip().count(" ") > 1 for value in values
    )


def _is_filled(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None


def record_parts(columns: Columns, row: Mapping[str, Any]) -> dict[str, Any]:
    """What `InputFile.record` needs to know of a row."""
    fields = dict(row)
    parts: dict[str, Any] = {"fields": fields}
    if (id_column := find_column(row, columns.ids)) is not None:
        parts["id"] = row[id_column]
        if column_key(id_column) == "id":  # Under any other name it stays, for joins.
            del fields[id_column]
    text_column = find_column(row, columns.texts)
    text = None if text_column is None else row[text_column]
    if not columns.is_named and _is_tokenised(row, text):
        tokens = row["tokens"]
        if not isinstance(tokens, list) or not all(isinstance(token, str) for token in tokens):
            return parts | {"problem": '"tokens" must be a list of strings'}
        parts |= {"tokens": tuple(fields.pop("tokens")), "requested": _take_requested(fields)}
        if text_column is not None and text == " ".join(tokens):
            fields.pop(text_column, None)
    elif text_column is None:
        parts["problem"] = f"it has no {columns.texts[0]!r}"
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
