"""The text that the demo takes, and the files that it gives back."""

import io
import re
import secrets
from pathlib import Path

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.inputs import Record, read_records
from qanom_seq2seq.formats.outputs import Result
from qanom_seq2seq.jobs.output_formats import choose_format
from qanom_seq2seq.scheme import Document

MAX_CHARACTERS = 20_000
_COMMAND_LINE_ADVICE = re.compile(r"[,;] [a-z ]+ --[a-z].*")


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"Sorry, this demo takes up to {MAX_CHARACTERS:,} characters at a time. "
            "Please try a shorter part, or run qanom parse on your own machine."
        )


def read_upload(path: Path) -> str:
    """The text of a file, with an empty line between its paragraphs or rows."""
    text = ""
    try:
        for record in read_records([path]):
            if record.error:
                raise InputError(record.error)
            text = f"{text}\n\n{record.text}" if text else record.text
            check_length(text)
    except InputError as error:
        message = _COMMAND_LINE_ADVICE.sub("", str(error).replace(str(path), path.name))
        raise InputError(message) from None
    if not text.strip():
        raise InputError(f"{path.name} holds no text.")
    return text


def write_downloads(document: Document, parent: Path) -> list[Path]:
    """What `qanom parse` writes as JSON and as CSV, in a new folder that nobody can guess."""
    folder = parent / secrets.token_hex(16)
    folder.mkdir(mode=0o700, parents=True)
    paths = [folder / "qanom.json", folder / "qanom.csv"]
    for path in paths:
        format = choose_format(None, path)
        piece = format.encode([Result(Record("1", document.text), document)])
        path.write_bytes(b"".join(format.assemble(io.BytesIO(piece))) if format.assemble else piece)
    return paths
