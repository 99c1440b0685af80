import csv
import gzip
import io
import json
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.inputs import ReadOptions, find_files, read_records, read_text
from qanom_seq2seq.formats.inputs.input_file import MAX_RECORD_CHARACTERS

CONLLU = "# sent_id = s1\n# text = It's gone\n" + "".join(
    f"{number}\t{word}" + "\t_" * 8 + "\n"
    for number, word in [("1-2", "It's"), (1, "It"), (2, "'s"), (3, "gone")]
)
QANOM_HEADER = "qasrl_id,sentence,target_idx,is_verbal,verb_form,question,answer_range\n"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content, **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_records([name], ReadOptions(**options)))


def summary(records):
    return [(record.id, record.text, record.fields) for record in records]


def test_plain_text_is_read_by_paragraph_or_by_line():
    text = "\nOne\ntwo.\n \n\nThree.\n"
    assert summary(read("a.txt", text)) == [("1", "One\ntwo.", {}), ("2", "Three.", {})]
    assert [(r.id, r.text) for r in read("a.txt", text, lines=True)] == [
        ("2", "One"),
        ("3", "two."),
        ("6", "Three."),
    ]


@pytest.mark.parametrize(
    ("name", "clean"),
    [
        ("a.txt", "Café\nsale.\n\nRain.\n"),
        ("a.jsonl", '{"id": "007", "text": "Café"}\n{"text": "Rain."}\n'),
        ("a.csv", 'id,text\n007,"Café, sale"\nNA,Rain.\n'),
        ("a.tsv", "text\nCafé, sale\nRain.\n"),
        ("a.conllu", CONLLU),
    ],
)
def test_windows_and_gzip_change_nothing(name, clean):
    expected = summary(read(name, clean))
    windows = clean.replace("\n", "\r\n")
    assert expected
    assert summary(read(name.upper(), "\ufeff" + windows + "\r\n\r\n")) == expected
    assert summary(read(f"{name}.gz", gzip.compress(clean.encode()))) == expected
    assert summary(read(name, windows.encode("cp1252"), encoding="cp1252")) == expected
    for marked in ("utf-8", "utf-16-le", "utf-16-be"):
        content = ("\ufeff" + windows).encode(marked)
        assert summary(read(name, content)) == expected
        assert summary(read(name, content, encoding="cp1252")) == expected


def test_cells_stay_as_typed_under_a_title_with_semicolons():
    records = read("a.csv", "My export\n\nID;Text;Zip\n007;Rain, then sun;NA\n;;\n1e3;;0042\n")
    assert summary(records) == [
        ("007", "Rain, then sun", {"Zip": "NA"}),
        ("1e3", "", {"Zip": "0042"}),
    ]


@given(st.lists(st.tuples(*[st.text(st.characters(codec="utf-8", min_codepoint=1))] * 2)))
def test_any_csv_comes_through_untouched(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    rows = [(f"k{id}", text) for id, text in rows]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *rows])
    assert [(record.id, record.text) for record in read_records([path])] == rows


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("title", ["", "Export\n\n"])
def test_a_row_that_holds_column_names_is_not_the_header(title, separator):
    table = "text,lang,part\nRain,en,body\nHujan,id,abstract\nsentence,id,question\n"
    records = read("a.csv", title + table.replace(",", separator))
    assert [record.text for record in records] == ["Rain", "Hujan", "sentence"]


def test_naming_the_column_settles_which_line_is_the_header():
    records = read("a.csv", "Sales, May\nid,text\n1,Rain\n", text_column="text")
    assert summary(records) == [("1", "Rain", {})]


def test_a_filled_column_beats_an_empty_one():
    row = {"id": "", "doc_id": "d", "body": "", "abstract": "Rain"}
    pq.write_table(pa.Table.from_pylist([row]), "a.parquet")
    for [record] in (
        read("a.csv", "id,doc_id,body,abstract\n,d,,Rain\n"),
        read("a.jsonl", json.dumps(row)),
        read_records(["a.parquet"]),
    ):
        assert (record.id, record.text) == ("d", "Rain")


def test_a_row_may_lack_its_last_cells_but_not_its_text():
    short, trimmed = read("a.csv", "id,from,text,note\n1,Rain\n2,news,Sun\n")
    assert short.error == "a.csv, line 2: the header has 4 columns, and it has 2"
    assert (trimmed.text, trimmed.error) == ("Sun", None)


def test_a_text_file_that_starts_with_a_header_is_a_table():
    saved = "id\ttext\tlast seen\r\n007\tCafé\tMay\r\n".encode("utf-16")
    assert summary(read("a.txt", saved)) == [("007", "Café", {"last seen": "May"})]
    assert [record.text for record in read("a.txt", "Body, mind\n")] == ["Body, mind"]
    assert len(read("a.txt", "word " * 50_000)) == 1


def test_conllu_plus_follows_its_declared_columns():
    declared = "# global.columns = ID UPOS FORM\n1\tDET\tA\n2\tNOUN\tsale\n\n1\tVERB\tGo\n"
    assert summary(read("a.conllup", declared)) == [("1", "A sale", {}), ("2", "Go", {})]
    assert "lacks FORM" in read("a.conllup", declared.replace("FORM", "LEMMA"))[0].error


def test_a_whole_file_is_read_as_one_text():
    read("a.csv", "text\nRain\nSun\n")
    assert read_text("a.csv") == "Rain\n\nSun"
    read("a.csv", "text\nRain\nSun, wind\n")
    with pytest.raises(InputError, match="line 3"):
        read_text("a.csv")


def test_text_and_id_come_first_and_other_columns_can_be_named():
    table = "doc_id,sentence,id,text,note\nd,S,i,T,N\n"
    assert summary(read("a.csv", table)) == [
        ("i", "T", {"doc_id": "d", "sentence": "S", "note": "N"})
    ]
    [record] = read("a.csv", table, text_column="NOTE", id_column="doc_id")
    assert (record.id, record.text, record.fields["id"], record.fields["text"]) == (
        "d",
        "N",
        "i",
        "T",
    )


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.csv", "key,words\n1,Rain\n", {}, "no column 'text' .it has 'key', 'words'"),
        ("a.csv", "Rain fell\nSun shone\n", {}, "--text-column"),
        ("a.csv", "text\nRain\n", {"id_column": "key"}, "no column 'key'"),
        ("a.jsonl", '{"words": "Rain"}\n', {}, "--text-column"),
        ("a.json", '[{"text": "Rain"}]', {}, "not JSON Lines"),
        ("a.json", '{\n "text": "Rain"\n}', {}, "not JSON Lines"),
        ("a.txt", "Rain".encode("utf-16-le"), {}, "--encoding"),
        ("a.xlsx", b"PK\x03\x04\x14\x00\x06\x00", {}, "not a whole Excel workbook"),
        ("a.csv", b"PK\x03\x04\x14\x00\x06\x00", {}, "is a Word, Excel or other zipped file"),
        ("a.RTF.gz", "", {}, "is an RTF document"),
        ("a.txt", r"{\rtf1\ansi Rain}", {}, "is an RTF document"),
        ("a.pptx", "", {}, "is a PowerPoint presentation"),
        ("a.csv", "note,topic\nLate,Content\nLost,Post\n", {}, "'topic'; line 2 .*--text-column"),
        ("a.csv", "note,text\nIt came too late,\n", {}, "nothing under 'text'.*--text-column"),
        ("a.parquet", "text\n", {}, "not a whole Parquet file"),
        ("a.txt.gz", "Rain", {}, "not a whole gzip file"),
        ("a.txt", "Rain", {"encoding": "klingon"}, "unknown encoding"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(name, content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content, **options)


@pytest.mark.parametrize(
    "bad",
    [
        *(
            b"{oops",
            b"42",
            b"[1]",
            b'{"text": 3}',
            b'{"text": null}',
            b'{"id": 1}',
            b'{"tokens": "a b"}',
        ),
        *(b'{"text": "caf\xe9"}', b'{"text": "\\ud83d"}', b'{"sentenceTokens": 3}', b"[" * 5000),
    ],
)
def test_a_bad_line_keeps_its_place(bad):
    first, second, third = read("a.jsonl", b'{"text": "A"}\n\n' + bad + b'\n"C"\n')
    assert second.error.startswith("a.jsonl, line 3: ")
    assert (first.text, first.error, third.text, third.error) == ("A", None, "C", None)


def test_a_bad_first_line_does_not_refuse_the_file():
    for bad in ("[1", "{", "[1]"):
        assert [r.text for r in read("a.jsonl", f'{bad}\n{{"text": "B"}}\n')] == ["", "B"]


def test_bad_rows_and_sentences_keep_their_places():
    rows = read("a.csv", 'id,text\n1,a,b\n2,"open\n3,fine\n')
    assert [(row.id, bool(row.error)) for row in rows] == [("1", True), ("2", True), ("3", False)]
    broken, whole = read("a.conllu", "1 no tabs\n\n" + CONLLU)
    assert broken.error.startswith("a.conllu, line 1: ")
    assert (whole.id, whole.tokens) == ("s1", ("It", "'s", "gone"))


def test_a_file_that_breaks_off_does_not_cost_the_next():
    packed = gzip.compress("".join(f"Line {n * n}\n" for n in range(20_000)).encode())
    Path("a.txt.gz").write_bytes(packed[: len(packed) // 2])
    Path("b.txt").write_text("Next")
    *good, broken, last = read_records(["a.txt.gz", "b.txt"], ReadOptions(lines=True))
    assert good[0].text == "Line 0"
    assert "the rest cannot be read" in broken.error
    assert (last.id, last.text) == ("b.txt:1", "Next")


def test_an_oversized_record_is_an_error_and_is_not_kept():
    line = "word " * 200 + "\n"
    big, small = read("a.txt", line * (MAX_RECORD_CHARACTERS // 990) + "\nSmall")
    assert "--lines" in big.error
    assert (big.text, small.text) == ("", "Small")


def test_json_lines_may_be_tokenised_and_may_ask_for_predicates():
    lines = [
        {"id": 7, "tokens": ["a", "sale"], "predicates": [{"predicate_idx": 1}], "tags": [1]},
        {"text": "a sale!", "tokens": 3},
        {"text": "a sale!", "tokens": ["a", "sa", "##le"]},
    ]
    asked, counted, pieces = read("a.jsonl", "\n".join(map(json.dumps, lines)))
    assert summary([asked]) == [(7, "a sale", {"tags": [1]})]
    assert asked.requested == [{"predicate_idx": 1}]
    assert (counted.tokens, counted.fields) == (None, {"tokens": 3})
    assert (pieces.tokens, pieces.text) == (None, "a sale!")


def test_parquet_rows_keep_their_types():
    pq.write_table(pa.table({"id": [7, 8], "text": ["Rain", None], "n": [b"x", None]}), "a.parquet")
    first, second = read_records(["a.parquet"])
    assert summary([first]) == [(7, "Rain", {"n": b"x"})]
    assert second.error == "a.parquet, row 2: 'text' must be a string, not null"


def test_qanom_rows_make_one_record_a_sentence_in_any_order():
    rows = "s1,sale and use,0,True,sell,,\ns2,a cut,x,True,cut,,\ns1,sale and use,2,False,use,,\n"
    good, bad = read("a.csv", QANOM_HEADER + rows)
    assert (good.id, good.tokens) == ("s1", ("sale", "and", "use"))
    assert [(p.index, p.is_verbal) for p in good.marked] == [(0, True), (2, False)]
    assert (bad.id, bad.error[:13]) == ("s2", "a.csv, line 3")


def test_the_bank_release_is_read_with_its_marks(data_dir):
    record = next(read_records([data_dir / "qanom/dev.jsonl.gz"]))
    assert record.id == "Wiki1k:wikinews:1002218:0:0"
    assert [(record.tokens[p.index], p.pos) for p in record.marked] == [("decision", "noun")]


def test_a_folder_is_read_in_order_without_hidden_and_unknown_files():
    for name in ("d/b.txt", "d/a/c.txt", "d/.git/x.txt", "d/photo.jpg"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("Rain")
    Path("d/a/up").symlink_to("..")
    skipped = []
    find_files(["d"], ReadOptions(), skipped)
    assert [record.id for record in read_records(["d"])] == ["d/a/c.txt:1", "d/b.txt:1"]
    assert skipped == [Path("d/photo.jpg")]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("\ufeffRain, sun\n", {}),
        ('{"text": "Rain, sun"}\n', {}),
        ('n,words\n1,"Rain, sun"\n', {"text_column": "words"}),
        ('id,text\n1,"Rain, sun"\n', {}),
        ("<!DOCTYPE html><p>Rain, sun", {}),
        ("text\nRain, sun\n", {"input_format": "tsv"}),
    ],
)
def test_standard_input(monkeypatch, content, options):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert [r.text for r in read_records(["-"], ReadOptions(**options))] == ["Rain, sun"]
