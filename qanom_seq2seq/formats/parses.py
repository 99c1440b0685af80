"""The dictionaries of the public contract, read back into the scheme's types.

This is the inverse of `scheme.output`.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import (
    checked_modality,
    checked_pos,
    checked_sentence,
    checked_span,
    field,
    tokens_field,
)
from qanom_seq2seq.formats.positions import covering
from qanom_seq2seq.scheme import (
    INFLECTIONS,
    QA,
    Answer,
    Document,
    Predicate,
    Question,
    Sentence,
    Span,
)
from qanom_seq2seq.text.own_forms import read_question
from qanom_seq2seq.text.segment import segment

JsonObject = Mapping[str, Any]
Locate = Callable[[JsonObject], Answer]
"""Gives the place of an answer."""
_WORD_SLOTS = ("aux", "subj", "verb_prefix", "obj", "prep", "obj2")


def predicate_from_dict(record: JsonObject) -> Predicate:
    """A predicate of the pipeline's output, or a row of the dataset, by its token indices."""

    def locate(answer: JsonObject) -> Answer:
        return Answer(_tokens(answer), sentences_back=_sentences_back(record, answer))

    return _predicate(record, field(record, "predicate_idx", int), locate)


def document_from_record(record: JsonObject, loose_ranges: bool = False) -> Document:
    """A record that `qanom parse` wrote, as a document.

    A record with "tokens" is one sentence. Any other's text is segmented again and its predicates
    are placed by their characters, so it does not matter which tokeniser wrote it.
    """
    id = "" if record.get("id") is None else str(record["id"])
    predicates = field(record, "predicates", list)
    if record.get("tokens") is None:
        return _placed(field(record, "text", str), predicates, id)
    document = Document.from_tokens(tokens_field(record, "tokens"), id=id)
    [sentence] = document.sentences

    def locate(answer: JsonObject) -> Answer:
        span, end = _tokens(answer), field(answer, "end", int, None)
        if end is None or span.end > len(sentence.tokens):
            return Answer(span)
        return _ending_at(end, span, sentence.offsets)

    found = (_predicate(item, field(item, "predicate_idx", int), locate) for item in predicates)
    sentence = replace(sentence, predicates=tuple(sorted(found, key=lambda p: p.index)))
    return replace(document, sentences=(checked_sentence(sentence, loose_ranges),))


def _tokens(answer: JsonObject) -> Span:
    return checked_span(field(answer, "token_start", int), field(answer, "token_end", int))


def _sentences_back(predicate: JsonObject, answer: JsonObject) -> int:
    own = field(predicate, "sentence_idx", int, 0)
    back = own - field(answer, "sentence_idx", int, own)
    if back < 0:
        raise InputError("an answer's 'sentence_idx' lies after that of its predicate")
    return back


def _ending_at(end: int, span: Span, offsets: Sequence[Span]) -> Answer:
    """The answer over some tokens, which may stop at a character within the last of them."""
    last = offsets[span.end - 1]
    is_cut = last.start < end < last.end
    return Answer(span, length=end - offsets[span.start].start if is_cut else None)


def _predicate(record: JsonObject, index: int, locate: Locate) -> Predicate:
    verb = field(record, "verb_form", str, "")
    return Predicate(
        index,
        verb,
        checked_pos(field(record, "pos", str, "noun")),
        field(record, "is_verbal", bool, True),
        tuple(_qa(qa, verb, locate) for qa in field(record, "qas", list)),
        field(record, "score", float, None),
        is_negated=field(record, "is_negated", bool, None),
        modality=checked_modality(field(record, "modality", str, None)),
        is_event=field(record, "is_event", bool, None),
        statement=field(record, "statement", str, None),
    )


def _qa(record: JsonObject, verb: str, locate: Locate) -> QA:
    text, slots = field(record, "question", str), field(record, "slots", dict, None)
    answers = tuple(
        replace(
            locate(answer),
            score=field(answer, "score", float, None),
            statement=field(answer, "statement", str, None),
        )
        for answer in field(record, "answers", list)
    )
    return QA(
        _question(slots) if slots else read_question(text, verb),
        text,
        answers,
        contextual_question=field(record, "contextual_question", str, None),
    )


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
    if not _has_tokens_for(records, whole):
        whole = segment(text, as_typed=True).sentences
    tokens = [token for sentence in whole for token in sentence.tokens]
    offsets = [span for sentence in whole for span in sentence.offsets]

    def covered(record: JsonObject, name: str) -> Span:
        start, end = checked_span(field(record, "start", int), field(record, "end", int))
        span = covering(offsets, Span(start, end))
        written = field(record, name, str, text[start:end])
        if written != text[start:end] or end > len(text) or span.start >= span.end:
            raise InputError(f"{written!r} is not at characters {start}:{end} of the text")
        return span

    def locate(predicate: JsonObject, record: JsonObject) -> Answer:
        answer = _ending_at(field(record, "end", int), covered(record, "text"), offsets)
        return replace(answer, sentences_back=_sentences_back(predicate, record))

    predicates = [
        _predicate(item, covered(item, "predicate").start, partial(locate, item))
        for item in records
    ]
    ends = _sentence_ends(whole, predicates)
    starts = [0, *ends]
    by_sentence = defaultdict(list)
    for predicate in sorted(predicates, key=lambda predicate: predicate.index):
        number = bisect_right(ends, predicate.index)
        by_sentence[number].append(_within_sentences(predicate, number, starts))
    sentences = (
        Sentence(
            tuple(tokens[start:end]),
            tuple(by_sentence[number]),
            f"{id}:{number}" if id and len(ends) > 1 else id,
            tuple(offsets[start:end]),
        )
        for number, (start, end) in enumerate(pairwise(starts))
    )
    return Document(text, tuple(sentences))


def _has_tokens_for(records: Sequence[JsonObject], sentences: Sequence[Sentence]) -> bool:
    """False if another tokeniser saw a word in a list's number, or two in a broken word."""
    offsets = [span for sentence in sentences for span in sentence.offsets]

    def covered(record: JsonObject) -> Span:
        return covering(offsets, Span(field(record, "start", int), field(record, "end", int)))

    words = list(map(covered, records))
    qas = (qa for record in records for qa in field(record, "qas", list))
    answers = [covered(answer) for qa in qas for answer in field(qa, "answers", list)]
    return len(set(words)) == len(words) and all(start < end for start, end in words + answers)


def _sentence_ends(sentences: Sequence[Sentence], predicates: Sequence[Predicate]) -> list[int]:
    """Where the sentences end, but for an end within an answer, or parting one that is local."""
    ends = list(accumulate(len(sentence.tokens) for sentence in sentences))
    for predicate in predicates:
        for _, answer in predicate.arguments():
            first, last = answer.span.start, answer.span.end - 1
            if not answer.sentences_back or first > predicate.index:
                first, last = min(first, predicate.index), max(last, predicate.index)
            del ends[bisect_right(ends, first) : bisect_right(ends, last)]
    return ends


def _within_sentences(predicate: Predicate, number: int, starts: Sequence[int]) -> Predicate:
    """Count the tokens from each sentence's start, rather than from that of the text."""

    def within(answer: Answer) -> Answer:
        own = bisect_right(starts, answer.span.start) - 1
        span = Span(answer.span.start - starts[own], answer.span.end - starts[own])
        return replace(answer, span=span, sentences_back=number - own)

    qas = tuple(replace(qa, answers=tuple(map(within, qa.answers))) for qa in predicate.qas)
    return replace(predicate, index=predicate.index - starts[number], qas=qas)
