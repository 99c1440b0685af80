"""The package as a user gets it: built, installed, and run away from the checkout."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

REPO = Path(__file__).parent.parent
ROME = "The city's destruction by Rome shocked Greece."


def install(source, site):
    flags = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--quiet"]
    command = [sys.executable, "-m", "pip", "install", *flags, "--target", site, source]
    subprocess.run(command, check=True)
    return site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, REPO]
    subprocess.run(command, check=True, capture_output=True)
    return install(next(folder.glob("*.whl")), folder / "site")


@pytest.fixture
def run_offline(site, tmp_path):
    """Runs Python with the installed package, and a Hub whose port refuses every connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"

        def run(*arguments, **variables):
            env = os.environ | {"PYTHONPATH": str(site), "HF_ENDPOINT": hub} | variables
            command = [sys.executable, *arguments]
            return subprocess.run(command, cwd=tmp_path, env=env, text=True, capture_output=True)

        yield run


def test_the_wheel_parses_offline_and_quietly(pipe, site, run_offline):
    script = f"""
import json, sys, qanom_seq2seq
assert qanom_seq2seq.__file__.startswith({str(site)!r})
assert not {{"torch", "transformers"}} & set(sys.modules)
from transformers import pipeline
print(json.dumps(pipeline("qanom", device="cpu")({ROME!r})))
"""
    done = run_offline("-c", script)
    assert (done.returncode, done.stderr) == (0, "")
    [predicate] = json.loads(done.stdout)
    assert [qa["question"] for qa in predicate["qas"]] == [
        qa["question"] for qa in pipe(ROME)[0]["qas"]
    ]


def test_the_task_registers_when_transformers_comes_first(fast_pipe, run_offline):
    script = """
from transformers import pipeline
import qanom_seq2seq
print(pipeline("qanom", variant="fast").model.name_or_path)
"""
    assert "fast" in run_offline("-c", script).stdout


def test_an_unreachable_hub_gives_one_line(site, run_offline, tmp_path):
    done = run_offline(site / "bin/qanom", "parse", "--text", ROME, HF_HUB_CACHE=str(tmp_path))
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert "roberta-base is not cached, and cannot be fetched" in line


def test_a_git_url_installs_the_weights(tmp_path):
    site = install(f"git+{REPO.as_uri()}", tmp_path)
    assert len(list(site.glob("qanom_seq2seq/pretrained/*/*.safetensors"))) == 6
