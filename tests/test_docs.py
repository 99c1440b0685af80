"""Run every Python and shell example of the README and the docs.

Each page starts in an empty folder, and its Python blocks share a namespace. Shell blocks run in
bash, but `qanom` runs in this process, so that each model is loaded once. Comments steer this:

    <!-- example: skip (reason) -->   the next block is only compiled, or its arguments parsed
    <!-- example: file NAME -->       the next block is saved under that name
    <!-- example: output -->          each line of the next block is in the last example's output
    <!-- example: setup COMMANDS -->  runs unseen in the shell; $REPO is the checkout
"""

import io
import os
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from contextlib import chdir, redirect_stdout
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest

from qanom_seq2seq.cli.main import build_parser, main

REPO = Path(__file__).parent.parent
PAGES = [REPO / "README.md", *sorted(REPO.glob("docs/*.md"))]
PYTHON, SHELL = ("python", "py"), ("sh", "bash", "shell", "console")

BLOCK = re.compile(
    r"""<!--\s*example:\s*(?P<marker>\w+)(?P<argument>.*?)-->
      | ^[ ]*(?P<fence>```+)(?P<language>\w*)[^\n]*\n(?P<code>.*?)^[ ]*(?P=fence)$""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
# Hands each call of `qanom` to `serve` as a folder of files, and waits for its exit status.
PRELUDE = r"""
qanom() {
    local call status; call=$(mktemp -d "$CALLS/XXXXXX")
    printf '%s\0' "$@" > "$call/argv"; env -0 > "$call/env"; cat > "$call/stdin"
    mkfifo "$call/status"; echo "$call" >&"$REQUESTS"; read -r status < "$call/status"
    cat "$call/stdout" || true; cat "$call/stderr" >&2; return "$status"
}
pip() { echo "an example that installs needs the marker 'skip'" >&2; return 1; }
"""


class Example(NamedTuple):
    line: int
    language: str
    code: str
    marker: str
    argument: str


def examples(markdown):
    marker = argument = ""
    for match in BLOCK.finditer(markdown):
        line = markdown.count("\n", 0, match.start()) + 1
        if match["marker"] == "setup":
            yield Example(line, "sh", textwrap.dedent(match["argument"]), "", "")
        elif match["marker"]:
            marker, argument = match["marker"], match["argument"].strip()
            assert marker in ("skip", "file", "output"), f"line {line}: unknown marker {marker}"
            assert argument or marker == "output", f"line {line}: {marker} needs a reason or name"
        else:
            yield Example(line, match["language"], textwrap.dedent(match["code"]), marker, argument)
            marker = argument = ""


def run_page(markdown, name):
    namespace, printed = {"__name__": "__main__"}, ""
    for example in examples(markdown):
        place = f"{name}, line {example.line}"
        if example.marker == "file":
            Path(example.argument).parent.mkdir(parents=True, exist_ok=True)
            Path(example.argument).write_text(example.code, encoding="utf-8")
        elif example.marker == "output":
            for line in (" ".join(line.split()) for line in example.code.splitlines()):
                assert line == "..." or line in " ".join(printed.split()), f"{place}:\n{printed}"
        elif example.language in PYTHON:
            code = compile("\n" * example.line + example.code, name, "exec")
            printed = "" if example.marker else run_python(code, namespace)
        elif example.language in SHELL:
            printed = "" if example.marker else run_shell(example.code, place)
            if example.marker:
                check_arguments(example.code, place)


def run_python(code, namespace):
    with redirect_stdout(io.StringIO()) as printed:
        exec(code, namespace)
    return printed.getvalue()


def run_shell(code, place):
    reader, writer = os.pipe()
    with tempfile.TemporaryDirectory() as calls, tempfile.TemporaryFile("w+") as output:
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        variables = {"REPO": str(REPO), "CALLS": calls, "REQUESTS": str(writer), "PATH": path}
        shell = subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", PRELUDE + code],
            env=os.environ | variables,
            pass_fds=[writer],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        os.close(writer)
        with shell, os.fdopen(reader) as requests:
            for request in requests:
                serve(Path(request.strip()))
        output.seek(0)
        printed = output.read()
    assert shell.returncode == 0, f"{place} failed:\n{printed}"
    return printed


def serve(call):
    """Run one command here, with the arguments, folder and environment that it has in bash."""
    argv = (call / "argv").read_text().split("\0")[:-1]
    env = dict(entry.split("=", 1) for entry in (call / "env").read_text().split("\0")[:-1])
    status = 1
    try:
        with (
            (call / "stdin").open() as stdin,
            (call / "stdout").open("w") as stdout,
            (call / "stderr").open("w") as stderr,
            patch.multiple(sys, stdin=stdin, stdout=stdout, stderr=stderr),
            patch.dict(os.environ, env, clear=True),
            chdir(env["PWD"]),
        ):
            status = main(argv)
    except SystemExit as exit:
        status = exit.code
    finally:
        (call / "status").write_text(f"{status}\n")


def check_arguments(code, place):
    """Parse the arguments of each `qanom`, also under `python -m` and `accelerate launch`."""
    for line in code.replace("\\\n", " ").splitlines():
        pattern = r"(?:(?:^|[|;&(])\s*(?:\w+=\S*\s+)*|--no[-_]python\s+)qanom\s|-m qanom_seq2seq\s"
        for match in re.finditer(pattern, line):
            words = shlex.shlex(line[match.end() :], posix=True, punctuation_chars=True)
            words.whitespace_split = True
            argv = list(takewhile(lambda word: not re.fullmatch(r"[|;&<>()]+", word), words))
            try:
                build_parser().parse_args(argv)
            except SystemExit as exit:
                assert exit.code == 0, f"{place}: qanom refuses {argv}"


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shared_models(request):
    """A shipped model is not loaded again: the session's is lent."""
    from qanom_seq2seq.model import auto_model
    from qanom_seq2seq.model.config import PRETRAINED

    fixtures = {str(PRETRAINED / name): f"{name}_pipe" for name in ("fast", "seq2seq")}
    fixtures[str(PRETRAINED / "default")] = "pipe"
    load = auto_model._rebuilt

    def borrow(stored, name, device, dtype):
        if name not in fixtures or str(device) != "cpu" or dtype not in (None, "auto"):
            return load(stored, name, device, dtype)
        with patch.object(auto_model, "_rebuilt", load):
            return request.getfixturevalue(fixtures[name]).model

    with patch.object(auto_model, "_rebuilt", borrow):
        yield


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_run(page, data_dir, scratch, shared_models):
    run_page(page.read_text(encoding="utf-8"), page.name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_within_the_project_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("markdown", "cause"),
    [
        ("```python\nassert 0, 'wrong'\n```", "wrong"),
        ("```sh\nqanom candidates absent.txt | cat\n```", "absent.txt"),
        ("```sh\nqanom --version\n```\n<!-- example: output -->\n```text\nnone\n```", "line 5"),
        ("<!-- example: skip (a server) -->\n```sh\nA=1 qanom demo --prot 1 &\n```", "refuses"),
        ("<!-- example: skip -->\n```sh\ntrue\n```", "needs a reason"),
    ],
)
def test_a_broken_example_fails(markdown, cause, scratch):
    with pytest.raises(AssertionError, match=cause):
        run_page(markdown, "page.md")


def test_every_name_in_the_reference_exists():
    rows = re.findall(r"^\| `([a-z_.0-9]+)` \| (.*?) \|", (REPO / "docs/api.md").read_text(), re.M)
    assert len(rows) > 10
    for module, names in rows:
        found = import_module(f"qanom_seq2seq.{module}")
        assert [name for name in re.findall(r"`(\w+)`", names) if not hasattr(found, name)] == []
