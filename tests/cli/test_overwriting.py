"""No command replaces a file that it reads, and a refusal comes before any model loads."""

import shutil
import sys
from pathlib import Path

import pytest

from qanom_seq2seq.cli.main import main

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("gold.csv", "system.csv"):
        shutil.copy(SAMPLES / name, name)
    Path("link.csv").hardlink_to("gold.csv")
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("The sale ended.")
    Path("texts/b.jsonl").write_text('{"text": "The sale ended."}')
    Path("nouns.txt").write_text("coup,overthrow")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "parse gold.csv -o link.csv",
        "parse texts -o texts/a.txt",
        "parse texts -o texts/../texts/b.jsonl",
        "parse texts --nouns nouns.txt -o nouns.txt",
        "parse -o texts/a.txt",
        "evaluate system.csv gold.csv --html link.csv",
        "evaluate system.csv gold.csv --html system.csv",
        "evaluate gold.csv gold.csv --compare system.csv --html system.csv",
        "consolidate gold.csv system.csv -o link.csv",
    ],
)
def test_an_input_is_never_replaced(monkeypatch, capsys, command):
    before = contents()
    with Path("texts/a.txt").open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert main([*command.split(), "--overwrite"]) == 1
    assert "is both an input and the output" in capsys.readouterr().err
    assert contents() == before


@pytest.mark.parametrize("format", ["qanom", "bank"])
def test_a_format_that_cannot_hold_context_refuses_it(capsys, format):
    before = contents()
    options = f"--context 1 --format {format} --model no/such --overwrite"
    assert main(f"parse texts -o gold.csv {options}".split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert f"{format} cannot hold what --context adds" in line
    assert contents() == before
