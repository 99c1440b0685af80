import re
from dataclasses import replace

import pytest

from qanom_seq2seq.corpora.plain import parse_group
from qanom_seq2seq.scheme import Document, Span

CLINGS = re.compile(r"[,.;:?!%)]|n't|'(s|re|ve|ll|d|m)?$")


def as_document(passage):
    text, sentences = "", []
    for sentence in passage:
        offsets = []
        for token in sentence.tokens:
            text += " " if text and not CLINGS.match(token) else ""
            offsets.append(Span(len(text), len(text) + len(token)))
            text += token
        sentences.append(replace(sentence, offsets=tuple(offsets)))
    return Document(text, tuple(sentences))


@pytest.fixture(scope="session")
def spelled():
    """Gives a passage of the plain corpus a text."""
    return as_document


@pytest.fixture(scope="session")
def labelled():
    """A right parse, from a text and one predicate's line in the plain corpus's format."""

    def document(text, line):
        [passage] = parse_group(f"{text.replace(' + ', chr(10) + '+ ')}\n  {line}", "test")
        return as_document(passage)

    return document
