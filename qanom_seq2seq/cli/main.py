"""Find the command, run it, and turn its failures into one line and an exit status."""

import argparse
import io
import os
import pkgutil
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from qanom_seq2seq import __version__
from qanom_seq2seq.cli import commands
from qanom_seq2seq.errors import QanomError, is_out_of_memory
from qanom_seq2seq.formats.escaping import one_line

_SIGPIPE = 13


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="qanom", description="Find nominalizations and ask what they say."
    )
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{found.name}")
        description = module.__doc__ or ""
        command = subparsers.add_parser(
            found.name,
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    # Redirected output would otherwise be in the locale's encoding, which on Windows lacks "Ł".
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args = build_parser().parse_args(argv)
        status = args.run(args) or 0
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # Python flushes standard output on exit, which would raise again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + _SIGPIPE
    except Exception as error:
        if not (isinstance(error, QanomError | OSError) or is_out_of_memory(error)):
            raise
        print(f"qanom: {one_line(_describe(error))}", file=sys.stderr)
        return 1
    return status


def _describe(error: Exception) -> str:
    if is_out_of_memory(error):
        return "out of memory; try --variant fast or a smaller --batch-size"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
