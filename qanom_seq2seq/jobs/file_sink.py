"""An output file that can be resumed after a kill at any moment, or a full disk.

Beside `out.jsonl` is a hidden folder `.out.jsonl.resume`, with the journal and a lock. A format
that is assembled at the end keeps its pieces there too; any other grows in the output file itself.
"""

import filecmp
import os
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Self

from filelock import FileLock, Timeout

from qanom_seq2seq.errors import InputError, QanomError
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.outputs import OutputFormat, Result
from qanom_seq2seq.jobs.journal import Checkpoint, Journal, file_checksum, write_durably
from qanom_seq2seq.jobs.progress import Progress


class FileSink:
    """Nothing that exists is changed until `start`, so a job that cannot start costs nothing."""

    def __init__(
        self, path: Path, format: OutputFormat, *, resume: bool = False, overwrite: bool = False
    ) -> None:
        self.name = str(path)
        self.path = path.resolve()
        self.format = format
        self._resume, self._overwrite = resume, overwrite
        self._folder = self.path.with_name(f".{self.path.name}.resume")
        self._journal = Journal(self._folder / "journal.jsonl")
        self._pieces = self._folder / "pieces"
        self._body = self._pieces if format.assemble else self.path
        self._lock = FileLock(self._folder / "lock", blocking=False)
        self._job: Json = {}
        self._kept: list[Checkpoint] = []
        self._last = Checkpoint()
        self._waiting: IO[bytes] | None = None

    def __enter__(self) -> Self:
        if self.path.is_dir():
            raise InputError(f"{self.name} is a folder; -o needs the name of a file")
        if not self.path.parent.is_dir():
            raise InputError(f"cannot write {self.name}: its folder does not exist")
        if self._has_work() and not (self._resume or self._overwrite):
            state = "exists" if self.path.exists() else "has an unfinished run"
            raise InputError(
                f"{self.name} {state}; give --resume to go on or --overwrite to replace it"
            )
        try:
            self._folder.mkdir(exist_ok=True)
            self._lock.acquire()
        except Timeout:
            raise InputError(f"another run is writing {self.name}") from None
        except OSError as error:
            raise InputError(f"cannot write {self.name}: {error.strerror}") from None
        return self

    def __exit__(self, *exception: object) -> None:
        if self._waiting is not None:
            self._waiting.close()
        self._lock.release()
        if not self._journal.path.exists():
            shutil.rmtree(self._folder, ignore_errors=True)

    @property
    def progress(self) -> Progress:
        return self._last.progress

    @property
    def finished(self) -> bool:
        return self._last.finished

    def recall(self, job: Json) -> None:
        """Take the job's description and, if resuming, find the point to go on from."""
        self._job = job
        self._resume = self._resume and self._has_work()
        if not self._resume:
            return
        earlier, checkpoints = self._journal.read()
        if earlier is None:
            raise self._refusal(f"its journal, {self._folder.name}, is missing")
        if changed := [key for key, value in job.items() if earlier.get(key) != value]:
            raise self._refusal(f"{' and '.join(changed)} changed")
        self._kept = self._surviving(checkpoints)
        self._last = self._kept[-1] if self._kept else Checkpoint()

    def start(self) -> None:
        """An earlier output stays until some record has been parsed. Failures wait meanwhile."""
        with self._saving():
            if self._overwrite and self._has_work():
                self._waiting = TemporaryFile(dir=self._folder)  # noqa: SIM115
            else:
                self._begin()

    def write(self, results: Sequence[Result]) -> None:
        with self._saving():
            piece, progress = self.format.encode(results), self.progress.after(results)
            if self._waiting is not None:
                self._waiting.write(piece)
                if not any(result.has_parse for result in results):
                    self._last = Checkpoint(progress)
                    return
                with self._waiting as waiting:
                    waiting.seek(0)
                    piece, self._waiting, self._last = waiting.read(), None, Checkpoint()
                self._begin()
            self._append(piece, progress)

    def finish(self) -> None:
        if self._waiting is not None:
            raise InputError(f"nothing was parsed, so {self.name} is left as it was")
        with self._saving():
            if self.format.assemble is not None:
                draft = self._folder / "assembled"
                with self._pieces.open("rb") as pieces:
                    write_durably(draft, self.format.assemble(pieces), "wb")
                self._publish(draft)
            self._last = replace(self._last, finished=True)
            self._journal.add(self._last)
            self._pieces.unlink(missing_ok=True)

    def _begin(self) -> None:
        if self._resume:
            os.truncate(self._body, self._last.size)
        elif self._overwrite:
            self._pieces.unlink(missing_ok=True)
            self.path.unlink(missing_ok=True)
        elif self.path.exists():
            raise InputError(f"{self.name} appeared while the model was loading")
        self._journal.replace(self._job, self._kept)
        if not self._kept:
            self._append(self.format.header, self.progress)

    def _has_work(self) -> bool:
        return self.path.exists() or self._pieces.exists()

    def _surviving(self, checkpoints: list[Checkpoint]) -> list[Checkpoint]:
        """The checkpoints whose bytes are still there. A file that was edited is refused."""
        file = self._body
        if self.format.assemble and checkpoints and checkpoints[-1].finished:
            if self.path.exists():
                file, checkpoints = self.path, checkpoints[-1:]
            else:
                checkpoints = checkpoints[:-1]
        if not file.exists():
            raise self._refusal("it has been changed since")
        size = file.stat().st_size
        kept = [checkpoint for checkpoint in checkpoints if checkpoint.size <= size]
        last = kept[-1] if kept else Checkpoint()
        is_resized = size != last.size if last.finished else file != self._body
        if is_resized or file_checksum(file, last.size) != last.checksum:
            raise self._refusal("it has been changed since")
        return kept

    def _append(self, piece: bytes, progress: Progress) -> None:
        write_durably(self._body, [piece], "ab")
        size, checksum = self._last.size + len(piece), zlib.crc32(piece, self._last.checksum)
        self._last = Checkpoint(progress, size, checksum)
        self._journal.add(self._last)

    def _publish(self, draft: Path) -> None:
        # An equal file is our own, from a run that was killed just after this step.
        if self.path.exists() and not filecmp.cmp(draft, self.path, shallow=False):
            raise InputError(f"{self.name} appeared during the run; move it away, then --resume")
        size = draft.stat().st_size
        self._last = Checkpoint(self.progress, size, file_checksum(draft, size))
        draft.replace(self.path)

    def _refusal(self, reason: str) -> InputError:
        return InputError(f"cannot resume {self.name}: {reason}; --overwrite starts again")

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise QanomError(
                f"cannot write {self.name}: {error.strerror or error}; "
                "when that is put right, --resume goes on from here"
            ) from error
