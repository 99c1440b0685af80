"""The text that a browser shows of some HTML."""

import re
import warnings

import webencodings
from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector

from qanom_seq2seq.formats.escaping import valid_unicode

_BLOCKS = """
    address article aside blockquote button caption dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table
    td th tr ul
""".split()  # noqa: SIM905
_UNSEEN = {"title", "script", "style", "template", "noscript", "svg"}
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_NOTE_LINK = re.compile(r"#(foot|end)note-")  # the marks that lead to Word's notes, and back


def as_declared(markup: str, encoding: str) -> str:
    """Markup that did not decode, in the encoding that its `<meta charset>` names."""
    declared = webencodings.lookup(EncodingDetector.find_declared_encoding(markup, True) or "")
    if declared is None or markup == valid_unicode(markup):
        return markup
    original = markup.encode(encoding, "surrogateescape")
    return webencodings.decode(original, declared, "surrogateescape")[0]


def paragraphs(markup: str) -> list[str]:
    with warnings.catch_warnings(action="ignore"):  # that it looks like XML, or like a file's name
        page = BeautifulSoup(markup, "html.parser")
    for tag in page.find_all(_is_unseen):
        tag.clear()
    lines = {id(text) for tag in page.find_all("pre") for text in tag.strings}
    for tag in page.find_all(_BLOCKS):
        tag.insert(0, "\0\0")
        tag.append("\0\0")
    for tag in page.find_all("br"):
        tag.append("\0")
    text = "".join(s.replace("\n", "\0") if id(s) in lines else s for s in page.strings)
    text = "\n".join(" ".join(line.split()) for line in text.split("\0"))
    return [paragraph for part in text.split("\n\n") if (paragraph := part.strip())]


def _is_unseen(tag: Tag) -> bool:
    return bool(
        tag.name in _UNSEEN
        or tag.has_attr("hidden")
        or _UNSEEN_STYLE.search(str(tag.get("style", "")))
        or _NOTE_LINK.match(str(tag.get("href", "")))
    )
