"""One sentence of the HTML view: a form whose predicates are radio buttons.

The style sheet shows the questions and colours the answers of the checked one, with no script.
"""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import pairwise

from qanom_seq2seq.scheme import Span
from qanom_seq2seq.scheme.output import AnswerDict, PredicateDict, QADict
from qanom_seq2seq.views.notes import EARLIER, trait_notes

_TONES = 8
_NO_ANSWERS = '<div class="q-qa q-note">No arguments found.</div>'


def choice_style(choice: int) -> str:
    """What happens when a sentence's predicate number `choice` is checked."""
    chosen = f'.qanom .q-sentence:has([value="{choice}"]:checked)'
    return (
        f"<style>{chosen} .q-for{choice} {{ display: block }} "
        f"{chosen} .q-span {{ --tone: var(--for{choice}) }}</style>\n"
    )


def sentence_html(
    text: str, extent: Span, candidates: Sequence[PredicateDict], is_asked: bool
) -> str:
    """`is_asked` says that questions were asked, so that a lack of answers is worth a note."""
    predicates = [p for p in candidates if p["is_verbal"]]
    words = {Span(p["start"], p["end"]): _candidate(p) for p in candidates}
    words |= {Span(p["start"], p["end"]): _button(p, i) for i, p in enumerate(predicates)}
    answers = [
        (Span(answer["start"], answer["end"]), choice, number)
        for choice, predicate in enumerate(predicates)
        for number, qa in enumerate(predicate["qas"])
        for answer in qa["answers"]
        if answer["start"] >= extent.start
    ]
    pieces = []
    for piece, tones in _cut(extent, words, answers).items():
        content = words.get(piece) or escape(text[piece.start : piece.end])
        style = ";".join(f"--for{choice}:{_tone(number)}" for choice, number in tones.items())
        pieces.append(
            f'<span class="q-span" style="{style}">{content}</span>' if style else content
        )
    panels = "".join(_panel(p, choice, extent, is_asked) for choice, p in enumerate(predicates))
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


def _button(predicate: PredicateDict, choice: int) -> str:
    checked = " checked" if choice == 0 else ""
    return (
        f'<label class="q-predicate"><input type="radio" name="choice" value="{choice}"{checked}>'
        f"{escape(predicate['predicate'])}</label>"
    )


def _candidate(candidate: PredicateDict) -> str:
    title = f"No event here. {_score(candidate)}".strip()
    return f'<span class="q-candidate" title="{title}">{escape(candidate["predicate"])}</span>'


def _score(predicate: PredicateDict) -> str:
    return "" if predicate["score"] is None else f"Score {predicate['score']:.2f}"


def _panel(predicate: PredicateDict, choice: int, extent: Span, is_asked: bool) -> str:
    # A stored parse or a row of the dataset may lack these keys.
    notes = trait_notes(*(predicate.get(key) for key in ("is_negated", "modality", "is_event")))
    traits = "".join(f'<span class="q-trait">{escape(note)}</span> ' for note in notes)
    statement = predicate.get("statement")
    body = f'<div class="q-statement">{escape(statement)}</div>' if statement else ""
    body += "".join(_qa(qa, number, extent) for number, qa in enumerate(predicate["qas"]))
    body += _NO_ANSWERS if is_asked and not predicate["qas"] else ""
    return (
        f'<div class="q-panel q-for{choice}"><div class="q-head">'
        f"<b>{escape(predicate['predicate'])}</b> → <i>to {escape(predicate['verb_form'])}</i> "
        f'{traits}<span class="q-note">{_score(predicate)}</span></div>{body}</div>'
    )


def _qa(qa: QADict, number: int, extent: Span) -> str:
    question = qa.get("contextual_question") or qa["question"]
    answers = " ".join(_answer(answer, extent) for answer in qa["answers"])
    return (
        f'<div class="q-qa" style="--tone:{_tone(number)}"><div class="q-question">'
        f'{escape(question)} <span class="q-note">{escape(qa["role"])}</span></div> '
        f'<div class="q-answers">{answers}</div></div>'
    )


def _answer(answer: AnswerDict, extent: Span) -> str:
    statement = answer.get("statement")
    title = f' title="{escape(statement)}"' if statement else ""
    note = f' <span class="q-note">({EARLIER})</span>' if answer["start"] < extent.start else ""
    return f'<span class="q-answer"{title}>{escape(answer["text"])}</span>{note}'
