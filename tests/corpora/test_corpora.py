import gzip
import io
import json
import zipfile
from dataclasses import replace
from functools import cache
from itertools import islice

import pytest

from qanom_seq2seq.corpora import qasrl as corpora
from qanom_seq2seq.formats.bank import bank_record, read_bank, write_bank
from qanom_seq2seq.formats.qanom_csv import parse_qanom_csv, write_qanom_csv
from qanom_seq2seq.text.inflection import verb_forms

pytestmark = pytest.mark.usefixtures("data_dir")
load_qanom = cache(corpora.load_qanom)


def csv_of(sentences):
    file = io.StringIO(newline="")
    write_qanom_csv(sentences, file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("split", "counts"),
    [
        ("train", (7114, 23060, 9226, 15895, 18900)),
        ("dev", (1557, 4661, 2616, 5577, 6925)),
        ("test", (1517, 4461, 2401, 4886, 6064)),
    ],
)
def test_the_papers_table_2(split, counts):
    sentences = load_qanom(split)
    candidates = [predicate for sentence in sentences for predicate in sentence.predicates]
    qas = [qa for candidate in candidates for qa in candidate.qas]
    verbal = sum(candidate.is_verbal for candidate in candidates)
    answers = sum(len(qa.answers) for qa in qas)
    assert (len(sentences), len(candidates), verbal, len(qas), answers) == counts


@pytest.mark.parametrize("split", ["train", "dev"])
def test_qanom_is_written_back_byte_for_byte(data_dir, split):
    with zipfile.ZipFile(data_dir / "qanom/qanom_dataset.zip") as archive:
        is_same = csv_of(load_qanom(split)).encode() == archive.read(f"annot.{split}.csv")
    assert is_same


def test_qanom_survives_being_written_afresh():
    sentences = [replace(sentence, extra={}) for sentence in load_qanom("dev")]
    assert parse_qanom_csv(io.StringIO(csv_of(sentences), newline=""), "dev") == sentences


def test_the_derived_inflections_spell_the_questions():
    spelled = [
        qa.question.render(verb_forms(predicate.verb_form)) == qa.text
        for sentence in load_qanom("dev")
        for predicate in sentence.predicates
        for qa in predicate.qas
    ]
    assert sum(spelled) / len(spelled) > 0.97


@pytest.mark.parametrize(
    ("name", "pos"), [("qanom", "noun"), ("qasrl-gs", "verb"), ("qasrl-bank", "verb")]
)
def test_the_banks_format_is_written_as_its_authors_write_it(data_dir, name, pos):
    path = data_dir / name / "dev.jsonl.gz"
    sentences = list(islice(read_bank(path), 400))
    with gzip.open(path, "rt", encoding="utf-8") as file:
        lines = list(islice(file, 400))
    assert {predicate.pos for sentence in sentences for predicate in sentence.predicates} == {pos}

    written = io.StringIO()
    write_bank(sentences, written)
    assert written.getvalue().split("\n")[:-1] == [line.rstrip("\n") for line in lines]

    judges = dict.fromkeys(["questionSources", "answerJudgments"])
    for sentence, line in zip(sentences, lines, strict=True):
        theirs = json.loads(line)["verbEntries"]
        for index, entry in bank_record(replace(sentence, extra={}))["verbEntries"].items():
            for text, label in entry["questionLabels"].items():
                assert label | judges == theirs[index]["questionLabels"][text] | judges


def test_the_gold_standard():
    sentences = corpora.load_gold_standard("validation")
    assert len(sentences) == 1000
    assert sum(len(predicate.qas) for s in sentences for predicate in s.predicates) == 7183
