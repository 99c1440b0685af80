"""A page of a system's errors, with the gold questions and answers beside its own.

The page is one file with no scripts. Everything that comes from the data is escaped.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from qanom_seq2seq.scheme import Predicate, Sentence, Span
from qanom_seq2seq.scoring.protocols import Judgement, Link, ScoredAnswer
from qanom_seq2seq.scoring.scorer import Scores
from qanom_seq2seq.scoring.stream import BRACKETS
from qanom_seq2seq.scoring.summary import Grid, Summary

_ERRORS = {
    "missed": "Missed answer",
    "spurious": "Spurious answer",
    "role": "Wrong role",
    "undetected": "Missed predicate",
    "overdetected": "Spurious predicate",
}
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
<h1>{title}</h1>
<div class="grids">{grids}</div>
<ul class="notes">{notes}</ul>
<nav aria-label="Show predicates with">{filters}</nav>
<main>{cards}</main>
</html>
"""


def error_report(result: Scores | Summary, title: str = "Errors") -> str:
    """The scores, then every candidate on which the system made an error, as an HTML page."""
    summary = result if isinstance(result, Summary) else Summary(result)
    wrong = [
        (sentence.gold, judgement, errors)
        for sentence in summary.scores.sentences
        for judgement in sentence.judgements
        if (errors := _errors(judgement))
    ]
    counts = Counter(error for _, _, errors in wrong for error in errors)
    filters = [_filter("all", "Any error", len(wrong))]
    filters += [_filter(error, name, counts[error]) for error, name in _ERRORS.items()]
    return _PAGE.format(
        title=escape(title),
        style=files(__package__).joinpath("report.css").read_text(encoding="utf-8"),
        grids="".join(map(_grid, summary.grids())),
        notes="".join(f"<li>{escape(note)}</li>" for note in summary.notes),
        filters="".join(filters),
        cards="\n".join(_card(*each) for each in wrong) or "<p>No errors.</p>",
    )


def _verdict(link: Link) -> str:
    if link.system and link.gold:
        return "right" if link.is_right else "role"
    return "missed" if link.gold else "spurious"


def _errors(judgement: Judgement) -> list[str]:
    found = set(map(_verdict, judgement.links))
    if judgement.tally.detection.fn:
        found.add("undetected")
    if judgement.tally.detection.fp:
        found.add("overdetected")
    return [error for error in _ERRORS if error in found]


def _filter(error: str, name: str, count: int) -> str:
    checked = " checked" if error == "all" else ""
    return (
        f'<label><input type="radio" name="show" value="{error}"{checked}> '
        f"{name} <small>{count:,} predicate{'s' * (count != 1)}</small></label>"
    )


def _grid(grid: Grid) -> str:
    head, *rows = ([escape(cell) for cell in row] for row in grid.rows)
    body = "".join(f"<tr><th>{name}<td>{'<td>'.join(cells)}" for name, *cells in rows)
    return (
        f"<section><h2>{escape(grid.title)}</h2><div><table>"
        f"<thead><tr><th>{'<th>'.join(head)}<tbody>{body}</table></div>"
        f"<p>{escape(grid.footer)}</p></section>"
    )


def _card(sentence: Sentence, judgement: Judgement, errors: Sequence[str]) -> str:
    predicate = judgement.gold or judgement.system
    assert predicate
    words = list(map(_word, sentence.tokens))
    words[predicate.index] = f"<mark>{words[predicate.index]}</mark>"
    detection = [error for error in errors if error.endswith("detected")]
    rows = [
        _row(error, _decision(judgement.gold), _decision(judgement.system)) for error in detection
    ]
    rows += _link_rows(sentence.tokens, judgement.links)
    return (
        f'<article class="{" ".join(errors)}"><p>{" ".join(words)}</p>'
        f"<small>{escape(predicate.verb_form)} · {escape(sentence.id)}</small>"
        f"<table><thead><tr><th><th>Gold<th>System<tbody>{''.join(rows)}</table></article>"
    )


def _word(token: str) -> str:
    return escape(BRACKETS.get(token.lower(), token))


def _decision(predicate: Predicate | None) -> str:
    if predicate is None:
        return "not listed"
    return "a predicate" if predicate.is_verbal else "not a predicate"


def _row(verdict: str, gold: str, system: str) -> str:
    return f'<tr class="{verdict}"><th>{_ERRORS.get(verdict, "Right")}<td>{gold}<td>{system}'


def _link_rows(tokens: Sequence[str], links: Sequence[Link]) -> Iterator[str]:
    for link in sorted(links, key=lambda link: min(side.span for side in link if side)):
        system, gold = link
        yield _row(_verdict(link), _argument(tokens, gold, system), _argument(tokens, system, gold))


def _argument(
    tokens: Sequence[str], argument: ScoredAnswer | None, partner: ScoredAnswer | None
) -> str:
    """A question and its answer, with the words that the partner's answer lacks underlined."""
    if argument is None:
        return ""
    start, end = argument.span
    words = (
        f"<u>{_word(tokens[at])}</u>"
        if partner and not partner.span.overlap(Span(at, at + 1))
        else _word(tokens[at])
        for at in range(max(start, 0), min(end, len(tokens)))
    )
    beyond = " <small>(runs outside the sentence)</small>" if start < 0 or end > len(tokens) else ""
    return (
        f"{escape(argument.qa.text)} <small>{escape(argument.role)}</small>"
        f"<br><b>{' '.join(words)}</b>{beyond}"
    )
