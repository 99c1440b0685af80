"""What the commands that run a resumable job share: its output, its progress bar, its notes."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.escaping import one_line
from qanom_seq2seq.formats.inputs import STDIN
from qanom_seq2seq.jobs.chunks import Chunk
from qanom_seq2seq.jobs.file_sink import FileSink
from qanom_seq2seq.jobs.output_formats import PARSES, Formats, choose_format
from qanom_seq2seq.jobs.runner import Engine, Sink, run_job
from qanom_seq2seq.jobs.stream_sink import StreamSink


def open_sink(args: argparse.Namespace, stack: ExitStack, formats: Formats = PARSES) -> Sink:
    path = None if args.output == STDIN else args.output
    is_device = path is not None and path.exists() and not (path.is_file() or path.is_dir())
    if path is not None and not is_device:
        format = choose_format(args.format, path, formats=formats)
        sink = FileSink(path, format, resume=args.resume, overwrite=args.overwrite)
        return stack.enter_context(sink)
    if args.resume:
        raise InputError("--resume needs an output file; give -o")
    stream = sys.stdout.buffer if path is None else stack.enter_context(path.open("wb"))
    format = choose_format(args.format, path, stream.isatty(), formats)
    return stack.enter_context(StreamSink(stream, format))


def run_with_progress(
    work: Iterator[Chunk], engine: Engine, sink: Sink, has_bar: bool, total: int | None
) -> None:
    from tqdm import tqdm

    done = sink.progress.records
    bar = tqdm(total=total, initial=done, unit=" records", disable=not has_bar, smoothing=0.1)
    with bar, closing(run_job(work, engine, sink)) as job:
        for results in job:
            for error in filter(None, (result.error for result in results)):
                bar.write(f"qanom: {one_line(error)}", file=sys.stderr)
            bar.update(len(results))


def say(message: str) -> None:
    print(f"qanom: {one_line(message)}", file=sys.stderr)
