import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.scheme import QA, Answer, Predicate, Question, Sentence, Span
from qanom_seq2seq.web.annotation.actions import Actions
from qanom_seq2seq.web.annotation.items import Plan, add_items, untouched_sentences, update_items
from qanom_seq2seq.web.annotation.project import Project

WHO = {"Who approved something?": [(0, 2)]}


def record(id, text, index):
    return json.dumps({"id": id, "tokens": text.split(), "predicates": [{"predicate_idx": index}]})


def test_adding_again_adds_only_what_is_new(qanom, label):
    Path("a.jsonl").write_text(record("007", "Rome 's destruction", 2))
    lines = [record("x", "Rome 's destruction", 2), record("007", "its sale", 1), "{broken"]
    Path("b.jsonl").write_text("\n".join(lines))
    assert "Items added: 1." in qanom("annotate p.db add a.jsonl")
    assert "b.jsonl, line 3" in qanom("annotate p.db add b.jsonl", status=1)
    assert "already in the project: 1" in qanom("annotate p.db add a.jsonl --annotators 2")
    ada = Actions(Project("p.db"), "ada")
    label(ada), label(ada)
    assert "Annotation: 2 done, 0 left\n  ada: 2 done" in qanom("annotate p.db status")
    qanom("annotate p.db export out.csv")
    exported = [(s.id, s.predicates[0].verb_form) for s in read_annotations("out.csv")]
    assert exported == [("007", "destroy"), ("007~2", "sell")]


def test_training_and_evaluation_items_are_exported_apart(qanom, make_project, label):
    make_project(annotators=2)
    ada, ben, cy = (Actions(make_project(), name) for name in ("ada", "=ben()", "cy"))
    label(ada, WHO), label(ben), label(ada), label(ben)
    assert "needs consolidating" in qanom("annotate project.db export out.csv", status=1)
    label(cy, {}, "consolidate"), label(ada, WHO)
    assert "--only" in qanom("annotate project.db export out.csv", status=1)

    def exported(options):
        for name in ("out.csv", "out.jsonl"):
            qanom(f"annotate project.db export {name} --overwrite {options}")
        assert read_annotations("out.csv") == read_annotations("out.jsonl")
        labels = (p for sentence in read_annotations("out.csv") for p in sentence.predicates)
        return [(p.annotator, p.is_verbal, len(p.qas)) for p in labels]

    assert exported("--only training") == [("ada", True, 1)]
    assert exported("--only evaluation") == [("cy", True, 0)]
    assert exported("--annotator =BEN()") == [("=ben()", False, 0)] * 2
    result = json.loads(qanom("agreement project.db --json"))
    assert result["detection_accuracy"] == 0.5
    assert [one["detection_accuracy"] for one in result["annotators"]] == [0, 1]


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_an_unfinished_sentence_is_exported_as_partial(qanom, make_project, label, name):
    ada = Actions(make_project(sentences=2), "ada")
    label(ada), label(ada), label(ada)
    assert "training items still to be labelled: 1." in qanom(f"annotate project.db export {name}")
    flags = [[p.is_partial for p in s.predicates] for s in read_annotations(name)]
    assert flags == [[False, False], [True]]


def test_uncertain_sentences_come_first_and_only_unseen_items_are_refreshed(tmp_path, label):
    def sentence(name, score, answer=0.99):
        qa = QA(Question("who"), "Who sold?", (Answer(Span(0, 1), answer),))
        return Sentence((name, "sale"), (Predicate(1, "sell", qas=(qa,), score=score),), name)

    project = Project(tmp_path / "p.db", create=True)
    given = [sentence("a", 0.99), sentence("b", 0.9), sentence("c", 0.45), sentence("d", 1, 0.6)]
    add_items(project, given, Plan(uncertain_first=True))
    ada = Actions(project, "ada")
    assert ada.open("generate")["task"]["tokens"][0] == "c"
    assert label(ada)["task"]["tokens"][0] == "d"
    assert [[s.id for s in batch] for batch in untouched_sentences(project, 1)] == [["a"], ["b"]]

    newer = [sentence("a", 0.5), *given[1:]]
    assert update_items(project, newer, Plan(prefill=True, uncertain_first=True)) == 2
    assert not ada.open("generate")["task"]["prefilled"]
    task = label(ada)["task"]
    assert (task["tokens"][0], task["prefilled"]) == ("a", True)
    assert task["draft"]["qas"] == [{"question": "Who sold?", "answers": [(0, 1)]}]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("gone.db", "no such project"),
        ("notes.txt add notes.txt", "not an annotation project"),
        ("other.db add notes.txt", "not an annotation project"),
        ("newer.db status", "schema version 3"),
        ("newer.db add notes.txt", "schema version 3"),
        ("gone.db add gone.txt", "gone.txt"),
        ("gone.db add notes.txt --annotators 0", "1 to 50 annotators"),
        ("gone.db add notes.txt --annotators 2 --prefill", "never pre-filled"),
        ("gone.db add notes.txt --annotators 2 --uncertain-first", "bias"),
        ("project.db export out.csv --annotator zed", "'zed' has no labels"),
        ("project.db export copy.csv --overwrite", "never overwritten"),
        ("project.db login zed --revoke", "no login"),
        ("project.db refresh", "--prefill"),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(qanom, make_project, label, command, cause):
    label(Actions(make_project(), "ada"))
    Path("notes.txt").write_text("The sale went through.\n" * 30)
    shutil.copy("project.db", "copy.csv")
    shutil.copy("project.db", "newer.db")
    for name, statement in (
        ("newer.db", "PRAGMA user_version = 3"),
        ("other.db", "CREATE TABLE t(x)"),
    ):
        with closing(sqlite3.connect(name)) as db:
            db.execute(statement)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    (line,) = qanom(f"annotate {command}", status=1).splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_an_export_has_the_particle_negation_modality_and_kind(qanom, make_project, label, name):
    stated = {"is_negated": True, "modality": "future", "is_event": False}
    qas = {"Who won't sign off something?": [(0, 2)]}
    label(Actions(make_project(), "ada"), qas, verb="sign off", **stated)
    qanom(f"annotate project.db export {name}")
    ((read,),) = (sentence.predicates for sentence in read_annotations(name))
    assert (read.verb_form, [qa.text for qa in read.qas]) == ("sign off", list(qas))
    assert {field: getattr(read, field) for field in stated} == stated
