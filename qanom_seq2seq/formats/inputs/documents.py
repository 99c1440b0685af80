"""HTML, Word, PDF and Excel files, through the libraries of the `documents` extra."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from itertools import chain
from threading import Lock
from typing import IO, Any

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.inputs.input_file import InputFile, Record
from qanom_seq2seq.formats.inputs.rows import table_records

MAX_MARKUP_MB = 50
"""A page's HTML, or a Word document's XML, is held in memory as a tree."""
MAX_WORKBOOK_MB = 2000
"""A workbook's XML is streamed, but for its strings."""

_PDFIUM = Lock()  # It may not be entered from two threads, even for two documents.
_PDF_HYPHEN = re.compile("[\x02\ufffe]")  # what PDFium leaves of a hyphen and its line break


def html_records(file: InputFile, lines: Iterable[str]) -> Iterator[Record]:
    """A record for each paragraph, heading, list item and table cell."""
    markup = io.StringIO()
    for line in lines:
        markup.write(line)
        _check_size(file, markup.tell(), MAX_MARKUP_MB)
    with _library_errors(file, "HTML page"):
        from qanom_seq2seq.formats.inputs import web_page

        texts = web_page.paragraphs(web_page.as_declared(markup.getvalue(), file.options.encoding))
    return _paragraph_records(file, texts)


def docx_records(file: InputFile) -> Iterator[Record]:
    with file.open() as stream, _library_errors(file, "Word document"):
        import mammoth

        from qanom_seq2seq.formats.inputs import web_page

        _check_size(file, _unpacked_size(stream), MAX_MARKUP_MB)
        markup = mammoth.convert_to_html(stream, convert_image=lambda image: []).value
        return _paragraph_records(file, web_page.paragraphs(markup))


def pdf_records(file: InputFile) -> Iterator[Record]:
    """A record for each page, under its number."""
    with file.open() as stream, _library_errors(file, "PDF document"), _PDFIUM:
        import pypdfium2

        with closing(pypdfium2.PdfDocument(stream)) as document:
            pages = [_page_text(document, index) for index in range(len(document))]
    if not any(pages):
        raise InputError(f"{file.name} holds no text; a scan needs OCR first")
    if empty := [number for number, text in enumerate(pages, 1) if not text]:
        file.notes.append(
            f"{file.name} has no text on {len(empty):,} of its {len(pages):,} pages, "
            f"such as page {empty[0]}; a scan needs OCR first"
        )
    for number, text in enumerate(pages, 1):
        if text:
            yield file.record(number, unit="page", id=f"{file.id_prefix}{number}", text=text)


def xlsx_records(file: InputFile) -> Iterator[Record]:
    """Each visible sheet that has a text column, read as the CSV that it would be saved as."""
    with file.open() as stream, _library_errors(file, "Excel workbook"):
        import openpyxl

        _check_size(file, _unpacked_size(stream), MAX_WORKBOOK_MB)
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        tables, refusals = {}, []
        for sheet in book.worksheets:
            file.sheet = sheet.title
            try:
                if sheet.sheet_state != "visible":
                    raise InputError(f"{file.name} is hidden")
                tables[sheet.title] = table_records(file, _csv_lines(sheet))
            except InputError as error:
                refusals.append(error)
        if refusals and not tables:
            raise refusals[0]
        file.notes += [f"left out a sheet: {error}" for error in refusals]
        for file.sheet, records in tables.items():
            yield from records
        if refusals and not file.count:
            raise refusals[0]


@contextmanager
def _library_errors(file: InputFile, kind: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"{file.name}: reading {kind}s needs {error.name}; "
            'run pip install ".[documents]" in the project\'s folder'
        ) from error
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The libraries raise whatever a broken file leads them into.
        raise InputError(
            f"{file.name} is not a whole {kind}, or has a password: {error}"
        ) from error


def _check_size(file: InputFile, size: int, most_mb: int) -> None:
    if size > most_mb * 1_000_000:
        raise InputError(f"{file.name} has more than {most_mb:,} MB of markup; split it")


def _unpacked_size(stream: IO[bytes] | io.BufferedIOBase) -> int:
    with zipfile.ZipFile(stream) as archive:
        return sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml"))


def _paragraph_records(file: InputFile, texts: list[str]) -> Iterator[Record]:
    if not texts:
        raise InputError(f"{file.name} holds no text")
    return (file.record(n, unit="paragraph", text=text) for n, text in enumerate(texts, 1))


def _page_text(document: Any, index: int) -> str:
    with closing(document[index]) as page:
        text = page.get_textpage().get_text_bounded()
    return _PDF_HYPHEN.sub("-\n", text).replace("\r\n", "\n").strip()


def _csv_lines(sheet: Any) -> Iterator[str]:
    sheet.reset_dimensions()  # Some programs state them wrongly, which would cut rows off.
    width = 0
    for row in sheet.iter_rows(values_only=True):
        width = max(width, len(row))
        line = io.StringIO(newline="")
        cells = chain(map(_cell_text, row), [""] * (width - len(row)))
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
        line.seek(0)
        yield from line


def _cell_text(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time.min:
        value = value.date()
    return "" if value is None else str(value)
