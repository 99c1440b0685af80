"""The types of file that are no plain text, so that each can be read as what it is or refused."""

from pathlib import Path

_TYPES = {
    "an HTML page": ".html .htm .xhtml",
    "a Word document": ".docx",
    "a PDF document": ".pdf",
    "an Excel workbook": ".xlsx .xlsm",
    "a Parquet file": ".parquet .pq",
    "an old Word document": ".doc",
    "an old or binary Excel workbook": ".xls .xlsb",
    "an RTF document": ".rtf",
    "an OpenDocument file": ".odt .ods .odp",
    "an Apple iWork file": ".pages .numbers",
    "a PowerPoint presentation": ".ppt .pptx",
    "an e-book": ".epub .mobi",
    "an e-mail or a saved web archive": ".eml .msg .mbox .mht .mhtml",
    "an XML file": ".xml",
    "an archive": ".zip .tar .tgz .7z .rar .bz2 .xz .zst",
    "an image": ".jpg .jpeg .png .gif .tif .tiff .heic .webp",
}
_BY_SUFFIX = {suffix: name for name, suffixes in _TYPES.items() for suffix in suffixes.split()}
_BY_START = {
    "%pdf-": _BY_SUFFIX[".pdf"],
    "{\\rtf": _BY_SUFFIX[".rtf"],
    "pk\x03\x04": "a Word, Excel or other zipped file",
    "<!doctype html": _BY_SUFFIX[".html"],
    "<html": _BY_SUFFIX[".html"],
}
HTML = _BY_SUFFIX[".html"]


def suffix(path: str | Path) -> str:
    """The end of a name in lower case, before any .gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def type_by_name(path: str | Path) -> str | None:
    """Such as "an RTF document"."""
    return _BY_SUFFIX.get(suffix(path))


def type_by_content(first_line: str) -> str | None:
    start = first_line.lstrip()[:20].lower()
    return next((name for sign, name in _BY_START.items() if start.startswith(sign)), None)
