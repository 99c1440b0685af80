import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.scoring import score
from qanom_seq2seq.scoring.agreement import pairs

HEADER = "qasrl_id,sentence,target_idx,is_verbal,verb_form,question,answer_range,worker_id\n"
SENTENCE = "s,The board 's approval of the plan ended the debate on Monday"
ROWS = {
    "ada": [
        "3,True,approve,Who approved something?,0:2",
        "3,True,approve,What did someone approve?,5:7",
        "6,False,plan,,",
        "9,True,debate,When did someone debate?,11:12",
    ],
    "ben": [
        "3,True,approve,What was approved?,1:2~!~5:7",
        "3,True,approve,When was something approved?,11:12",
        "6,True,plan,,",
    ],
    "cy": ["6,False,plan,,"],
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    lines = {name: "".join(f"{SENTENCE},{row}, {name}\n" for row in ROWS[name]) for name in ROWS}
    for name, text in {**lines, "all": "".join(lines.values())}.items():
        (tmp_path / f"{name}.csv").write_text(HEADER + text)

    def run(command, status=0):
        assert main(command.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_a_pair_is_scored_on_the_items_that_both_labelled(run):
    result = json.loads(run("agreement ada.csv ben.csv --json"))
    assert result["pairs"][0]["items"] == 2
    assert result["detection_accuracy"] == 0.5
    assert result["ua_f1"] == pytest.approx(2 * 2 / (2 + 3))
    assert result["la_f1"] == pytest.approx(2 * 1 / (2 + 3))
    assert result["ua_precision"] == result["ua_recall"] == pytest.approx((2 / 2 + 2 / 3) / 2)
    swapped = json.loads(run("agreement ben.csv ada.csv --json"))
    assert swapped | {"pairs": None} == result | {"pairs": None}


def test_a_pair_with_no_answers_to_compare_stays_out_of_that_mean(run):
    result = json.loads(run("agreement all.csv --json"))
    assert [pair["ua_f1"] for pair in result["pairs"]] == [pytest.approx(0.8), None, None]
    assert result["pairs"][0]["names"] == ["ada", "ben"]
    assert result["ua_f1"] == pytest.approx(0.8)
    assert result["detection_accuracy"] == pytest.approx((0.5 + 1 + 0) / 3)
    assert "ada and ben 2 80.0 40.0" in " ".join(run("agreement all.csv").split())


@pytest.mark.parametrize(("words", "shift"), [("board ’s", 0), ("board ' s", 1)])
def test_sentences_pair_however_they_are_quoted_and_tokenised(run, words, shift):
    sentence = SENTENCE.replace("board 's", words)
    rows = ["Who approved something?,0:2", f"What was approved?,{5 + shift}:{7 + shift}"]
    lines = (f"{sentence},{3 + shift},True,approve,{row},\n" for row in rows)
    Path("di.csv").write_text(HEADER + "".join(lines), encoding="utf-8")
    [pair] = json.loads(run("agreement ada.csv di.csv --json"))["pairs"]
    assert (pair["items"], pair["ua_f1"]) == (1, 1)


def test_items_without_a_partner_are_counted(run):
    assert "nobody else labelled: 1 of ada.csv\n" in run("agreement ada.csv ben.csv")
    assert "gold lacks: 2 of ada.csv\n" in run("agreement ada.csv --gold cy.csv")
    result = json.loads(run("agreement ada.csv cy.csv --gold ben.csv --json"))
    assert result["unpaired"] == {"ada.csv": 2, "cy.csv": 0}
    assert result["not_in_reference"] == {"ada.csv": 1, "cy.csv": 0}


def test_letter_case_makes_no_second_annotator(run):
    Path("typed.csv").write_text(Path("all.csv").read_text().replace("ada", "Ada", 1))
    assert run("agreement typed.csv") == run("agreement all.csv")


def test_any_name_is_printed_whatever_the_encoding_of_the_file_and_the_locale(run):
    Path("pl.csv").write_bytes(Path("all.csv").read_text().replace("ada", "łódź").encode("cp1250"))
    command = [sys.executable, "-m", "qanom_seq2seq", "agreement", "pl.csv", "--encoding", "cp1250"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "łódź and ben" in printed.decode()


def test_feedback_lists_each_difference_from_gold(run):
    (review,) = json.loads(run("agreement ada.csv --gold ben.csv --json"))["annotators"]
    assert [one["differences"] for one in review["feedback"]] == [
        [
            "Other role: “The board” answers “What was approved?”, not “Who approved something?”",
            "Other words: What was approved? “board”, not “The board”",
            "Missed: When was something approved? “Monday”",
        ],
        ["Should be verbal"],
    ]
    printed = run("agreement ben.csv --gold ada.csv")
    assert "The board 's [approval] of" in printed
    assert "Not in the reference: When was something approved? “Monday”" in printed


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("agreement ada.csv", "two annotators"),
        ("agreement ada.csv ./ada.csv", "given twice"),
        ("agreement ada.csv --gold all.csv", "until its labels are consolidated"),
        ("agreement ada.csv gone.csv", "gone.csv"),
        ("consolidate ada.csv ben.csv -o cy.csv", "--overwrite"),
        ("consolidate ada.csv ben.csv -o out.txt", ".csv or .jsonl"),
    ],
)
def test_what_cannot_be_done_is_one_line(run, command, cause):
    (line,) = run(command, status=1).splitlines()
    assert cause in line


def test_the_merge_command_writes_both_formats_alike(run, tmp_path):
    (tmp_path / "printed.csv").write_text(run("consolidate ada.csv ben.csv"))
    run("consolidate ada.csv ben.csv -o merged.jsonl")
    (sentence,) = read_annotations("merged.jsonl")
    assert [sentence] == read_annotations("printed.csv")
    approval, plan = sentence.predicates
    assert sorted(answer.span for _, answer in approval.arguments()) == [(1, 2), (5, 7), (11, 12)]
    assert plan.is_verbal


def test_a_pair_agrees_as_much_as_evaluate_says(data_dir):
    gold = load_qanom("dev")
    parsed = read_annotations(data_dir / "peer/t5-joint-dev.csv", loose_ranges=True)
    shared = {(sentence.id, sentence.tokens) for sentence in parsed}
    (pair,) = pairs({"gold": gold, "parser": parsed})
    expected = score(parsed, [s for s in gold if (s.id, s.tokens) in shared])
    assert pair.items > 2500
    assert pair.measures["ua_f1"] == pytest.approx(expected.ua.f1, abs=0.002)
    assert pair.measures["la_f1"] == pytest.approx(expected.la.f1, abs=0.002)
