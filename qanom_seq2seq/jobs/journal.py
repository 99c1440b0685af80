"""The log beside an output file: a line that describes the job, then a line for each checkpoint.

A checkpoint is added only when the bytes that it covers are on disk. Whatever lies past the last
one, in the output or in the log itself, is the remains of a broken write, and is dropped on resume.
"""

import json
import os
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.jobs.progress import Progress

_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class Checkpoint:
    progress: Progress = field(default_factory=Progress)
    size: int = 0
    """How many bytes had been written."""
    checksum: int = 0
    """Of those bytes."""
    finished: bool = False


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> tuple[Json | None, list[Checkpoint]]:
        """The job, if one was begun, and its checkpoints up to the first damaged one."""
        job, checkpoints = None, []
        try:
            with self.path.open("rb") as lines:
                job = dict(json.loads(next(lines, b"")))
                for entry in map(json.loads, lines):
                    checkpoints.append(Checkpoint(Progress(**entry.pop("progress")), **entry))
        except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
            pass
        return job, checkpoints

    def replace(self, job: Json, checkpoints: Iterable[Checkpoint]) -> None:
        draft = self.path.with_suffix(".new")
        write_durably(draft, map(_line, [job, *map(asdict, checkpoints)]), "wb")
        draft.replace(self.path)

    def add(self, checkpoint: Checkpoint) -> None:
        write_durably(self.path, [_line(asdict(checkpoint))], "ab")


def write_durably(path: Path, parts: Iterable[bytes], mode: str) -> None:
    with path.open(mode) as file:
        file.writelines(parts)
        file.flush()
        os.fsync(file.fileno())


def file_checksum(path: Path, size: int) -> int:
    """Of the file's first `size` bytes."""
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(min(_BLOCK_BYTES, size - file.tell())):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _line(entry: Json) -> bytes:
    return f"{json.dumps(entry)}\n".encode()
