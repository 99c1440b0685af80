"""Output for reading: in a terminal, or as a web page."""

from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from itertools import groupby

from qanom_seq2seq.formats.escaping import one_line
from qanom_seq2seq.formats.outputs.result import OutputFormat, Result, utf8
from qanom_seq2seq.scheme import Predicate, Sentence, Span
from qanom_seq2seq.views.html import render_page, render_view

_BOLD, _DIM, _RED, _GREEN, _CYAN = 1, 2, 31, 32, 36


def terminal_format(colour: bool) -> OutputFormat:
    return OutputFormat("view", partial(_encode, colour))


def page_format() -> OutputFormat:
    return OutputFormat("html", _encode_html, header=render_page([]).encode())


def _encode(colour: bool, results: Sequence[Result]) -> bytes:
    lines = (line for result in results for line in _View(result, colour).lines())
    return "".join(f"{line}\n" for line in lines).encode()


class _View:
    def __init__(self, result: Result, colour: bool) -> None:
        self.result = result
        self.colour = colour

    def lines(self) -> Iterator[str]:
        label = self._paint(f"[{self.result.record.id}]", _DIM)
        if self.result.error is not None:
            yield f"{label} {self._paint(self.result.error, _RED)}"
        elif not self.result.document.sentences:
            yield f"{label} {self._paint('(no text)', _DIM)}"
        for sentence in self.result.document.sentences:
            yield f"{label} {one_line(self.result.words(sentence))}"
            if not sentence.predicates:
                yield f"  {self._paint('(no predicates)', _DIM)}"
            for predicate in sentence.predicates:
                yield from self._predicate(sentence, predicate)
        yield ""

    def _predicate(self, sentence: Sentence, predicate: Predicate) -> Iterator[str]:
        word = self.result.words(sentence, Span(predicate.index, predicate.index + 1))
        notes = [] if predicate.score is None else [f"{predicate.score:.2f}"]
        notes += [] if predicate.is_verbal else ["not verbal here"]
        note = " " + self._paint(f"({', '.join(notes)})", _DIM) if notes else ""
        yield f"  {self._paint(word, _BOLD)} → {one_line(predicate.verb_form)}{note}"
        width = max((len(qa.text) for qa in predicate.qas), default=0)
        for qa in predicate.qas:
            answers = (self.result.words(sentence, answer.span) for answer in qa.answers)
            painted = " | ".join(self._paint(answer, _GREEN) for answer in answers)
            yield f"    {self._paint(qa.text, _CYAN)}{' ' * (width - len(qa.text))}  {painted}"

    def _paint(self, text: str, style: int) -> str:
        return f"\x1b[{style}m{one_line(text)}\x1b[0m" if self.colour else one_line(text)


def _encode_html(results: Sequence[Result]) -> bytes:
    return utf8(
        "".join(
            render_view(result.document for result in run)
            if error is None
            else f'<p role="alert">{escape(error)}</p>\n'
            for error, run in groupby(results, key=lambda result: result.error)
        )
    )
