import json
from pathlib import Path

from qanom_seq2seq import load_dataset
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.web.annotation.actions import Actions
from qanom_seq2seq.web.annotation.project import Project

EVALUATION = "The council's approval of the bridge surprised everyone. Engineers inspect it often."
TRAINING = """The destruction of the harbour by the storm took an hour.

Farmers welcomed the government's investment in irrigation.

The arrival of the ferry was late."""


def work_through(person, stage, decide):
    """Save every item as `decide` has it. Returns the words that the person was asked about."""
    view, seen = person.open(stage), []
    while task := view["task"]:
        seen.append(task["tokens"][task["index"]])
        view = person.save(stage, task["item"], task["version"], decide(seen[-1], task["draft"]))
    return seen


def only_approval(question, span):
    qas = [{"question": question, "answers": [span]}]
    return lambda word, draft: {**draft, "is_verbal": word == "approval", "qas": qas}


def as_it_is(word, draft):
    return draft


def test_from_text_to_a_retrained_parser(qanom, tmp_path):
    Path("evaluation.txt").write_text(EVALUATION)
    Path("training.txt").write_text(TRAINING)
    qanom("annotate p.db add evaluation.txt --annotators 2 --variant fast")
    ada, ben, cy = (Actions(Project("p.db"), name) for name in ("ada", "ben", "cy"))
    words = work_through(ada, "generate", only_approval("Who approved something?", (0, 2)))
    assert "approval" in words
    assert not {"surprised", "inspect"} & set(words)
    assert work_through(ben, "generate", only_approval("What was approved?", (5, 7))) == words
    assert work_through(cy, "consolidate", as_it_is) == words
    agreement = json.loads(qanom("agreement p.db --json"))
    assert (agreement["detection_accuracy"], agreement["ua_f1"]) == (1, 0)
    assert [one["ua_recall"] for one in agreement["annotators"]] == [0.5, 0.5]

    qanom("annotate p.db add training.txt --prefill --uncertain-first --variant fast")
    assert {"destruction", "investment", "arrival"} <= set(work_through(ada, "generate", as_it_is))
    for name, purpose in ("train.csv", "training"), ("dev.jsonl", "evaluation"):
        qanom(f"annotate p.db export {name} --only {purpose}")
    train, dev = (
        [p for sentence in read_annotations(name) for p in sentence.predicates]
        for name in ("train.csv", "dev.jsonl")
    )
    assert {p.extra["prefilled"] for p in train} == {"True"}
    assert {p.extra["prefilled"] for p in dev} == {False}
    assert any(p.qas for p in train if p.verb_form == "destroy")

    files = {"train": "train.csv", "validation": "dev.jsonl"}
    dataset = load_dataset(data_files=files, cache_dir=str(tmp_path / "cache"))
    assert (len(dataset["train"]), list(dataset["validation"]["predicate"])) == (len(train), words)

    qanom("train model --train train.csv --dev dev.jsonl --init fast --max-steps 2")
    qanom("parse evaluation.txt --model model -o parsed.jsonl")
    assert json.loads(qanom("evaluate parsed.jsonl dev.jsonl --json"))["detection_recall"] == 1

    more = {"tokens": ["Rome", "'s", "destruction"], "predicates": [{"predicate_idx": 2}]}
    Path("more.jsonl").write_text(json.dumps(more))
    qanom("annotate p.db add more.jsonl")
    assert "refreshed: 1." in qanom("annotate p.db refresh --prefill --model model")
    assert ben.open("generate")["task"]["draft"]["is_verbal"] is True
