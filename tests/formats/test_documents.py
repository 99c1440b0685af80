import gzip
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.inputs import documents, read_records, read_text, select_files
from qanom_seq2seq.formats.inputs.options import ReadOptions

PAGE = """<!DOCTYPE html><html><head><meta charset="windows-1252"><title>Tab</title>
<style>p {margin: 0}</style><script>update(request)</script></head><body><!-- a remark -->
<h1>Closure of the café</h1><p>The city&#39;s <b>d</b>estruction
  by <a href="/rome">Rome</a><br>shocked Greece.<p hidden>Draft</p>
<ul><li>Sale<li>Merger</ul><table><tr><td>Loss<td style="display: none">Gain</table>
<pre>One\n\nTwo</pre>"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def texts(name):
    return [record.error or record.text for record in read_records([name])]


def write_docx(name, *paragraphs):
    runs = ("".join(f"<w:r><w:t>{run}</w:t></w:r>" for run in p.split("|")) for p in paragraphs)
    body = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in runs)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)


def write_pdf(name, *pages):
    with PdfPages(name) as pdf:
        for text in pages:
            figure = Figure()
            figure.text(0.1, 0.5, text)
            pdf.savefig(figure)


def write_xlsx(name, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["page.html", "download"])
def test_a_page_gives_its_visible_text(name, encoding):
    Path(name).write_bytes(PAGE.encode(encoding))
    assert texts(name) == [
        "Closure of the café",
        "The city's destruction by Rome\nshocked Greece.",
        *("Sale", "Merger", "Loss", "One", "Two"),
    ]


def test_a_word_document_gives_its_paragraphs():
    write_docx("a.docx", "The clo|sure", "", "R&amp;D &lt;b&gt; ended.")
    Path("a.docx.gz").write_bytes(gzip.compress(Path("a.docx").read_bytes()))
    assert texts("a.docx") == texts("a.docx.gz") == ["The closure", "R&D <b> ended."]


def test_a_pdf_gives_its_pages_and_names_those_without_text():
    write_pdf("a.pdf", "The acqui-\nsition of the café\nfailed.", "", "It rained.")
    pages = [("1", "The acqui-\nsition of the café\nfailed."), ("3", "It rained.")]
    assert [(record.id, record.text) for record in read_records(["a.pdf"])] == pages
    with pytest.warns(UserWarning, match="1 of its 3 pages, such as page 2"):
        read_text("a.pdf")
    with ThreadPoolExecutor(4) as pool:
        assert set(map(tuple, pool.map(texts, ["a.pdf"] * 16))) == {tuple(dict(pages).values())}
    write_pdf("scan.pdf", "")
    with pytest.raises(InputError, match="a scan needs OCR"):
        texts("scan.pdf")


def test_a_workbook_is_a_table_on_each_sheet():
    write_xlsx(
        "a.xlsx",
        May=[["Sales, May"], [], ["ID", "Text", "Day"], ["007", 'A "b"\nc', datetime(2024, 5, 1)]],
        Totals=[["month", "sum"], ["May", 3]],
        June=[["id", "text", "day"], [8, "NA"], [9]],
    )
    assert [(r.id, r.text, r.fields, r.error) for r in read_records(["a.xlsx"])] == [
        ("007", 'A "b"\nc', {"Day": "2024-05-01"}, None),
        ("8", "NA", {"day": ""}, None),
        ("9", "", {"day": ""}, None),
    ]
    [note] = select_files(["a.xlsx"], ReadOptions()).notes
    assert "sheet 'Totals' has no column 'text'" in note


def test_a_workbook_without_a_text_column_asks_for_one():
    write_xlsx("a.xlsx", May=[["remark"], ["Rain"]])
    with pytest.raises(InputError, match="--text-column"):
        texts("a.xlsx")
    assert read_text("a.xlsx", ReadOptions(text_column="remark")) == "Rain"


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.xlsx"])
def test_a_broken_document_is_refused(name):
    Path(name).write_text("Rain")
    with pytest.raises(InputError, match=f"{name} is not a whole"):
        texts(name)
    with pytest.raises(InputError, match="annotations are read from CSV"):
        read_annotations(name)


def test_the_size_limit_counts_unpacked_markup(monkeypatch):
    monkeypatch.setattr(documents, "MAX_MARKUP_MB", 1)
    write_docx("a.docx", "a" * 1_000_001)
    Path("a.html").write_text("<p>a\n" * 200_001)
    for name in ("a.docx", "a.html"):
        with pytest.raises(InputError, match="more than 1 MB"):
            texts(name)


def test_a_missing_extra_is_named(monkeypatch):
    write_docx("a.docx", "Rain")
    monkeypatch.setitem(sys.modules, "mammoth", None)
    with pytest.raises(InputError, match=r"needs mammoth; run pip install .*documents"):
        texts("a.docx")
