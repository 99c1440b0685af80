"""A check for reading: the unsupported words marked, and the evidence beside them."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files

from qanom_seq2seq.facts.verdicts import Check
from qanom_seq2seq.formats.escaping import one_line
from qanom_seq2seq.views.doubts import Doubts, doubts_in, summary_of

STYLE = f"<style>{files(__package__).joinpath('check.css').read_text(encoding='utf-8')}</style>\n"
_DIM, _MARKED = "2", "1;4;31"


def render_check(text: str, check: Check) -> str:
    """One element, with its styles, to put inside another page. It needs no script."""
    return STYLE + check_element(text, check)


def check_element(text: str, check: Check, title: str = "") -> str:
    heading = f"<h2>{escape(title)}</h2>" if title else ""
    rows = "".join(map(_row, doubts_in(text, check)))
    # The last two classes keep a notebook from typesetting what lies between two dollar signs.
    return (
        f'<div class="qanom-check tex2jax_ignore mathjax_ignore">{heading}'
        f'<div>{summary_of(check)}. <span class="q-note">Verify the marked words. '
        f"A number is the chance of being supported.</span></div>\n{rows}</div>\n"
    )


def _row(doubts: Doubts) -> str:
    words = "".join(
        f"<mark>{escape(piece)}</mark>" if is_marked else escape(piece)
        for piece, is_marked in doubts.pieces
    )
    claims = "".join(
        f'<li>{escape(claim)} <span class="q-note">{score:.2f}</span></li>'
        for claim, score in doubts.claims
    )
    quotes = "".join(f"<blockquote>{escape(q['text'])}</blockquote>" for q in doubts.evidence)
    return (
        f'<div class="q-row{" q-doubted" * bool(claims)}"><div><div class="q-text">{words}</div>'
        f"{f'<ul>{claims}</ul>' if claims else ''}</div><details{' open' * bool(claims)}>"
        f"<summary>Nearest in the source</summary>{quotes}</details></div>\n"
    )


def check_lines(text: str, check: Check, label: str, colour: bool) -> Iterator[str]:
    """For a terminal. Without colour, the marked words are in brackets."""

    def paint(words: str, style: str) -> str:
        return f"\x1b[{style}m{words}\x1b[0m" if colour else words

    def piece(words: str, is_marked: bool) -> str:
        shown = one_line(f"|{words}|")[1:-1]
        if not is_marked:
            return shown
        return paint(shown, _MARKED) if colour else f"[[{shown}]]"

    yield f"{paint(f'[{one_line(label)}]', _DIM)} {summary_of(check)}"
    for doubts in doubts_in(text, check):
        yield f"{'✗' if doubts.claims else '✓'} {''.join(piece(*p) for p in doubts.pieces)}"
        if doubts.claims:
            yield from (f"    {score:.2f}  {one_line(claim)}" for claim, score in doubts.claims)
            yield from (paint(f"    source: {one_line(q['text'])}", _DIM) for q in doubts.evidence)
