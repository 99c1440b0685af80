"""An uploaded file as records, which the page holds and sends back with each parse."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel, TypeAdapter

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.inputs import ReadOptions, Record
from qanom_seq2seq.formats.inputs.input_file import InputFile
from qanom_seq2seq.formats.inputs.reading import file_records
from qanom_seq2seq.formats.outputs.jsonl import to_json

MAX_CHARACTERS = {"parse": 20_000, "check": 5_000, "source": 100_000}
"""Of each box on the page."""
MAX_TABLE_CHARACTERS = 1_000_000
"""Of a file's records with all their columns, as JSON."""

_BETWEEN_RECORDS = "\n\n"
_SUFFIXES = re.compile(r"(?:\.[a-z0-9]{1,10}){0,2}$", re.IGNORECASE)
_COMMAND_LINE_ADVICE = re.compile(r"[,;] [a-z ]+ --[a-z].*")


class _Held(BaseModel):
    """The parts of a record that a parse uses."""

    id: Any
    text: str
    tokens: tuple[str, ...] | None
    requested: Any
    fields: Json
    place: str


def check_length(characters: int, box: str) -> None:
    if characters > MAX_CHARACTERS[box]:
        what = "a source" if box == "source" else "a text"
        command = "parse" if box == "parse" else "check"
        raise InputError(
            f"Sorry, this demo takes {what} of up to {MAX_CHARACTERS[box]:,} characters. "
            f"Please try a shorter part, or run qanom {command} on your own machine."
        )


def read_upload(name: str, content: bytes, box: str) -> Json:
    """The text for the box, the records behind it, and notes on what was left out.

    The records are one string, since JavaScript would round long ids and reorder columns.
    """
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload" + _SUFFIXES.findall(name)[0])
        path.write_bytes(content)

        def reworded(message: str) -> str:
            return _COMMAND_LINE_ADVICE.sub("", message).replace(str(path), name)

        file, texts, held = InputFile(path, ReadOptions()), [], []
        characters, size = -len(_BETWEEN_RECORDS), 0
        try:
            for record in file_records(file):
                if record.error:
                    raise InputError(record.error)
                texts.append(record.text)
                characters += len(_BETWEEN_RECORDS) + len(record.text)
                check_length(characters, box)
                if box == "parse":
                    parts = {part: getattr(record, part) for part in _Held.model_fields}
                    held.append(to_json(parts | {"place": reworded(record.place)}))
                    _check_table_size(size := size + len(held[-1]) + 1)
        except InputError as error:
            raise InputError(reworded(str(error))) from None
    if not any(map(str.strip, texts)):
        raise InputError(f"{name} holds no text.")
    return {
        "text": _BETWEEN_RECORDS.join(texts),
        "records": f"[{','.join(held)}]",
        "notes": list(map(reworded, file.notes)),
    }


def held_records(records: str) -> list[Record]:
    """What `read_upload` gave to the page."""
    _check_table_size(len(records) - 1)
    held = TypeAdapter(list[_Held]).validate_json(records)
    texts = (" ".join(one.tokens) if one.tokens else one.text for one in held)
    check_length(len(_BETWEEN_RECORDS.join(texts)), "parse")
    return [Record(**dict(one)) for one in held]


def _check_table_size(characters: int) -> None:
    if characters > MAX_TABLE_CHARACTERS:
        raise InputError(
            f"Sorry, this demo takes a table of up to {MAX_TABLE_CHARACTERS:,} characters. "
            "Please remove some columns, or run qanom parse on your own machine."
        )
