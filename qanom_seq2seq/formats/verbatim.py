"""What a sentence remembers of its file, so that it can be written back exactly."""

from collections.abc import Callable
from typing import Any

from qanom_seq2seq.scheme import Sentence


def unchanged_source(sentence: Sentence, format: str, parse: Callable[[Any], Sentence]) -> Any:
    """What a reader kept in `sentence.extra[format]`, or None if the sentence has changed since."""
    source = sentence.extra.get(format)
    return source if source and _content(parse(source)) == _content(sentence) else None


def _content(sentence: Sentence) -> object:
    labels = [(p, p.extra, p.annotator, p.is_partial) for p in sentence.predicates]
    return sentence.id, sentence.tokens, labels
