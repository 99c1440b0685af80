"""Checked access to the fields of a JSON object, and to token positions."""

import reprlib
import unicodedata
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import MODALITIES, Modality, Pos, Sentence, Span

Json = dict[str, Any]
"""A JSON object whose shape is not ours to define."""

_REQUIRED: Any = object()
_KINDS: dict[type, tuple[Any, str]] = {
    str: (str, "a string"),
    int: ((int, Integral), "a whole number"),
    float: ((float, Real), "a number"),
    bool: (bool, "true or false"),
    list: ((list, tuple), "a list"),
    dict: ((dict, Mapping), "an object"),
}


def field(record: Any, name: str, kind: type, default: Any = _REQUIRED) -> Any:
    """A field of the given type. It is optional, and may be null, if there is a default."""
    if not isinstance(record, _KINDS[dict][0]):
        raise InputError(f"expected an object with {name!r}, not {reprlib.repr(record)}")
    value = record.get(name)
    if value is None:
        if default is _REQUIRED:
            raise InputError(f"the field {name!r} is missing")
        return default
    types, description = _KINDS[kind]
    if not isinstance(value, types) or (isinstance(value, bool) and kind is not bool):
        raise InputError(f"{name!r} must be {description}, not {reprlib.repr(value)}")
    return value


def tokens_field(record: Any, name: str) -> tuple[str, ...]:
    tokens = tuple(field(record, name, list))
    if not all(isinstance(token, str) for token in tokens):
        raise InputError(f"{name!r} must be a list of strings")
    return tokens


def one_spelling(name: str) -> str:
    """A person's name, so that "Ada " and "ada" are not two annotators."""
    return " ".join(unicodedata.normalize("NFC", name).lower().split())


def checked_pos(value: str) -> Pos:
    if value not in ("noun", "verb"):
        raise InputError(f"'pos' must be noun or verb, not {value!r}")
    return "noun" if value == "noun" else "verb"


def checked_modality(value: str | None) -> Modality | None:
    if value is not None and value not in MODALITIES:
        raise InputError(f"'modality' must be one of {', '.join(MODALITIES)}, not {value!r}")
    return value


def checked_span(start: int, end: int) -> Span:
    if not 0 <= start < end:
        raise InputError(f"the range {start}:{end} holds nothing (its end is exclusive)")
    return Span(start, end)


def checked_length(value: float | None) -> int | None:
    """The characters of an answer that ends within a token."""
    if value is not None and not (value >= 1 and value % 1 == 0):
        raise InputError(f"an answer's length must be a whole number above 0, not {value}")
    return None if value is None else int(value)


def check_local(sentence: Sentence, format: str) -> None:
    """Refuse answers from earlier sentences, for a format in which a sentence stands alone."""
    if any(a.sentences_back for p in sentence.predicates for _, a in p.arguments()):
        raise InputError(
            f"sentence {sentence.id!r} has answers in earlier ones, which {format} cannot hold"
        )


def checked_sentence(sentence: Sentence, loose_ranges: bool = False) -> Sentence:
    """A sentence whose predicates, and its answers unless `loose_ranges`, lie within its tokens."""
    length = len(sentence.tokens)
    for predicate in sentence.predicates:
        if not 0 <= predicate.index < length:
            raise InputError(
                f"predicate {predicate.index} is outside its sentence of {length} tokens"
            )
        for _, answer in () if loose_ranges else predicate.arguments():
            if answer.span.end > length and not answer.sentences_back:
                raise InputError(
                    f"the answer {answer.span.start}:{answer.span.end} runs past the end "
                    f"of its sentence of {length} tokens"
                )
    return sentence
