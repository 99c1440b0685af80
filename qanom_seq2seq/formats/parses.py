"""The dictionaries of the public contract, read back into the scheme's types.

This is the inverse of `records`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import (
    checked_pos,
    checked_sentence,
    checked_span,
    field,
    tokens_field,
)
from qanom_seq2seq.formats.positions import covering, moved
from qanom_seq2seq.scheme import (
    INFLECTIONS,
    QA,
    Answer,
    Document,
    Predicate,
    Question,
    Sentence,
    Span,
    parse_question,
)
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.text.segment import segment

JsonObject = Mapping[str, Any]
_WORD_SLOTS = ("aux", "subj", "verb_prefix", "obj", "prep", "obj2")


def predicate_from_dict(record: JsonObject) -> Predicate:
    """A predicate of the pipeline's output, or a row of the dataset, by its token indices."""

    def tokens(answer: JsonObject) -> Span:
        return checked_span(field(answer, "token_start", int), field(answer, "token_end", int))

    return _predicate(record, field(record, "predicate_idx", int), tokens)


def document_from_record(record: JsonObject, loose_ranges: bool = False) -> Document:
    """A record that `qanom parse` wrote, as a document.

    A record with "tokens" is one sentence. Any other's text is segmented again and its predicates
    are placed by their characters, so it does not matter which tokeniser wrote it.
    """
    id = "" if record.get("id") is None else str(record["id"])
    predicates = field(record, "predicates", list)
    if record.get("tokens") is None:
        return _placed(field(record, "text", str), predicates, id)
    found = sorted(map(predicate_from_dict, predicates), key=lambda predicate: predicate.index)
    document = Document.from_tokens(tokens_field(record, "tokens"), found, id)
    checked_sentence(document.sentences[0], loose_ranges)
    return document


def _predicate(record: JsonObject, index: int, locate: Callable[[JsonObject], Span]) -> Predicate:
    verb = field(record, "verb_form", str, "")
    return Predicate(
        index,
        verb,
        checked_pos(field(record, "pos", str, "noun")),
        field(record, "is_verbal", bool, True),
        tuple(_qa(qa, verb, locate) for qa in field(record, "qas", list)),
        field(record, "score", float, None),
    )


def _qa(record: JsonObject, verb: str, locate: Callable[[JsonObject], Span]) -> QA:
    text, slots = field(record, "question", str), field(record, "slots", dict, None)
    answers = tuple(
        Answer(locate(answer), field(answer, "score", float, None))
        for answer in field(record, "answers", list)
    )
    return QA(_question(slots) if slots else parse_question(text, verb_forms(verb)), text, answers)


def _question(slots: JsonObject) -> Question:
    inflection = field(slots, "inflection", str)
    if inflection not in INFLECTIONS:
        raise InputError(f"'inflection' must be one of {', '.join(INFLECTIONS)}: {inflection!r}")
    return Question(
        field(slots, "wh", str),
        inflection=inflection,
        is_passive=field(slots, "is_passive", bool),
        is_negated=field(slots, "is_negated", bool, False),
        **{slot: field(slots, slot, str, "") for slot in _WORD_SLOTS},
    )


def _placed(text: str, records: Sequence[JsonObject], id: str) -> Document:
    whole = segment(text).sentences
    tokens = [token for sentence in whole for token in sentence.tokens]
    offsets = [span for sentence in whole for span in sentence.offsets]

    def locate(record: JsonObject, name: str = "text") -> Span:
        start, end = checked_span(field(record, "start", int), field(record, "end", int))
        span = covering(offsets, Span(start, end))
        written = field(record, name, str, text[start:end])
        if written != text[start:end] or end > len(text) or span.start >= span.end:
            raise InputError(f"{written!r} is not at characters {start}:{end} of the text")
        return span

    predicates = [_predicate(item, locate(item, "predicate").start, locate) for item in records]
    predicates.sort(key=lambda predicate: predicate.index)
    ends = _sentence_ends(whole, predicates)
    sentences = []
    for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
        first, last = (bisect_left(predicates, at, key=lambda p: p.index) for at in (start, end))
        own = tuple(moved(p, partial(_shifted, by=-start)) for p in predicates[first:last])
        name = f"{id}:{number}" if id and len(ends) > 1 else id
        sentences.append(Sentence(tuple(tokens[start:end]), own, name, tuple(offsets[start:end])))
    return Document(text, tuple(sentences))


def _sentence_ends(sentences: Sequence[Sentence], predicates: Sequence[Predicate]) -> list[int]:
    """Where the sentences end, but for an end that would part a predicate from its answer."""
    ends = list(accumulate(len(sentence.tokens) for sentence in sentences))
    for predicate in predicates:
        for _, answer in predicate.arguments():
            first = min(predicate.index, answer.span.start)
            last = max(predicate.index, answer.span.end - 1)
            del ends[bisect_right(ends, first) : bisect_right(ends, last)]
    return ends


def _shifted(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)
