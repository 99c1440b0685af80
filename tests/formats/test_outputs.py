import csv
import gzip
import io
import json
import unicodedata
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import get_type_hints

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.escaping import defuse_formula, restore_formula
from qanom_seq2seq.formats.inputs import Record
from qanom_seq2seq.formats.outputs import Result
from qanom_seq2seq.formats.parses import document_from_record
from qanom_seq2seq.jobs.output_formats import OUTPUT_FORMATS, choose_format
from qanom_seq2seq.scheme import QA, Answer, Document, Predicate, Question, Span, parse_question
from qanom_seq2seq.scheme.output import SlotsDict
from qanom_seq2seq.scoring import score
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.text.segment import segment

TEXT = "Rain fell. Ada's sale of mills and farms to Norland in May ended."
SALE = {
    "Who sold something?": [(0, 1)],
    "What did someone sell?": [(4, 5), (6, 7)],
    "Who did someone sell something to?": [(8, 9)],
    "When did someone sell something?": [(9, 11)],
}
FAILED = Result.failed(Record("bad", "caf\udce9"), "a.txt, line 9: <b>broken</b>")


def parsed(text=TEXT, questions=SALE, id="007", **fields):
    """A result whose last sentence has "sale" as its third word."""
    qas = tuple(
        QA(parse_question(q, verb_forms("sell")), q, tuple(Answer(Span(*s), 0.75) for s in spans))
        for q, spans in questions.items()
    )
    document = segment(text)
    *others, last = document.sentences
    last = replace(last, predicates=(Predicate(2, "sell", qas=qas, score=0.5),))
    return Result(Record(id, text, fields=fields), replace(document, sentences=(*others, last)))


def with_fields(**fields):
    return Result(Record("1", fields=fields), segment(""))


def written(name, *chunks, path=None, terminal=False):
    format = choose_format(name, path, terminal)
    pieces = format.header + b"".join(map(format.encode, chunks))
    return b"".join(format.assemble(io.BytesIO(pieces))) if format.assemble else pieces


def table(content, separator=","):
    lines = io.StringIO(content.decode("utf-8-sig"), newline="")
    return list(csv.DictReader(lines, delimiter=separator))


def parquet_rows(*chunks):
    return pq.read_table(pa.BufferReader(written("parquet", *chunks))).to_pylist()


def test_json_lines_hold_the_contract_the_fields_and_the_errors():
    result = parsed(
        zip="NA", error="theirs", input_error="too", day=date(2020, 1, 2), x=float("nan")
    )
    good, bad = map(json.loads, written("jsonl", [result, FAILED]).splitlines())
    assert good.pop("predicates")[0]["qas"][0]["answers"][0]["text"] == "Ada"
    assert good == {
        **{"id": "007", "text": TEXT, "zip": "NA", "day": "2020-01-02", "x": None},
        **{"input_input_error": "theirs", "input_error": "too"},
    }
    assert bad == {"id": "bad", "text": "caf\ufffd", "predicates": [], "error": FAILED.error}


def test_parquet_holds_the_same_records_as_json_lines():
    chunks = [with_fields()], [parsed(zip="007")], [FAILED]
    rows = [{k: v for k, v in row.items() if v is not None} for row in parquet_rows(*chunks)]
    assert rows == list(map(json.loads, written("jsonl", *chunks).splitlines()))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([None, date(2020, 1, 2)], None),
        ([Decimal("1.10"), Decimal("100.25")], None),
        ([1, 2.5], None),
        ([[], ["a"]], None),
        ([1, "007"], ["1", "007"]),
        ([2**60 + 1, 0.5], [str(2**60 + 1), "0.5"]),
        ([2**70, 1], [str(2**70), "1"]),
        ([{}, {}], ["{}", "{}"]),
        ([{"a": 1}, {"b": 2}], [{"a": 1, "b": None}, {"a": None, "b": 2}]),
    ],
)
def test_a_parquet_column_keeps_its_type_or_becomes_text(values, expected):
    results = [with_fields(x=value) for value in values]
    for chunks in ([results], [[result] for result in results]):
        assert [row["x"] for row in parquet_rows(*chunks)] == (expected or values)


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=4,
)


@given(st.lists(JSON_VALUES, min_size=1, max_size=3))
def test_no_mix_of_fields_stops_parquet_from_being_written(values):
    rows = parquet_rows(*([with_fields(x=value)] for value in values))
    assert [row["x"] is None for row in rows] == [value is None for value in values]


@pytest.mark.parametrize("name", ["qanom", "bank", "jsonl"])
def test_annotated_formats_round_trip(tmp_path, name):
    result = parsed()
    (tmp_path / "out").write_bytes(written(name, [FAILED], [result]))
    [sentence] = [s for s in read_annotations(tmp_path / "out") if s.predicates]
    expected = result.document.sentences[1]
    assert sentence.id == "007:1"
    assert (sentence.tokens, sentence.predicates) == (expected.tokens, expected.predicates)


def complete():
    """A result with every field, an answer from an earlier sentence and one within a token."""
    document = segment("Ada came. No state-run sale followed.")
    who, what = (parse_question(text, verb_forms("sell")) for text in list(SALE)[:2])
    earlier = Answer(Span(0, 1), 0.5, sentences_back=1, statement="Ada did not sell.")
    part = Answer(Span(1, 2), 0.25, length=5, statement="A state was not sold.")
    qas = (
        QA(who, "Who sold something?", (earlier,), contextual_question="Who sold a state?"),
        QA(what, "What did someone sell?", (part,), contextual_question="What did Ada sell?"),
    )
    traits = {"is_negated": True, "modality": "future", "is_event": False}
    sale = Predicate(2, "sell", qas=qas, statement="Ada will not sell a state.", **traits)
    first, second = document.sentences
    sentences = replace(first, id="7:0"), replace(second, id="7:1", predicates=(sale,))
    return Result(Record("7", document.text), replace(document, sentences=sentences))


def test_every_field_comes_back_from_json_lines_and_parquet():
    chunks = [parsed()], [complete()]
    for record in json.loads(written("jsonl", chunks[1])), parquet_rows(*chunks)[1]:
        assert document_from_record(record) == complete().document


def test_the_slots_of_the_schema_are_those_of_a_question():
    assert get_type_hints(SlotsDict) == get_type_hints(Question)


def test_the_flat_table_and_the_view_have_every_field():
    result = complete()
    rows = table(written("csv", [replace(result, record=Record("7", fields={"statement": "x"}))]))
    columns = ("answer", "answer_sentence_idx", "answer_statement", "contextual_question")
    assert [tuple(map(row.get, columns)) for row in rows] == [
        ("Ada", "0", "Ada did not sell.", "Who sold a state?"),
        ("state", "1", "A state was not sold.", "What did Ada sell?"),
    ]
    columns = ("is_negated", "modality", "is_event", "statement", "input_statement")
    expected = ("true", "future", "false", "Ada will not sell a state.", "x")
    assert tuple(map(rows[0].get, columns)) == expected
    assert written("view", [result]).decode().splitlines()[3:7] == [
        "  sale → sell (negated, future, not an event)",
        "    Ada will not sell a state.",
        "    Who sold a state?   Ada (earlier sentence)",
        "    What did Ada sell?  state",
    ]


def test_an_earlier_answer_is_never_taken_for_a_local_one(tmp_path):
    (tmp_path / "out").write_bytes(written("jsonl", [complete()]))
    local, whole = (read_annotations(tmp_path / "out", context=keep) for keep in (False, True))
    assert [len(s[1].predicates[0].qas) for s in (local, whole)] == [1, 2]
    scores = score(whole, local)
    assert (scores.ua.tp, scores.ua.fp) == (1, 0)
    assert scores.notes == ("answers from earlier sentences, not scored: 1",)
    for name in ("qanom", "bank"):
        with pytest.raises(InputError, match="cannot hold"):
            written(name, [complete()])


@pytest.mark.parametrize("name", OUTPUT_FORMATS)
def test_the_output_does_not_depend_on_the_chunks(name):
    results = [parsed(), FAILED, parsed(late=1) if name in ("qanom", "bank") else complete()]
    if name == "parquet":
        assert parquet_rows(results) == parquet_rows(*([result] for result in results))
    else:
        assert written(name, results) == written(name, *([result] for result in results))


def endless(events):
    """One sentence of many events, with a field as long as itself."""
    question = parse_question("Who sold something?", verb_forms("sell"))
    predicates = [
        Predicate(at + 1, "sell", qas=(QA(question, "Who sold something?", (Answer(span),)),))
        for at in range(0, 10 * events, 10)
        for span in [Span(max(0, at - 30), at + 1)]
    ]
    tokens = [f"w{at:05}" for at in range(10 * events)]
    document = Document.from_tokens(tokens, predicates)
    return Result(Record("1", document.text, fields={"copy": document.text}), document)


@pytest.mark.parametrize("name", OUTPUT_FORMATS)
def test_the_output_grows_no_faster_than_a_sentence(name):
    assert len(written(name, [endless(400)])) < 2.2 * len(written(name, [endless(200)]))


def test_a_cut_sentence_keeps_every_predicate_and_answer(tmp_path):
    def words(sentences):
        return [
            (s.tokens[p.index], s.tokens[slice(*answer.span)])
            for s in sentences
            for p in s.predicates
            for _, answer in p.arguments()
        ]

    result = endless(200)
    (tmp_path / "out").write_bytes(written("qanom", [result]))
    assert words(read_annotations(tmp_path / "out")) == words(result.document.sentences)
    rows = table(written("csv", [result]))
    assert all(row["answer"] in row["sentence"] for row in rows)
    assert [row["copy"] for row in rows[:2]] == [result.record.text, ""]


def test_qanom_csv_has_what_the_authors_evaluator_needs():
    rows = table(written("qanom", [parsed(id="=1"), FAILED]))
    assert [name for name in rows[0] if "answer" in name] == ["answer_range", "answer"]
    assert all(row["worker_id"] and row["sentence"] for row in rows)
    assert rows[0]["qasrl_id"] == "'=1:1"


@given(st.text("'=-5 a\t", max_size=5))
def test_a_defused_cell_can_be_restored(text):
    assert restore_formula(defuse_formula(text)) == text


def test_the_flat_table_has_a_row_an_answer_and_every_field():
    rows = table(written("csv", [parsed()], [with_fields(late="yes"), FAILED]))
    assert [row["answer"] for row in rows] == ["Ada", "mills", "farms", "Norland", "in May", "", ""]
    assert {row["id"] for row in rows[:5]} == {"007"}
    assert TEXT[int(rows[1]["answer_start"]) : int(rows[1]["answer_end"])] == "mills"
    assert (rows[0]["role"], rows[0]["sentence"]) == ("R0", TEXT.removeprefix("Rain fell. "))
    assert (rows[5]["late"], rows[6]["error"]) == ("yes", FAILED.error)


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-A1", "@SUM(1)", " =1", "\t=1", "＝1"])
@pytest.mark.parametrize(("name", "separator"), [("csv", ","), ("tsv", "\t"), ("openie", "\t")])
def test_text_never_becomes_a_formula(formula, name, separator):
    result = parsed("=cmd big sale", {"Who sold something?": [(0, 1)]}, formula, **{formula: "-5"})
    [row] = table(written(name, [result]), separator)
    assert (row["id"], row["sentence"]) == (f"'{formula}", "'=cmd big sale")
    assert row[f"'{formula}"] == "-5"


def test_open_ie_has_a_tuple_for_each_subject_and_object():
    rows = table(written("openie", [parsed()]), "\t")
    columns = ("subject", "relation", "object", "argument_3", "argument_4", "confidence")
    assert [tuple(map(row.get, columns)) for row in rows] == [
        ("Ada", "sell", "mills", "to Norland", "in May", "0.5"),
        ("Ada", "sell", "farms", "to Norland", "in May", "0.5"),
    ]


def test_an_open_ie_relation_keeps_modality_and_negation():
    [row] = table(written("openie", [parsed(questions={"What won't be sold?": [(4, 5)]})]), "\t")
    assert (row["subject"], row["relation"], row["object"]) == ("", "will not sell", "mills")


def test_the_view():
    result = parsed(questions={q: SALE[q] for q in list(SALE)[:2]})
    assert written("view", [result]).decode() == (
        "[007] Rain fell.\n"
        "  (no predicates)\n"
        "[007] Ada's sale of mills and farms to Norland in May ended.\n"
        "  sale → sell (0.50)\n"
        "    Who sold something?     Ada\n"
        "    What did someone sell?  mills | farms\n\n"
    )


@pytest.mark.parametrize("name", sorted(set(OUTPUT_FORMATS) - {"parquet"}))
def test_a_terminal_gets_no_control_character_from_the_text(monkeypatch, name):
    monkeypatch.setenv("NO_COLOR", "1")
    controls = "\x1b[2J\x07\x9b\r\x7f\u202e"
    result = parsed(
        f"a{controls} big sale", {"Who sold something?": [(0, 1)]}, controls, x=controls
    )
    shown = written(name, [result, Result.failed(result.record, controls)], terminal=True).decode()
    assert "sale" in shown
    assert {c for c in shown if unicodedata.category(c) in ("Cc", "Cf")} <= {"\n", "\t"}


def test_the_page_shows_parses_and_escapes_errors():
    page = written("html", [parsed(), FAILED]).decode()
    assert page.startswith("<!doctype html>")
    assert "Who sold something?" in page
    assert "&lt;b&gt;broken" in page


@pytest.mark.parametrize("name", OUTPUT_FORMATS)
def test_a_gz_name_compresses_any_format(name):
    chunks = [parsed()], [FAILED]
    assert gzip.decompress(written(name, *chunks, path=Path("x.gz"))) == written(name, *chunks)
