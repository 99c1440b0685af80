"""Publish the model, the dataset, the metric and the demo on the Hugging Face Hub.

The token comes from `hf auth login` or HF_TOKEN. A repository that exists gets a new commit.
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("namespace", metavar="NAMESPACE", help="a Hub user or organisation")
    parser.add_argument("--dry-run", type=Path, metavar="DIR", help="only stage, in this folder")
    parser.add_argument("--model", type=Path, help="a model folder (default: the shipped model)")
    parser.add_argument("--private", action="store_true", help="create private repositories")
    parser.add_argument(
        "--no-demo",
        dest="demo",
        action="store_false",
        help="leave out the Gradio Space, which needs a paid plan",
    )


def run(args: argparse.Namespace) -> None:
    from qanom_seq2seq.huggingface.publish import publish
    from qanom_seq2seq.huggingface.repositories import stage

    if args.dry_run:
        staged = stage(args.namespace, args.dry_run, args.model, args.demo)
        for repository, folder in staged.items():
            print(f"Staged the {repository.kind} {args.namespace}/{repository.name} in {folder}")
    else:
        for url in publish(args.namespace, args.model, args.private, args.demo):
            print(f"Published {url}", flush=True)
