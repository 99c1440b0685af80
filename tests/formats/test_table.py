import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.files import read_lines
from qanom_seq2seq.formats.table import read_table


def table_of(text, name="data.csv"):
    return read_table(io.StringIO(text, newline=""), name, ["id", "text"])


@pytest.mark.parametrize(
    "text",
    [
        'id,text\n007,"a, b"\nNA,café\n',
        '\ufeffid,text\r\n007,"a, b"\r\nNA,café',
        'id,text\r007,"a, b"\rNA,café\r',
        "Sales, May\nid;text\n007;a, b\nNA;café\n",
        "id;text\n007;a, b\nNA;café\n",
        "sep=;\nid;text\n007;a, b\nNA;café\n",
        "id\ttext\n007\ta, b\nNA\tcafé\n",
        "id|text\n007|a, b\nNA|café\n",
        '"ID", Text \n"007","a, b"\n"NA","café"\n',
        '"Sales, in text",,\nMay,,\n,,\nid,text,\n\n007,"a, b",\n,,\nNA,café,\n\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, tmp_path):
    path = tmp_path / "data.csv"
    path.write_bytes(text.encode())
    table = read_table(read_lines(path), path, ["id", "text"])
    id, text = table.find("id"), table.find("sentence", "text")
    rows = [(row.cells[id], row.cells[text], row.problem) for row in table.rows]
    assert rows == [("007", "a, b", ""), ("NA", "café", "")]


cells = st.text(' ,;|\t"\r\n=aé0', max_size=6)


@given(st.lists(st.tuples(cells, cells)), st.sampled_from(",;\t|"))
def test_any_cells_come_back_as_written(rows, separator):
    if separator == "\t":  # Lines that are all whole rows are read as such.
        rows = [tuple(cell.replace("\t", "") for cell in row) for row in rows]
    file = io.StringIO(newline="")
    csv.writer(file, delimiter=separator).writerows([("id", "text"), *rows])
    read = [tuple(row.cells.values()) for row in table_of(file.getvalue()).rows]
    assert read == [row for row in rows if "".join(row).strip()]


@given(st.lists(st.tuples(*[st.text('a" ,', max_size=5).map("{}.".format)] * 2)))
def test_tsv_without_quoting_keeps_every_row(rows):
    lines = "".join(f'{first}"\t{second}\n' for first, second in rows)
    assert len(list(table_of("id\ttext\n" + lines).rows)) == len(rows)


def test_a_bad_row_spoils_no_other():
    rows = list(table_of('id,text\n1,"two\nlines"\n2,a, b\n3,"open\n4,fine\n5\n').rows)
    assert [(row.line, bool(row.problem)) for row in rows] == [
        (2, False),
        (4, True),
        (5, True),
        (6, False),
        (7, False),
    ]
    assert [row.cells["text"] for row in rows if not row.problem] == ["two\nlines", "fine", ""]


def test_a_quotation_that_runs_over_rows_of_tsv_swallows_none():
    rows = table_of('id\ttext\n1\t"It sank.\n2\tIt rose.\n3\tWe left."\n4\t"One\ncell"\n').rows
    texts = ['"It sank.', "It rose.", 'We left."', "One\ncell"]
    assert [(row.line, row.cells["text"]) for row in rows] == list(enumerate(texts, 2))


def test_quotation_marks_in_plain_tsv_are_text():
    rows = table_of('id\ttext\n1\t"No," she said.\n2\t"It ends\n3\there.\n').rows
    assert [row.cells["text"] for row in rows] == ['"No," she said.', '"It ends', "here."]


@pytest.mark.parametrize(("name", "separator"), [("data.TSV", None), ("-", "\t")])
def test_a_single_column_of_tsv_keeps_its_commas(name, separator):
    [row] = read_table(["text\n", "a, b\n"], name, ["text"], separator).rows
    assert row == (2, {"text": "a, b"}, "")


def test_rows_are_read_only_as_they_are_needed():
    lines = iter(["id,text\n", *["1,a\n"] * 1000])
    next(read_table(lines, "data.csv").rows)
    assert len(list(lines)) > 900


def test_a_cell_can_hold_a_whole_book():
    [row] = table_of("id,text\n1," + "word " * 100_000).rows
    assert len(row.cells["text"]) == 500_000


def test_unexpected_and_unnamed_columns_are_still_found():
    assert table_of("A title\n;body;note\n0;a;b\n").columns == ("Unnamed: 0", "body", "note")
    assert table_of("").columns == ()


def test_two_columns_of_one_name_are_refused():
    with pytest.raises(InputError, match="two columns are named 'text'"):
        table_of("text,text\na,b\n")
