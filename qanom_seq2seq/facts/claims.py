"""What a caller asks to have checked, and the claims that a parsed text makes. No torch."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from qanom_seq2seq.errors import InputError, InputTypeError
from qanom_seq2seq.facts.frame import Frame
from qanom_seq2seq.facts.statements import minimal_statement, named_statement
from qanom_seq2seq.parser.request import MAX_CHARACTERS, Options
from qanom_seq2seq.scheme import Document, Span
from qanom_seq2seq.text.tokens import token_spans

USUAL_CONTEXT = 2


@dataclass(frozen=True)
class CheckOptions:
    threshold: float | None = None
    """The least score that counts as supported. None means the tuned one."""
    context: int | None = None
    """None means `USUAL_CONTEXT`, or none where the generator reads only one sentence."""

    def __post_init__(self) -> None:
        context = USUAL_CONTEXT if self.context is None else self.context
        Options(threshold=self.threshold, context=context)  # Theirs take the same values.

    def updated(self, **options: Any) -> "CheckOptions":
        if unknown := options.keys() - vars(self).keys():
            known = ", ".join(vars(self))
            raise InputTypeError(f"unknown option {min(unknown)!r}; the options are {known}")
        return CheckOptions(**vars(self) | options)


class Pair(NamedTuple):
    text: str
    source: str


def as_pair(item: Any) -> Pair:
    if not isinstance(item, Mapping):
        kind = type(item).__name__
        raise InputTypeError(f'an input must be {{"text": ..., "source": ...}}, not {kind}')
    for name in Pair._fields:
        if name not in item:
            raise InputError(f'an input needs "{name}"; this one has {list(item)}')
        if not isinstance(value := item[name], str):
            raise InputTypeError(f"the {name} must be a string, not {type(value).__name__}")
        if len(value) > MAX_CHARACTERS:
            raise InputError(f"the {name} has more than {MAX_CHARACTERS:,} characters; split it")
        if not (any(map(str.isalnum, value)) or token_spans(value)):
            raise InputError(f"the {name} is empty")
    return Pair(item["text"], item["source"])


def as_pairs(items: Iterable[Any]) -> Iterator[Pair]:
    """An error gives the position of its input."""
    for position, item in enumerate(items):
        try:
            yield as_pair(item)
        except (InputError, InputTypeError) as error:
            raise type(error)(f"at index {position}: {error}") from None


class Claim(NamedTuple):
    """One answer of one predicate. The spans are characters of the text."""

    sentence_idx: int
    predicate: Span
    answer: Span
    question: str
    statement: str
    """It names the other participants."""
    minimal: str
    """It names none."""
    words: str
    """The answer, or the name that it stands for."""


def claims_in(document: Document) -> Iterator[Claim]:
    """An answer from an earlier sentence lends its name to the statements, and is no claim."""
    for number, sentence in enumerate(document.sentences):
        for predicate in sentence.predicates:
            frame = Frame.of(document, number, predicate)
            questions = {qa.question: qa.text for qa in predicate.qas}
            for mention in (mention for mention in frame.mentions if mention.is_local):
                yield Claim(
                    number,
                    sentence.offsets[predicate.index],
                    document.characters(number, mention.answer),
                    questions[mention.question],
                    named_statement(frame, mention),
                    minimal_statement(frame, mention),
                    frame.filling(mention.slot, [mention])[0].written,
                )
