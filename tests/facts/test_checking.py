import csv
import io
import json
import pickle
import re

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq import pipeline, show
from qanom_seq2seq.cli.commands import check as command
from qanom_seq2seq.cli.main import main
from qanom_seq2seq.corpora.consistency import halves, load_consistency
from qanom_seq2seq.errors import InputError, InputTypeError
from qanom_seq2seq.facts.claims import claims_in
from qanom_seq2seq.facts.evidence import MOST_TOKENS, Source, terms_of
from qanom_seq2seq.model import hub
from qanom_seq2seq.model.entailment import NLI, Entailment

SOURCE = "Rain fell all week. Norland bought the mill in September. The unions welcomed the deal."
WRONG = "Norland bought the mill in May."
RIGHT = "Norland bought the mill."


@pytest.fixture(scope="module")
def check():
    return pipeline("qanom-check", variant="fast", device="cpu")


@pytest.fixture
def qanom(check, monkeypatch, capsys, tmp_path):
    """Runs `qanom check` with the models that are already loaded."""
    monkeypatch.setattr(command, "_load", lambda args: check.checker)
    monkeypatch.chdir(tmp_path)
    return lambda *argv: (main(["check", *argv]), *capsys.readouterr())


def doubted(result):
    return {fact["answer"]["text"] for fact in result["facts"] if not fact["is_supported"]}


def test_only_the_wrong_fact_is_flagged(check):
    result = check({"text": WRONG, "source": SOURCE})
    assert doubted(result) == {"in May"}
    assert result["score"] == pytest.approx(2 / 3)
    assert [(s["start"], s["end"], s["is_supported"]) for s in result["sentences"]] == [
        (0, 31, False)
    ]
    fact = result["facts"][-1]
    assert (fact["statement"], fact["question"]) == (WRONG, "When did someone buy something?")
    assert fact["predicate"] == {"text": "bought", "start": 8, "end": 14}
    assert fact["evidence"] == [{"text": SOURCE[20:57], "start": 20, "end": 57}]


@pytest.mark.parametrize(
    ("text", "is_supported"),
    [
        ("The unions welcomed the deal.", True),
        ("The mill was purchased by Norland.", True),
        ("The unions did not welcome the deal.", False),
        ("The unions bought the mill.", False),
        ("Norland sold the mill.", False),
        ("A black day for Eskdale.", False),
    ],
)
def test_shared_words_do_not_decide(check, text, is_supported):
    result = check({"text": text, "source": SOURCE})
    assert result["sentences"][0]["is_supported"] == is_supported
    assert (result["score"] == 1) == is_supported


def test_a_wrong_participant_does_not_condemn_the_right_one(check):
    result = check({"text": "Norland bought the airport.", "source": SOURCE})
    assert [(fact["statement"], fact["is_supported"]) for fact in result["facts"]] == [
        ("Norland bought something.", True),
        ("Norland bought the airport.", False),
    ]


def test_lists_generators_and_the_threshold(check):
    pairs = [{"text": text, "source": SOURCE} for text in (WRONG, RIGHT)]
    results = check(pairs)
    assert [doubted(result) for result in results] == [{"in May"}, set()]
    assert next(check(iter(pairs))) == results[0]
    assert check(pairs[0], threshold=0)["score"] == 1


@pytest.mark.parametrize(
    ("inputs", "options", "error", "message"),
    [
        ({"text": " \n", "source": SOURCE}, {}, InputError, "the text is empty"),
        ([{"text": RIGHT, "source": ""}], {}, InputError, "at index 0: the source is empty"),
        ({"text": RIGHT}, {}, InputError, 'needs "source"'),
        ({"text": RIGHT, "source": None}, {}, InputTypeError, "must be a string"),
        (RIGHT, {}, InputTypeError, "not str"),
        ({"text": RIGHT, "source": SOURCE}, {"threshold": 2}, InputError, "between 0 and 1"),
        ({"text": RIGHT, "source": SOURCE}, {"verbs": True}, InputTypeError, "unknown option"),
    ],
)
def test_bad_input(check, inputs, options, error, message):
    with pytest.raises(error, match=message):
        check(inputs, **options)


def test_a_claim_uses_a_name_from_an_earlier_sentence(labelled):
    line = "quit v quit | Who quit? She ; ^Ada Byrne | When did someone quit? in May"
    claims = claims_in(labelled("Ada Byrne spoke. + She quit in May.", line))
    assert [c.statement for c in claims] == ["Ada Byrne quit.", "Ada Byrne quit in May."]


def test_evidence_is_found_far_into_a_source_with_what_its_pronoun_names():
    filler = "The mill stands by a river. " * 3000
    source = Source(f"{filler}Ada Byrne spoke. She closed the mill in 1998. {filler}")
    found = source.evidence(terms_of("The closure of the mill came in 1998."))
    assert "Ada Byrne spoke. She closed the mill in 1998." in source.quote(found)


@given(st.lists(st.sampled_from(["mill", "Sold", "3", ".", "\n\n", "the " * 70, "é"])), st.text())
def test_evidence_is_short_and_never_missing(words, statement):
    source = Source(" ".join(["It", *words]))
    found = source.evidence(terms_of(f"mill {statement}"))
    assert 0 < sum(passage.size for passage in found) <= MOST_TOKENS
    assert found == sorted(found)


def test_our_pass_through_the_nli_model_equals_that_of_transformers(check):
    pairs = [(SOURCE, WRONG), (SOURCE * 9, "[SEP] It rained.")]
    exact = Entailment("cpu", "float32")
    kind = transformers.AutoModelForSequenceClassification
    stock = hub.load_base(NLI, hub.load_base_config(NLI), kind)
    for pair, logits in zip(pairs, exact.logits(pairs), strict=True):
        pieces = exact.pieces(*pair)
        assert pieces.count(exact.tokenizer.token_to_id("[SEP]")) == 2
        with torch.inference_mode():
            assert logits == pytest.approx(
                stock(torch.tensor([pieces])).logits[0].tolist(), abs=1e-3
            )
    assert len(pickle.dumps(check.checker.nli)) < 1000


def test_the_views_mark_the_words_and_keep_text_as_text(qanom, check, tmp_path):
    text = f"{WRONG} <script>\x1b[2J"
    (tmp_path / "a.txt").write_text(text)
    (tmp_path / "b.txt").write_text(SOURCE.replace("mill", "mill <b>"))
    status, view, _ = qanom("a.txt", "--source", "b.txt", "--format", "view")
    assert status == 0
    assert "✗ Norland bought the mill [[in May]]." in view
    assert "source: Norland bought the mill <b> in September." in view
    assert "\x1b" not in view

    assert qanom("a.txt", "--source", "b.txt", "-o", "page.html")[0] == 0
    pair = {"text": WRONG, "source": SOURCE}
    for page in (tmp_path / "page.html").read_text(), show(pair, check(pair)).html:
        assert "mill <mark>in May</mark>." in page
        assert "in September.</blockquote>" in page
        assert not re.search("<script|<b>", page)


def test_a_table_of_pairs_keeps_its_bad_rows_and_resumes(qanom, tmp_path):
    rows = f"id;Summary;Article\n007;{WRONG};{SOURCE}\n008;{RIGHT};\n009;{RIGHT};{SOURCE}\n"
    (tmp_path / "pairs.csv").write_text(rows)
    argv = ["pairs.csv", "--text-column", "summary", "--source-column", "article"]
    status, _, errors = qanom(*argv, "-o", "out.jsonl")
    assert status == 1
    assert "pairs.csv, line 3: the source is empty" in errors
    whole = (tmp_path / "out.jsonl").read_bytes()
    records = [json.loads(line) for line in whole.splitlines()]
    assert [(r["id"], r["score"]) for r in records] == [("007", 2 / 3), ("008", None), ("009", 1)]

    journal = tmp_path / ".out.jsonl.resume" / "journal.jsonl"
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:-2]))
    (tmp_path / "out.jsonl").write_bytes(whole[:-20])
    assert "threshold changed" in qanom(*argv, "-o", "out.jsonl", "--resume", "--threshold=.1")[2]
    qanom(*argv, "-o", "out.jsonl", "--resume")
    assert (tmp_path / "out.jsonl").read_bytes() == whole


def test_many_texts_against_one_source_as_a_table(qanom, tmp_path):
    (tmp_path / "texts.csv").write_text(f"text,by\n{WRONG},=Ada\n")
    _, out, _ = qanom("texts.csv", "--source", SOURCE, "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(out.lstrip("\ufeff"))))
    assert [(row["kind"], row["answer"], row["is_supported"]) for row in rows] == [
        ("sentence", "", "false"),
        ("fact", "Norland", "true"),
        ("fact", "the mill", "true"),
        ("fact", "in May", "false"),
    ]
    assert rows[-1]["by"] == "'=Ada"
    assert "source" not in rows[-1]


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["empty.txt", "--source", "a.txt"], "the text is empty"),
        (["a.txt", "--source", "empty.txt"], "the source is empty"),
        (["a.txt", "--source", ""], "the source is empty"),
        (["t.csv", "--source", "empty.txt"], "the source is empty"),
        (["a.txt", "--source", "no such file.txt"], "No such file"),
        (["a.txt"], "give --source"),
        (["t.csv"], "no column 'source'"),
        (["t.csv", "--text-column", "summary"], "no column 'summary'"),
        (
            ["a.txt", "--source", "t.csv", "-o", "t.csv", "--overwrite"],
            "both an input and the output",
        ),
    ],
)
def test_a_mistake_gets_one_line(qanom, tmp_path, argv, message):
    for name, content in {
        "a.txt": RIGHT,
        "empty.txt": "\n",
        "t.csv": f"id,text\n1,{RIGHT}",
    }.items():
        (tmp_path / name).write_text(content)
    status, out, errors = qanom(*argv)
    assert (status, out, errors.count("\n")) == (1, "", 1)
    assert message in errors


def test_the_benchmarks_halves_share_no_source(data_dir):
    tuning, held_out = halves(load_consistency())
    assert sum(len(text.qas) for text in tuning + held_out) == 1542
    assert not {text.source for text in tuning} & {text.source for text in held_out}
    first = load_consistency()[0]
    assert (first.text[slice(*first.qas[0].answer)], first.qas[0].is_supported) == (
        "Laura Muir",
        False,
    )


def test_a_generator_that_reads_one_sentence_checks_without_context(
    check, seq2seq_pipe, qanom, monkeypatch
):
    monkeypatch.setattr(check.checker, "parser", seq2seq_pipe.parser)
    facts = check({"text": WRONG, "source": SOURCE})["facts"]
    assert [fact["answer"]["text"] for fact in facts if not fact["is_supported"]] == ["in May"]
    assert qanom(RIGHT, "--source", SOURCE)[0] == 0
    with pytest.raises(InputError, match="context needs the pointing generator"):
        check({"text": WRONG, "source": SOURCE}, context=2)
