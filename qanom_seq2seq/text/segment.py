"""Split a text into sentences of tokens, each with its place in the text."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from qanom_seq2seq.scheme.sentence import Document, Sentence, Span
from qanom_seq2seq.text.broken_words import bridge_breaks, whole_word
from qanom_seq2seq.text.lines import with_line_ends
from qanom_seq2seq.text.markdown import without_marks
from qanom_seq2seq.text.tokens import token_spans

_LINE_END = re.compile(r"\r\n|[\r\x85\u2028]")
_PARAGRAPH_END = re.compile(r"(\n(?:[^\S\n]|[\u200b\ufeff])*+\n|[\f\u2029])")
_WIDE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_BLOCK = re.compile(r"[^\f]+")
_OPENERS = {*"([{“„«‘`", "``", "-LRB-", "-LSB-", "-LCB-"}
_EITHER_END = {*"\"'*_"}
_NEVER_FIRST = {*",;:.)]}", "-RRB-", "-RSB-", "-RCB-"}
_NEVER_LAST = {"e.g.", "i.e.", "cf.", "vs.", "viz."}
# The splitter is shown spaces for all but words, plain punctuation and footnote marks. It would end
# a sentence at a hard wrap, refuse a lone surrogate, and end none between two quotation marks or
# brackets, however far apart they are.
_HIDDEN = re.compile(r"(\[\d{1,3}\])|[^\w .,:;?!…。？！%$]|_")
_INSIDE_WORD = re.compile(r"(?<=\w)[-'’&/](?=\w)")


def segment(text: str, as_typed: bool = False) -> Document:
    """The sentences of a text. A blank line always ends one, and a line break in prose does not.

    Each token is a slice of the text, but for a word that is broken at the end of a line.
    `as_typed` leaves such words broken, takes Markdown's marks for tokens, and seeks no headings.
    """
    prose = _prose(text, as_typed)
    sentences = (
        Sentence(tuple(whole_word(text[start:end]) for start, end in spans), offsets=tuple(spans))
        for block in _BLOCK.finditer(prose)
        for spans in _sentences(prose, Span(*block.span()))
    )
    return Document(text, tuple(sentences))


def _prose(text: str, as_typed: bool) -> str:
    """The words in their places, with form feeds where the layout ends a sentence."""
    text = _LINE_END.sub(lambda end: "\n".rjust(len(end[0])), _WIDE_SPACE.sub(" ", text))
    parts = _PARAGRAPH_END.split(text)
    parts[1::2] = ("\f" * len(end) for end in parts[1::2])
    if not as_typed:
        parts[::2] = map(_paragraph, parts[::2])
    return "".join(parts)


def _paragraph(text: str) -> str:
    return "\f".join(
        bridge_breaks(with_line_ends(part)) for part in without_marks(text).split("\f")
    )


def _sentences(text: str, block: Span) -> Iterator[list[Span]]:
    spans = token_spans(text, *block)
    starts = [span.start for span in spans]
    cuts = {0, len(spans)}
    shown = _INSIDE_WORD.sub("x", text[block.start : block.end])
    shown = _HIDDEN.sub(lambda match: match[1] or " ", shown)
    for boundary in sentencex.get_sentence_boundaries("en", shown)[1:]:
        first = bisect_left(starts, block.start + boundary["start_index"])
        pair = [text[start:end] for start, end in spans[first - 1 : first + 1]]
        if len(pair) == 2 and not _continues(*pair):
            cuts.add(_with_opening_marks(text, spans, first))
    return (spans[start:end] for start, end in pairwise(sorted(cuts)))


def _continues(last: str, following: str) -> bool:
    """Whether the sentence goes on after all, as in `"Why?" she asked` and `approx. 30`."""
    if following in _NEVER_FIRST or last in _NEVER_LAST:
        return True
    is_abbreviation = last[0].isalpha() and last.endswith(".")
    return last != "." and (following[0].islower() or (is_abbreviation and following[0].isdigit()))


def _with_opening_marks(text: str, spans: list[Span], first: int) -> int:
    """The index of a sentence's first token, once its opening quotes and brackets are counted."""
    while first:
        start, end = spans[first - 1]
        touches = end == spans[first].start
        if text[start:end] not in _OPENERS and not (touches and text[start:end] in _EITHER_END):
            break
        first -= 1
    return first
