import gzip
import json
import shutil
from pathlib import Path

import pytest

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.bank import write_bank
from qanom_seq2seq.scheme import Document
from qanom_seq2seq.scheme.output import predicate_dicts

SAMPLES = Path(__file__).parents[1] / "samples"
SYSTEM, GOLD = SAMPLES / "system.csv", SAMPLES / "gold.csv"


@pytest.fixture
def evaluate(capsys):
    def run(*arguments):
        assert main(["evaluate", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_table_names_its_protocol(capsys):
    assert main(["evaluate", str(SYSTEM), str(GOLD), "--protocol", "authors"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[:3] == [
        "Protocol: authors (greedy matching, IOU > 0.3)",
        "Precision Recall F1 TP FP FN",
        "UA 75.0 60.0 66.7 3 1 2",
    ]
    assert lines[-1] == "Note: detection errors whose arguments count only end to end: 2"


def test_every_format_gives_the_same_result(evaluate, tmp_path):
    with gzip.open(tmp_path / "gold.jsonl.gz", "wt", encoding="utf-8") as file:
        write_bank(read_annotations(GOLD), file)
    with (tmp_path / "parsed.jsonl").open("w") as file:
        for number, sentence in enumerate(read_annotations(SYSTEM)):
            document = Document.from_tokens(sentence.tokens, sentence.predicates)
            record = {"id": number, "text": document.text, "predicates": predicate_dicts(document)}
            print(json.dumps(record), file=file)
    result = evaluate(tmp_path / "parsed.jsonl", tmp_path / "gold.jsonl.gz")
    assert result == evaluate(SYSTEM, GOLD)
    assert result["la_recall"] == 2 / 5


def test_every_analysis_at_once(evaluate):
    options = "--end-to-end --bootstrap --by role --by domain --samples 200"
    result = evaluate(SYSTEM, GOLD, "--compare", GOLD, *options.split())
    assert result["protocol"] == "paper (maximum matching, IOU >= 0.3, end to end)"
    assert result["intervals"]["ua_recall"] == pytest.approx([1 / 3, 1])
    assert result["comparison"]["scores"]["ua_f1"] == 1
    assert result["comparison"]["differences"]["ua_f1"]["value"] == pytest.approx(-0.4)
    assert result["by_role"]["R0"]["f1"] == 1
    assert result["by_domain"]["other"]["ua_f1"] == result["ua_f1"] == 0.6


def test_gold_can_name_a_split(evaluate, data_dir):
    result = evaluate(data_dir / "peer/t5-joint-dev.csv", "dev", "--protocol", "authors")
    assert result["counts"]["ua"] == {"tp": 3935, "fp": 1774, "fn": 2848, "tn": 0}


def test_a_file_comes_before_a_split_of_its_name(evaluate, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(GOLD, "dev")
    assert evaluate(GOLD, "dev")["ua_recall"] == 1


def test_a_report_replaces_a_file_only_when_asked(tmp_path, capsys):
    page = tmp_path / "errors.html"
    page.write_text("mine")
    command = ["evaluate", str(SYSTEM), str(GOLD), "--html", str(page)]
    assert main(command) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert page.read_text() == "mine"
    assert main([*command, "--overwrite"]) == 0
    assert "system.csv against gold.csv" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("gold", "message"),
    [("absent.csv", "absent.csv: No such file"), ("qasrl-gs:train", "no split 'train'")],
)
def test_a_missing_file_or_split_is_one_line(gold, message, capsys):
    assert main(["evaluate", str(SYSTEM), gold]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
