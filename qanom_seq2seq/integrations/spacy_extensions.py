"""`doc._.qanom` and `token._.qanom`: a parse kept in a `Doc`, and read as tokens and spans.

Each predicate is plain data in `doc.user_data`, so that it survives `DocBin` and multiprocessing.
Its key is that of a token's extension, which `Span.as_doc` and `Doc.from_docs` move with the text.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from qanom_seq2seq.scheme import Modality
from qanom_seq2seq.scheme.output import PredicateDict, QADict, SlotsDict

KEY = "qanom"
_PREFIX = ("._.", KEY)


class SpacyQA(NamedTuple):
    question: str
    role: str
    slots: SlotsDict
    answers: list[Span]
    scores: list[float | None]
    statements: list[str | None]
    """These two have an item for each answer."""
    contextual_question: str | None


class SpacyPredicate(NamedTuple):
    token: Token
    verb_form: str
    pos: str
    is_verbal: bool
    score: float | None
    qas: list[SpacyQA]
    is_negated: bool | None
    modality: Modality | None
    is_event: bool | None
    statement: str | None


def store(doc: Doc, predicates: Iterable[PredicateDict]) -> None:
    """Put a parse in place of any earlier one."""
    _upgrade(doc)
    for key in _keys(doc):
        del _data(doc)[key]
    _add(doc, predicates)
    doc.spans[KEY] = [
        Span(doc, answer.start, answer.end, label=qa.role)
        for predicate in _doc_predicates(doc)
        for qa in predicate.qas
        for answer in qa.answers
    ]


def _data(doc: Doc) -> dict[Any, Any]:
    """spaCy's annotations allow only strings as keys, though its own are tuples too."""
    return doc.user_data


def _add(doc: Doc, predicates: Iterable[PredicateDict]) -> None:
    _data(doc).update({(*_PREFIX, found["start"], None): found for found in predicates})


def _upgrade(doc: Doc) -> None:
    """A `Doc` saved by version 0.2 has the whole parse under one key."""
    _add(doc, doc.user_data.pop(KEY, ()))


def _keys(doc: Doc) -> list[tuple[Any, ...]]:
    return [key for key in _data(doc) if isinstance(key, tuple) and key[:2] == _PREFIX]


def _doc_predicates(doc: Doc) -> list[SpacyPredicate]:
    _upgrade(doc)
    return _starting_at(doc, sorted(key[2] for key in _keys(doc)))


def _token_predicate(token: Token) -> SpacyPredicate | None:
    _upgrade(token.doc)
    found = _starting_at(token.doc, range(token.idx, token.idx + len(token)))
    return found[0] if found else None


def _starting_at(doc: Doc, starts: Iterable[int]) -> list[SpacyPredicate]:
    return [
        _predicate(word[0], found, start - found["start"])
        for start in starts
        if (found := _data(doc).get((*_PREFIX, start, None)))
        and (word := _span(doc, start, found["predicate"])) is not None
    ]


def _predicate(token: Token, found: PredicateDict, shift: int) -> SpacyPredicate:
    qas = (_qa(token.doc, qa, shift) for qa in found["qas"])
    return SpacyPredicate(
        token,
        found["verb_form"],
        found["pos"],
        found["is_verbal"],
        found["score"],
        [qa for qa in qas if qa.answers],
        found.get("is_negated"),
        found.get("modality"),
        found.get("is_event"),
        found.get("statement"),
    )


def _qa(doc: Doc, qa: QADict, shift: int) -> SpacyQA:
    kept = [
        (span, answer)
        for answer in qa["answers"]
        if (span := _span(doc, answer["start"] + shift, answer["text"])) is not None
    ]
    return SpacyQA(
        qa["question"],
        qa["role"],
        qa["slots"],
        [span for span, _ in kept],
        [answer["score"] for _, answer in kept],
        [answer.get("statement") for _, answer in kept],
        qa.get("contextual_question"),
    )


def _span(doc: Doc, start: int, text: str) -> Span | None:
    """The tokens over some text, unless the `Doc` is a part of another that leaves it out.

    Characters, unlike token indices, still hold after a later component merges tokens.
    """
    span = doc.char_span(start, start + len(text), alignment_mode="expand")
    is_there = span is not None and span.text.startswith(text, start - span.start_char)
    return span if is_there else None


Doc.set_extension(KEY, getter=_doc_predicates, force=True)
Token.set_extension(KEY, getter=_token_predicate, force=True)
