"""A parse as HTML, for the demo, notebooks and files. It needs no script and fetches nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Any, cast

from qanom_seq2seq.errors import InputError, InputTypeError
from qanom_seq2seq.facts.verdicts import Check
from qanom_seq2seq.formats.outputs.jsonl import as_text
from qanom_seq2seq.formats.outputs.result import OutputFormat, Result, utf8
from qanom_seq2seq.scheme import Document, Span
from qanom_seq2seq.scheme.output import PredicateDict, predicate_dicts
from qanom_seq2seq.text.segment import segment
from qanom_seq2seq.views.check import render_check
from qanom_seq2seq.views.html_sentence import choice_style, sentence_html

_USUAL_CHOICES = 16
"""A sentence with more predicates than this brings their styles with it."""
_OPENING = (
    f"<style>{files(__package__).joinpath('html.css').read_text(encoding='utf-8')}</style>\n"
    + "".join(map(choice_style, range(_USUAL_CHOICES)))
    + '<div class="q-legend q-note">Roles: R0 is the subject of the active verb, R1 its object, '
    "and R2 a further participant.</div>\n"
)
PAGE_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>QANom</title>
"""
_PAGE_START = (
    f'{PAGE_HEAD}<body class="qanom" style="max-width: 56rem; margin: 2rem auto; padding: 0 1rem">'
    f"\n{_OPENING}"
)


@dataclass(frozen=True, repr=False)
class View:
    """A piece of HTML that a notebook displays."""

    html: str

    def _repr_html_(self) -> str:
        return self.html


def show(source: str | Mapping[str, Any], predicates: Any = None) -> View:
    """Display a parse in a notebook: `show(text, pipe(text))`, or `show(row)` for a dataset row.

    `show(pair, check(pair))` displays a check.
    """
    if isinstance(predicates, Mapping) and "facts" in predicates:
        text = source if isinstance(source, str) else source["text"]
        return View(render_check(text, cast(Check, predicates)))
    if isinstance(source, Mapping) and "tokens" in source:
        document = Document.from_tokens(source["tokens"])
        predicates = _row_predicates(document, source) if predicates is None else predicates
    elif isinstance(source, str):
        document = segment(source)
    else:
        raise InputTypeError("show takes one input: a text, or a mapping with 'tokens'")
    if predicates is None or not all(isinstance(p, Mapping) and "qas" in p for p in predicates):
        raise InputTypeError("show needs the parse of this one input: show(text, pipe(text))")
    if any(document.text[p["start"] : p["end"]] != p["predicate"] for p in predicates):
        raise InputError("these predicates were found in another text")
    return View(_element(_sentences(document, predicates)))


def render_view(documents: Iterable[Document]) -> str:
    """One element, with its styles, to put inside another page."""
    return _element(part for d in documents for part in _sentences(d, predicate_dicts(d)))


def render_results(results: Iterable[Result]) -> str:
    """The same, with each record's id, and its error if it has one."""
    return _element(part for result in results for part in _record(result))


def _row_predicates(document: Document, row: Mapping[str, Any]) -> Any:
    if "predicate_idx" not in row:
        return row.get("predicates")
    start, end = document.sentences[0].offsets[row["predicate_idx"]]
    return [{**row, "start": start, "end": end, "sentence_idx": 0, "score": None}]


def _element(parts: Iterable[str]) -> str:
    # The last two classes keep a notebook from typesetting what lies between two dollar signs.
    return f'<div class="qanom tex2jax_ignore mathjax_ignore">{_OPENING}{"".join(parts)}</div>\n'


def _record(result: Result) -> Iterator[str]:
    yield f'<h2 class="q-id">{escape(as_text(result.record.id) or "")}</h2>\n'
    if result.error is not None:
        yield f'<div role="alert">{escape(result.error)}</div>\n'
    yield from _sentences(result.document, predicate_dicts(result.document))


def _sentences(document: Document, predicates: Sequence[PredicateDict]) -> Iterator[str]:
    by_sentence = defaultdict(list)
    for predicate in predicates:
        by_sentence[predicate["sentence_idx"]].append(predicate)
    most = max(map(len, by_sentence.values()), default=0)
    yield from map(choice_style, range(_USUAL_CHOICES, most))
    is_asked = any(predicate["qas"] for predicate in predicates)
    for number, sentence in enumerate(document.sentences):
        if sentence.tokens:
            extent = sentence.characters(Span(0, len(sentence.tokens)))
            yield sentence_html(document.text, extent, by_sentence[number], is_asked)


def _encode(results: Sequence[Result]) -> bytes:
    return utf8("".join(part for result in results for part in _record(result)))


HTML = OutputFormat("html", _encode, header=_PAGE_START.encode())
