"""What a caller asks of the parser, checked before any model sees it. No torch."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np

from qanom_seq2seq.errors import InputError, InputTypeError
from qanom_seq2seq.scheme import Document, Pos, Predicate
from qanom_seq2seq.text.inflection import verb_lemma
from qanom_seq2seq.text.lexicon import is_known_verb, verb_for_noun
from qanom_seq2seq.text.lexicon.suffixes import plurals
from qanom_seq2seq.text.segment import segment
from qanom_seq2seq.text.tables import plain

MAX_CHARACTERS = 50_000_000
"""The longest single input. Its parse is held in memory whole."""
MAX_BEAMS = 16
MAX_CONTEXT = 10
"""More sentences than fit the generator's window."""
_NOUNS_EXAMPLE = 'a dictionary like {"coup": "overthrow"}'


def _typed(name: str, value: Any, kind: type, described: str) -> Any:
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        raise InputTypeError(f"{name} must be {described}, not {type(value).__name__}")
    return value


@dataclass(frozen=True)
class Options:
    """How to parse. A threshold of None means the one that the model was calibrated with."""

    threshold: float | None = None
    answer_threshold: float | None = None
    batch_size: int = 32
    return_all_candidates: bool = False
    generate_qas: bool = True
    verbs: bool = False
    copula: bool = False
    events_only: bool = False
    context: int = 0
    beams: int = 1
    nouns: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The user's own nouns, each with its verb."""
    statements: bool = False
    contextualize: bool = False
    """These two are for `facts.parsing`, which runs the parser and adds to its result."""

    def __post_init__(self) -> None:
        for option in fields(self):
            if isinstance(value := getattr(self, option.name), np.bool_ | np.number):
                object.__setattr__(self, option.name, value.item())
        for name in ("threshold", "answer_threshold"):
            value = getattr(self, name)
            if value is not None and not 0 <= _typed(name, value, Real, "a number") <= 1:
                raise InputError(f"{name} must be between 0 and 1, not {value}")
        if _typed("batch_size", self.batch_size, Integral, "an integer") < 1:
            raise InputError(f"batch_size must be at least 1, not {self.batch_size}")
        if not 0 <= _typed("context", self.context, Integral, "an integer") <= MAX_CONTEXT:
            raise InputError(f"context must be from 0 to {MAX_CONTEXT}, not {self.context}")
        if not 1 <= _typed("beams", self.beams, Integral, "an integer") <= MAX_BEAMS:
            raise InputError(f"beams must be from 1 to {MAX_BEAMS}, not {self.beams}")
        for name in (option.name for option in fields(self) if option.type is bool):
            _typed(name, getattr(self, name), bool, "True or False")
        for noun, verb in _typed("nouns", self.nouns, Mapping, _NOUNS_EXAMPLE).items():
            if len(_typed("a noun", noun, str, "a string").split()) != 1:
                raise InputError(f"a noun must be one word, not {noun!r}")
            if not _typed(f"the verb of {noun!r}", verb, str, "a string").strip():
                raise InputError(f"the noun {noun!r} has no verb")
            first = plain(verb.split()[0])
            stem = verb_lemma(first, is_past=False)
            if first == "to" or (stem != first and is_known_verb(stem)):
                raise InputError(f'the verb of {noun!r} must be bare, like "sell", not {verb!r}')

    def own_verb(self, noun: str) -> str | None:
        """The verb that the user gave for a noun, singular or plural, in any letter case."""
        return self._own_verbs.get(plain(noun)) if self.nouns else None

    @cached_property
    def _own_verbs(self) -> dict[str, str]:
        verbs = {plain(n.strip()): " ".join(plain(v).split()) for n, v in self.nouns.items()}
        return {form: verb for noun, verb in verbs.items() for form in plurals(noun)} | verbs

    def updated(self, **options: Any) -> "Options":
        known = [option.name for option in fields(self)]
        for name in options:
            if name not in known:
                raise InputTypeError(f"unknown option {name!r}; the options are {', '.join(known)}")
        return replace(self, **options)


DEFAULTS = Options()


@dataclass(frozen=True)
class Request:
    """One input. Unless `detect` is set, its sentences already carry the predicates to parse."""

    document: Document
    detect: bool = True


def prepare(item: object, options: Options = DEFAULTS) -> Request:
    """Check and segment a text, a tokenised sentence or a row of the dataset."""
    if isinstance(item, Request):
        return item
    if isinstance(item, str):
        _check_size(len(item))
        return Request(segment(item))
    if not isinstance(item, Mapping):
        is_nan = isinstance(item, Real) and item != item
        kind = "None" if item is None else "NaN" if is_nan else type(item).__name__
        raise InputTypeError(f'an input must be a string or {{"tokens": [...]}}, not {kind}')
    if "tokens" not in item:
        raise InputError(f'an input dictionary needs "tokens"; this one has {list(item)}')
    tokens = [_typed("a token", token, str, "a string") for token in _listed("tokens", item)]
    _check_size(sum(map(len, tokens)) + len(tokens))
    if item.get("predicates") is not None:
        given = _listed("predicates", item)
    elif "predicate_idx" in item:
        given = [item]
    else:
        return Request(Document.from_tokens(tokens))
    return prepare_given(tokens, [_given_predicate(entry, tokens) for entry in given], options)


def prepare_each(items: Iterable[Any], options: Options = DEFAULTS) -> Iterator[Request]:
    """An error gives the position of its input."""
    for position, item in enumerate(items):
        try:
            yield prepare(item, options)
        except (InputError, InputTypeError) as error:
            raise type(error)(f"at index {position}: {error}") from None


def prepare_given(
    tokens: Sequence[str], predicates: Sequence[Predicate], options: Options = DEFAULTS
) -> Request:
    """A request for exactly these predicates, each of which needs a verb or a word that has one."""
    for predicate in (predicate for predicate in predicates if not predicate.verb_form):
        word = tokens[predicate.index]
        if not word.strip():
            raise InputError(f"predicate_idx {predicate.index} points at an empty token")
        is_known = options.own_verb(word) or verb_for_noun(word) or is_known_verb(verb_lemma(word))
        if predicate.pos == "noun" and not is_known:
            raise InputError(f'no verb is known for the noun {word!r}; give its "verb_form"')
    return Request(Document.from_tokens(tokens, predicates), detect=False)


def _given_predicate(entry: Any, tokens: list[str]) -> Predicate:
    """Its verb is empty where the detector is to choose one."""
    _typed("a predicate", entry, Mapping, 'like {"predicate_idx": 3}')
    if "predicate_idx" not in entry:
        raise InputError(f'a predicate needs "predicate_idx"; this one has {list(entry)}')
    index = int(_typed("predicate_idx", entry["predicate_idx"], Integral, "an integer"))
    if not 0 <= index < len(tokens):
        raise InputError(f"predicate_idx {index} is out of range for {len(tokens)} tokens")
    pos: Pos = entry.get("pos") or "noun"
    if pos not in ("noun", "verb"):
        raise InputError(f'pos must be "noun" or "verb", not {pos!r}')
    verb = entry.get("verb_form")
    verb = "" if verb is None else _typed("verb_form", verb, str, "a string").strip()
    return Predicate(index, verb, pos)


def _listed(key: str, item: Mapping[str, Any]) -> list[Any]:
    value = item[key]
    if isinstance(value, str | bytes | Mapping | set) or not isinstance(value, Iterable):
        raise InputTypeError(f'"{key}" must be a list, not {type(value).__name__}')
    return list(value)


def _check_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(
            f"an input has {characters:,} characters and the limit is {MAX_CHARACTERS:,}; "
            "split it into several"
        )
