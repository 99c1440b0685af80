"""Settle which files a job reads."""

import os
from collections.abc import Sequence
from pathlib import Path

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.inputs import ReadOptions, is_rereadable, select_files
from qanom_seq2seq.jobs.chunks import Task


def input_files(
    paths: Sequence[Path], reading: ReadOptions, task: Task, output: os.stat_result | None
) -> tuple[list[Path], list[str]]:
    """The files to read, each checked, and notes on those that are left out.

    The output may lie in an input folder, and is then not an input.
    """

    def is_output(path: Path) -> bool:
        return output is not None and is_rereadable(path) and os.path.samestat(path.stat(), output)

    if clash := next(filter(is_output, paths), None):
        raise InputError(f"{clash} is both an input and the output")
    selection = select_files(paths, reading, is_output)
    for record in selection.first_records:
        task.check(record)
    return selection.files, selection.notes
