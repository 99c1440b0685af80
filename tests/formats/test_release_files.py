"""Files that the release 4d1afdd wrote, in tests/samples/release, open whole."""

import json
from pathlib import Path

import pytest

from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.parses import document_from_record
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.views.html import show

RELEASE = Path(__file__).parents[1] / "samples/release"
RECORDS = [json.loads(line) for line in (RELEASE / "parse.jsonl").read_text().splitlines()][:2]


def content(name):
    return [(s.id, s.tokens, s.predicates) for s in read_annotations(RELEASE / name)]


@pytest.mark.parametrize("record", RECORDS, ids=["text", "tokens"])
def test_a_parse_keeps_every_field_and_gains_the_new_ones(record):
    expected = json.loads(json.dumps(record["predicates"]))
    for predicate in expected:
        predicate |= {"is_negated": None, "modality": None, "is_event": None}
        for answer in (answer for qa in predicate["qas"] for answer in qa["answers"]):
            answer["sentence_idx"] = predicate["sentence_idx"]
    assert predicate_dicts(document_from_record(record)) == expected


@pytest.mark.parametrize("name", ["parse.csv", "parse.bank.jsonl"])
def test_the_other_formats_hold_the_same_parse_with_its_scores_and_apostrophes(name):
    assert content(name) == content("parse.jsonl")
    assert [(id, tokens[0]) for id, tokens, _ in content(name)][::2] == [
        ("=a:0", "Rain"),
        ("'=b", "'-"),
    ]


@pytest.mark.parametrize(("name", "annotator"), [("export.csv", "'=ada"), ("export.jsonl", "=ada")])
def test_an_export_keeps_who_labelled_it_and_how(name, annotator):
    assert content(name) == content("parse.jsonl")[:2]
    labels = [p for _, _, predicates in content(name) for p in predicates]
    assert {(p.annotator, p.is_partial, p.is_flagged("prefilled")) for p in labels} == {
        (annotator, True, True)
    }


def test_a_stored_parse_can_be_shown():
    assert "Who sold something?" in show(RECORDS[0]["text"], RECORDS[0]["predicates"]).html
