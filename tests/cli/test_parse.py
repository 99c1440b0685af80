import io
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from qanom_seq2seq.cli.commands import parse as command
from qanom_seq2seq.cli.main import main
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.model.config import shipped

TEXT = "The city's destruction by Rome shocked Greece."
GOLD = (
    "qasrl_id,sentence,target_idx,is_verbal,verb_form,question,answer_range\n"
    "s1,The table of the sale by Ada .,1,True,tabulate,,\n"
    "s1,The table of the sale by Ada .,4,False,sell,,\n"
)


class Terminal(io.BytesIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(f"{TEXT}\n")


@pytest.fixture
def parse(monkeypatch, capsys, fast_pipe):
    """Run the command with a model that is already loaded: (status, records, standard error)."""
    monkeypatch.setattr(command, "load_parser", lambda args: fast_pipe.parser)

    def run(*arguments):
        status = main(["parse", "--variant", "fast", *arguments])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


def attach(monkeypatch, name, stream):
    monkeypatch.setattr(sys, name, io.TextIOWrapper(stream, write_through=True))
    return stream


def write_many(count):
    Path("many.txt").write_text("".join(f"The sale of mill {n} ended.\n\n" for n in range(count)))


def test_text_files_and_standard_input_give_what_the_pipeline_gives(parse, fast_pipe, monkeypatch):
    expected = (0, [{"id": "1", "text": TEXT, "predicates": fast_pipe(TEXT)}], "")
    assert "destruction" in [found["predicate"] for found in expected[1][0]["predicates"]]
    attach(monkeypatch, "stdin", io.BytesIO(TEXT.encode()))
    assert parse("--text", TEXT) == parse("in.txt") == parse() == expected


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        (["--threshold", "1", "--all-candidates"], {"threshold": 1, "return_all_candidates": True}),
        (["--answer-threshold", "1"], {"answer_threshold": 1}),
        (["--detect-only"], {"generate_qas": False}),
        (["--verbs", "--batch-size", "1"], {"verbs": True, "batch_size": 1}),
    ],
)
def test_each_option_of_the_pipeline_has_a_flag(parse, fast_pipe, flags, options):
    [record] = parse("in.txt", *flags)[1]
    assert record["predicates"] == fast_pipe(TEXT, **options) != fast_pipe(TEXT)


def test_own_nouns_come_from_a_file(parse):
    Path("nouns.csv").write_text("noun,verb\nputsch,overthrow\n")
    options = "--text", "The putsch by the army failed.", "--threshold", "0", "--nouns", "nouns.csv"
    [record] = parse(*options)[1]
    assert record["predicates"][0]["verb_form"] == "overthrow"
    for verb in ("overthrew", "to overthrow"):
        Path("nouns.csv").write_text(f"putsch,{verb}")
        status, _, error = parse(*options)
        assert (status, "must be bare" in error) == (1, True)


def test_context_stays_within_a_record_wherever_the_chunks_fall(parse):
    def parses(*arguments):
        options = "--context", "1", "--answer-threshold", "0.05"
        found = [record["predicates"] for record in parse(*arguments, *options)[1]]
        return json.loads(json.dumps(found), parse_float=lambda _: None)

    first, second = "Police arrested the captain on Wednesday.", "The arrest followed a tip."
    Path("in.txt").write_text(f"{first} {second}\n\n{first}\n\n{second}\n\n" * 4)
    together, *_ = found = parses("in.txt")
    assert found == parses("--text", f"{first} {second}", "--text", first, "--text", second) * 4
    [arrest] = (predicate for predicate in together if predicate["predicate"] == "arrest")
    answers = [answer for qa in arrest["qas"] for answer in qa["answers"]]
    earlier = [answer for answer in answers if answer["sentence_idx"] == 0]
    assert earlier
    assert all(first[answer["start"] : answer["end"]] == answer["text"] for answer in earlier)


def test_a_terminal_gets_the_view_and_each_typed_line_is_a_record(parse, monkeypatch):
    attach(monkeypatch, "stdin", Terminal(f"{TEXT}\nThe sky is \x1b]0;blue\x07.\n".encode()))
    screen = attach(monkeypatch, "stdout", Terminal())
    assert parse()[0] == 0
    shown = screen.getvalue().decode()
    assert "→ destroy" in shown
    assert "[2]" in shown
    assert "\x1b]" not in shown


def test_a_terminal_gets_a_progress_bar_while_a_file_is_written(parse, monkeypatch):
    write_many(3)
    screen = attach(monkeypatch, "stderr", Terminal())
    parse("many.txt", "-o", "out.jsonl")
    assert b"3/3" in screen.getvalue()


def test_a_bad_record_keeps_its_place_and_the_rest_goes_on(parse):
    asked = {"tokens": ["a", "sale"], "predicates": [{"predicate_idx": 1}], "id": "007"}
    beyond = asked | {"predicates": [{"predicate_idx": 2}]}
    Path("in.jsonl").write_text(f"{{oops\n{json.dumps(beyond)}\n{json.dumps(asked)}\n")
    status, (broken, outside, good), errors = parse("in.jsonl")
    assert status == 1
    assert outside["error"] == "in.jsonl, line 2: predicate_idx 2 is out of range for 2 tokens"
    assert errors.splitlines() == [
        f"qanom: {broken['error']}",
        f"qanom: {outside['error']}",
        "qanom: 2 of 3 records could not be parsed",
    ]
    assert (good["id"], good["predicates"][0]["verb_form"]) == ("007", "sell")


@pytest.mark.parametrize("format", ["jsonl", "qanom", "bank"])
def test_gold_predicates_are_parsed_as_marked_and_can_be_scored(parse, format):
    Path("gold.csv").write_text(GOLD)
    assert parse("gold.csv", "--gold-predicates", "--format", format, "-o", "out")[0] == 0
    [sentence] = read_annotations("out")
    assert sentence.id == "s1"
    assert [(p.index, p.verb_form) for p in sentence.predicates] == [(1, "tabulate")]
    assert main(["evaluate", "out", "gold.csv"]) == 0


def test_marks_are_ignored_unless_asked_for(parse):
    Path("gold.csv").write_text(GOLD)
    [record] = parse("gold.csv")[1]
    assert [predicate["predicate"] for predicate in record["predicates"]] == ["sale"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in.txt missing.txt", "missing.txt: No such file"),
        ("in.txt odd.csv", "odd.csv has no column 'text'"),
        ("in.txt --text x", "not both"),
        ("in.txt --threshold 2", "between 0 and 1"),
        ("in.txt --batch-size 0", "at least 1"),
        ("in.txt --gold-predicates", "marks no predicates"),
        ("in.txt --resume", "needs an output file"),
        ("in.txt --workers 2", "need --engine ray"),
        ("in.txt -o odd.csv", "odd.csv exists"),
        ("in.txt -o odd.csv --resume", "journal"),
        ("in.txt -o ./in.txt --overwrite", "both an input and the output"),
        ("in.txt -o nowhere/out.jsonl", "folder does not exist"),
        ("in.txt -o . --overwrite", "is a folder"),
        ("in.txt -o out.xlsx", "give --format"),
    ],
)
def test_a_mistake_is_one_line_before_the_model_loads(monkeypatch, capsys, arguments, cause):
    monkeypatch.setattr(command, "load_parser", lambda args: pytest.fail("the model was loaded"))
    Path("odd.csv").write_text("a,b\n1,2\n")
    assert main(["parse", *arguments.split()]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert sorted(map(str, Path().iterdir())) == ["in.txt", "odd.csv"]


def test_a_broken_model_leaves_the_old_output(capsys):
    Path("out.jsonl").write_text("mine")
    Path("model").mkdir()
    assert main(["parse", "in.txt", "-o", "out.jsonl", "--overwrite", "--model", "model"]) == 1
    assert "not a QANom model folder" in capsys.readouterr().err
    assert Path("out.jsonl").read_text() == "mine"


def test_an_output_inside_the_input_folder_is_not_read(parse):
    assert parse(".", "-o", "out.jsonl")[0] == parse(".", "-o", "out.jsonl", "--resume")[0] == 0
    assert len(Path("out.jsonl").read_text().splitlines()) == 1


def test_resume_names_what_changed(parse, capsys):
    arguments = ["in.txt", "-o", "out.jsonl", "--resume"]
    assert parse(*arguments)[0] == parse(*arguments, "--batch-size", "4")[0] == 0
    assert "the option verbs changed" in parse(*arguments, "--verbs")[2]
    assert "the option format changed" in parse(*arguments, "--format", "bank")[2]
    config = shutil.copytree(shipped("fast"), Path("model")) / "config.json"
    assert main(["parse", *arguments, "--model", "model"]) == 0
    config.write_text(config.read_text() + " ")
    assert main(["parse", *arguments, "--model", "model"]) == 1
    assert "the model changed" in capsys.readouterr().err
    Path("in.txt").write_text(f"{TEXT}\n\nMore.\n")
    assert "the input changed" in parse(*arguments)[2]


def test_ctrl_c_and_a_closed_pipe_end_quietly(parse, monkeypatch):
    class Interrupted(io.BytesIO):
        def read1(self, size):
            raise KeyboardInterrupt

    attach(monkeypatch, "stdin", Interrupted())
    assert parse("-o", "out.jsonl") == (130, [], "")
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert parse("in.txt") == (141, [], "")


def test_a_killed_process_resumes_to_the_same_bytes(parse):
    write_many(70)
    arguments = ["many.txt", "--variant", "fast", "--device", "cpu", "--batch-size", "1"]
    out = Path("out.jsonl")
    start = [sys.executable, "-m", "qanom_seq2seq", "parse", *arguments, "-o", out]
    with subprocess.Popen(start) as job:
        while job.poll() is None and not (out.exists() and out.stat().st_size):
            time.sleep(0.005)
        job.kill()
    assert 0 < len(out.read_bytes().splitlines()) < 70
    assert parse(*arguments, "-o", "out.jsonl", "--resume")[0] == 0
    assert parse(*arguments, "-o", "whole.jsonl")[0] == 0
    assert out.read_bytes() == Path("whole.jsonl").read_bytes()
