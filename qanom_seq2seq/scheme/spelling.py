"""Questions as people type them: parsing and autocomplete for one particular verb."""

import re
from collections.abc import Iterator

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme.grammar import END, START, State, arcs
from qanom_seq2seq.scheme.question import BE_FOR_DO, COPULA, Question, VerbForms


def parse_question(text: str, forms: VerbForms) -> Question:
    """The slots of a written question. Letter case, spacing and the question mark are free."""
    typed = _normalise(text).removesuffix(END).rstrip() + f" {END}"
    for spelling in (typed, _with_do(typed)) if forms["stem"] == COPULA else (typed,):
        for state, rest in _readings(START, spelling + " ", forms):
            if state.phase == "done" and not rest:
                return state.question
    raise InputError(f"{text!r} is not a QA-SRL question about the verb {forms['stem']!r}")


def complete_question(prefix: str, forms: VerbForms) -> list[str]:
    """Every way to finish the last word of a prefix, or to add one if it ends in a space.

    Each completion holds the prefix too, and ends in "?" when it is a whole question. A prefix that
    no question starts with has none.
    """
    typed = _normalise(prefix)
    if typed and prefix[-1].isspace():
        typed += " "
    completions: dict[str, None] = {}
    for state, rest in _readings(START, typed, forms):
        for word, _ in _spelled_arcs(state, forms):
            if word.startswith(rest):
                text = (typed[: len(typed) - len(rest)] + word).replace(f" {END}", END)
                completions[text[0].upper() + text[1:]] = None
    return list(completions)


def _with_do(typed: str) -> str:
    """A question about the copula as its slots have it: "where does someone be ?"."""
    for do, be in BE_FOR_DO.items():
        typed = re.sub(rf" {be}( some(?:one|thing))? ", rf" {do}\1 be ", typed, count=1)
    return typed


def _normalise(text: str) -> str:
    text = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace(END, f" {END}")
    return " ".join(text.split())


def _spelled_arcs(state: State, forms: VerbForms) -> Iterator[tuple[str, State]]:
    spellings: dict[str, str] = {name: form.lower() for name, form in forms.items()}
    return ((spellings.get(word, word), following) for word, following in arcs(state).items())


def _readings(state: State, text: str, forms: VerbForms) -> Iterator[tuple[State, str]]:
    """Each state on the way through a text, with the text left over.

    There can be several ways, since a verb may be spelled like a helping verb ("has", "did").
    """
    yield state, text
    for word, following in _spelled_arcs(state, forms):
        if text.startswith(word + " "):
            yield from _readings(following, text[len(word) + 1 :], forms)
