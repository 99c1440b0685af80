"""A parse as HTML, for the demo, notebooks and files.

The view needs no script and fetches nothing. Each sentence is a form whose predicates are radio
buttons, and the style sheet shows the questions and colours the answers of the checked one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from itertools import pairwise
from typing import Any

from qanom_seq2seq.errors import InputError, InputTypeError
from qanom_seq2seq.scheme import Document, Span
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.text.segment import segment

_TONES = 8
_PAGE_START = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>QANom</title>
<body style="max-width: 56rem; margin: 2rem auto; padding: 0 1rem">
"""

Parse = tuple[Document, Sequence[Mapping[str, Any]]]
"""A document for its text and sentence breaks, and its predicates as the pipeline gives them."""


@dataclass(frozen=True, repr=False)
class View:
    """A piece of HTML that a notebook displays."""

    html: str

    def _repr_html_(self) -> str:
        return self.html


def show(
    source: str | Mapping[str, Any], predicates: Sequence[Mapping[str, Any]] | None = None
) -> View:
    """Display a parse in a notebook: `show(text, pipe(text))`, or `show(row)` for a dataset row."""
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
    return View("".join(_view_parts([(document, predicates)])))


def render_view(documents: Iterable[Document]) -> str:
    """One element, with its styles, to put inside another page."""
    return "".join(_view_parts((d, predicate_dicts(d)) for d in documents))


def render_page(documents: Iterable[Document]) -> str:
    """A whole page."""
    return _PAGE_START + render_view(documents)


def _row_predicates(
    document: Document, row: Mapping[str, Any]
) -> Sequence[Mapping[str, Any]] | None:
    if "predicate_idx" not in row:
        return row.get("predicates")
    start, end = document.sentences[0].offsets[row["predicate_idx"]]
    return [{**row, "start": start, "end": end, "sentence_idx": 0, "score": None}]


def _view_parts(parses: Iterable[Parse]) -> Iterator[str]:
    styles = files(__package__).joinpath("html.css").read_text(encoding="utf-8")
    # The last two classes keep a notebook from typesetting what lies between two dollar signs.
    yield f'<div class="qanom tex2jax_ignore mathjax_ignore"><style>{styles}</style>\n'
    styled = 0
    for document, predicates in parses:
        by_sentence = defaultdict(list)
        for predicate in predicates:
            by_sentence[predicate["sentence_idx"]].append(predicate)
        for number, sentence in enumerate(document.sentences):
            while styled < len(by_sentence[number]):
                yield _choice_style(styled)
                styled += 1
            if sentence.tokens:
                extent = sentence.characters(Span(0, len(sentence.tokens)))
                yield _sentence(document.text, extent, by_sentence[number])
    yield "</div>\n"


def _choice_style(choice: int) -> str:
    """What happens when a sentence's predicate number `choice` is checked."""
    chosen = f'.qanom .q-sentence:has([value="{choice}"]:checked)'
    return (
        f"<style>{chosen} .q-for{choice} {{ display: block }} "
        f"{chosen} .q-span {{ --tone: var(--for{choice}) }}</style>\n"
    )


def _sentence(text: str, extent: Span, candidates: Sequence[Mapping[str, Any]]) -> str:
    predicates = [p for p in candidates if p["is_verbal"]]
    words = {Span(p["start"], p["end"]): _candidate(p) for p in candidates}
    words |= {Span(p["start"], p["end"]): _button(p, i) for i, p in enumerate(predicates)}
    answers = [
        (Span(answer["start"], answer["end"]), choice, number)
        for choice, predicate in enumerate(predicates)
        for number, qa in enumerate(predicate["qas"])
        for answer in qa["answers"]
    ]
    pieces = []
    for piece, tones in _cut(extent, words, answers).items():
        content = words.get(piece) or escape(text[piece.start : piece.end])
        style = ";".join(f"--for{choice}:{_tone(number)}" for choice, number in tones.items())
        pieces.append(
            f'<span class="q-span" style="{style}">{content}</span>' if style else content
        )
    panels = "".join(_panel(predicate, choice) for choice, predicate in enumerate(predicates))
    return f'<form class="q-sentence"><div class="q-text">{"".join(pieces)}</div>{panels}</form>\n'


def _cut(
    extent: Span, words: Iterable[Span], answers: Sequence[tuple[Span, int, int]]
) -> dict[Span, dict[int, int]]:
    """The sentence in pieces that no word or answer divides.

    With each piece comes the question that it answers for each predicate. Where two answers about
    one predicate overlap, the shorter shows.
    """
    edges = sorted({edge for span in (extent, *words, *(a[0] for a in answers)) for edge in span})
    position = {edge: index for index, edge in enumerate(edges)}
    tones: list[dict[int, int]] = [{} for _ in edges[1:]]
    for span, choice, number in sorted(answers, key=lambda a: a[0].start - a[0].end):
        for covered in tones[position[span.start] : position[span.end]]:
            covered[choice] = number
    return {Span(*piece): tone for piece, tone in zip(pairwise(edges), tones, strict=True)}


def _tone(number: int) -> str:
    return f"var(--tone{number % _TONES})"


def _button(predicate: Mapping[str, Any], choice: int) -> str:
    checked = " checked" if choice == 0 else ""
    return (
        f'<label class="q-predicate"><input type="radio" name="choice" value="{choice}"{checked}>'
        f"{escape(predicate['predicate'])}</label>"
    )


def _candidate(candidate: Mapping[str, Any]) -> str:
    title = f"No event here. {_score(candidate)}".strip()
    return f'<span class="q-candidate" title="{title}">{escape(candidate["predicate"])}</span>'


def _score(predicate: Mapping[str, Any]) -> str:
    return "" if predicate["score"] is None else f"Score {predicate['score']:.2f}"


def _panel(predicate: Mapping[str, Any], choice: int) -> str:
    qas = "".join(_qa(qa, number) for number, qa in enumerate(predicate["qas"]))
    qas = qas or '<div class="q-qa q-note">No arguments in this sentence.</div>'
    return (
        f'<div class="q-panel q-for{choice}"><div class="q-head">'
        f"<b>{escape(predicate['predicate'])}</b> → <i>to {escape(predicate['verb_form'])}</i> "
        f'<span class="q-note">{_score(predicate)}</span></div>{qas}</div>'
    )


def _qa(qa: Mapping[str, Any], number: int) -> str:
    answers = " ".join(f'<span class="q-answer">{escape(a["text"])}</span>' for a in qa["answers"])
    return (
        f'<div class="q-qa" style="--tone:{_tone(number)}"><div class="q-question">'
        f'{escape(qa["question"])} <span class="q-note">{escape(qa["role"])}</span></div> '
        f'<div class="q-answers">{answers}</div></div>'
    )
