"""Run a job: take the chunks that are left, have an engine parse them, and save each in turn."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.outputs import Result
from qanom_seq2seq.jobs.chunks import Chunk, ParseTask
from qanom_seq2seq.jobs.file_sink import FileSink
from qanom_seq2seq.jobs.stream_sink import StreamSink

if TYPE_CHECKING:
    from qanom_seq2seq.parser.parser import Parser

Sink = FileSink | StreamSink
Parses = Generator[list[Result], None, None]
Engine = Callable[[Iterator[Chunk]], Parses]
"""Parses chunks, and gives their results in the same order."""


def local_engine(load: Callable[[], "Parser"], task: ParseTask) -> Engine:
    """Parse in this process. The model is loaded only if there is something to parse."""

    def engine(chunks: Iterator[Chunk]) -> Parses:
        parser = load()
        for chunk in chunks:
            yield task.parse(parser, chunk)

    return engine


def run_job(chunks: Iterator[Chunk], engine: Engine, sink: Sink) -> Parses:
    """Yield each chunk's results when they are saved."""
    remaining = sink.progress.remaining(chunks)
    first = next(remaining, None)
    if sink.finished:
        if first is not None:
            raise InputError("cannot resume: the input has changed; --overwrite starts again")
        return
    if first is None:
        sink.start()
    else:
        with closing(engine(chain([first], remaining))) as parses:
            for number, results in enumerate(parses):
                if number == 0:  # Only now is it known that the model works.
                    sink.start()
                sink.write(results)
                yield results
    sink.finish()
