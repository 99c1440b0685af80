"""Saving and resuming, with an engine that needs no model so that every moment can be tried."""

import os
import resource
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from qanom_seq2seq.errors import InputError, QanomError
from qanom_seq2seq.formats.inputs import Record
from qanom_seq2seq.formats.outputs import Result
from qanom_seq2seq.jobs.chunks import chunks
from qanom_seq2seq.jobs.file_sink import FileSink
from qanom_seq2seq.jobs.output_formats import OUTPUT_FORMATS, choose_format
from qanom_seq2seq.jobs.runner import run_job
from qanom_seq2seq.scheme import Document, Predicate

RECORDS = [
    Record(n, f"sale {'x' * 150}", fields={f"f{n // 5}": n}, error="broken" if n == 1 else None)
    for n in range(16)
]
TARGETS = [*((name, "out") for name in OUTPUT_FORMATS), ("jsonl", "out.gz"), ("csv", "out.gz")]


class Killed(BaseException):
    pass


def engine(work):
    sale = [Predicate(0, "sell")]
    for chunk in work:
        yield [
            Result.failed(record, record.error)
            if record.error
            else Result(record, Document.from_tokens(record.text.split(), sale[: len(record.text)]))
            for record in chunk
        ]


def run(path, name="jsonl", records=RECORDS, job=None, stop_after=None, engine=engine, **mode):
    with FileSink(path, choose_format(name, path), **mode) as sink:
        sink.recall(job or {"the input": "same"})
        for number, _ in enumerate(run_job(chunks(records, 1), engine, sink), 1):
            if number == stop_after:
                break
        return sink.progress


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@contextmanager
def killed_at(step):
    """Die just after the step-th change to the file system. Yields the steps that were made."""
    steps = []

    def counted(function):
        def call(*args, **kwargs):
            function(*args, **kwargs)
            steps.append(function)
            if len(steps) == step:
                raise Killed

        return call

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        for owner, name in [(os, "fsync"), (os, "truncate"), (Path, "replace"), (Path, "unlink")]:
            patch.setattr(owner, name, counted(getattr(owner, name)))
        yield steps


@contextmanager
def disk_of(size):
    """No file can grow past `size`: the write that crosses it is cut short, and then fails."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(("name", "file"), TARGETS)
def test_a_kill_at_any_step_even_twice_loses_and_repeats_nothing(tmp_path, name, file):
    whole = run(tmp_path / file, name)
    assert (whole.records, whole.failures) == (16, 1)
    for step in count(1):
        path = tmp_path / f"{step}-{file}"
        with killed_at(step) as steps:
            run(path, name)
        with killed_at(step // 2):
            run(path, name, resume=True)
        assert run(path, name, resume=True) == whole
        assert path.read_bytes() == (tmp_path / file).read_bytes()
        if len(steps) < step:
            break
    assert step > 10


@pytest.mark.parametrize(("name", "file"), TARGETS)
def test_a_full_disk_at_any_size_loses_and_repeats_nothing(tmp_path, name, file):
    run(tmp_path / file, name)
    expected = (tmp_path / file).read_bytes()
    for size in (0, 60, 200, 333, len(expected) // 2, len(expected) - 1):
        path = tmp_path / f"{size}-{file}"
        with pytest.raises(QanomError, match="--resume"), disk_of(size):
            run(path, name)
        run(path, name, resume=True)
        assert path.read_bytes() == expected


def test_resuming_parses_only_what_is_left(out):
    def counting(work):
        for results in engine(work):
            parsed.extend(result.record.id for result in results)
            yield results

    parsed = []
    done = run(out, stop_after=2).records
    run(out, resume=True, engine=counting)
    assert parsed == list(range(done, 16))
    assert run(out, resume=True, engine=None).records == 16


def test_an_output_that_lost_its_end_is_completed(out):
    run(out)
    expected = out.read_bytes()
    for size in (len(expected) - 1, len(expected) // 2, 0):
        os.truncate(out, size)
        run(out, resume=True)
        assert out.read_bytes() == expected


@pytest.mark.parametrize("name", ["jsonl", "parquet"])
@pytest.mark.parametrize("stop_after", [2, None])
def test_resume_refuses_another_job_or_other_records(out, name, stop_after):
    run(out, name, stop_after=stop_after)
    with pytest.raises(InputError, match="the input changed"):
        run(out, name, job={"the input": "other"}, resume=True)
    for records in ([replace(RECORDS[0], text="new"), *RECORDS[1:]], RECORDS[:2]):
        with pytest.raises(InputError, match="the input has changed"):
            run(out, name, records, resume=True)
    assert run(out, name, resume=True).records == 16
    with pytest.raises(InputError, match="the input has changed"):
        run(out, name, RECORDS * 2, resume=True)


@pytest.mark.parametrize("name", ["jsonl", "csv"])
@pytest.mark.parametrize("edit", [lambda b: b + b"mine\n", lambda b: b.replace(b"sale", b"sail")])
def test_resume_never_cuts_into_what_the_user_edited(out, name, edit):
    run(out, name)
    out.write_bytes(edited := edit(out.read_bytes()))
    with pytest.raises(InputError, match="has been changed"):
        run(out, name, resume=True)
    assert out.read_bytes() == edited


def test_an_existing_file_is_replaced_only_when_asked_and_when_the_model_works(out):
    def broken(work):
        raise QanomError("no model")

    out.write_text("mine")
    for mode in ({}, {"resume": True}, {"overwrite": True, "engine": broken}):
        with pytest.raises(QanomError):
            run(out, **mode)
        assert [(path, path.read_text()) for path in out.parent.iterdir()] == [(out, "mine")]
    run(out, overwrite=True)
    assert len(out.read_text().splitlines()) == 16


@pytest.mark.parametrize("name", ["jsonl", "csv"])
def test_an_output_is_replaced_only_once_something_is_parsed(out, name):
    broken = [replace(record, error="broken") for record in RECORDS]
    run(out, name)
    good = out.read_bytes()
    for records in ([], broken, [Record(1, "")]):
        with pytest.raises(InputError, match="nothing was parsed"):
            run(out, name, records, overwrite=True)
        assert out.read_bytes() == good
    late, fresh = [*broken, *RECORDS], out.with_name("fresh")
    run(out, name, late, stop_after=7, overwrite=True)
    assert run(out, name, late, resume=True) == run(fresh, name, late)
    assert out.read_bytes() == fresh.read_bytes()


def test_unfinished_pieces_and_a_file_that_appears_meanwhile_are_both_kept(out):
    run(out, "parquet", stop_after=1)
    with pytest.raises(InputError, match="unfinished run"):
        run(out, "parquet")
    out.write_text("mine")
    with pytest.raises(InputError, match="appeared during the run"):
        run(out, "parquet", resume=True)
    assert out.read_text() == "mine"


def test_two_runs_cannot_write_one_file(out):
    with FileSink(out, choose_format("jsonl", out)), pytest.raises(InputError, match="another run"):
        run(out, resume=True)


@pytest.mark.parametrize("name", OUTPUT_FORMATS)
def test_no_records_still_make_a_file(out, name):
    assert run(out, name, [], engine=None).records == 0
    assert out.is_file()


def test_a_journal_of_the_first_release_can_be_resumed(out):
    out.write_bytes(b"abc and a torn end")
    (out.parent / ".out.resume").mkdir()
    (out.parent / ".out.resume/journal.jsonl").write_text(
        '{"the input": "same"}\n'
        '{"progress": {"records": 0, "failures": 0, "input_checksum": 0}, '
        '"size": 3, "checksum": 891568578, "finished": false}\n{"progress": {"rec'
    )
    run(out, resume=True)
    assert out.read_bytes().startswith(b'abc{"id": 0,')
