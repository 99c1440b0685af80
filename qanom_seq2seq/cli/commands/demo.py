"""Try the parser in a browser."""

import argparse

from qanom_seq2seq.cli.model_arguments import add_model_arguments, load_parser
from qanom_seq2seq.web.serving import LOOPBACK, require_gradio


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: the first free one from 7860")
    parser.add_argument("--host", default=LOOPBACK, help="0.0.0.0 lets other machines in")
    add_model_arguments(parser)


def run(args: argparse.Namespace) -> None:
    require_gradio()
    from qanom_seq2seq.web.demo.app import serve

    serve(load_parser(args), args.host, args.port)
