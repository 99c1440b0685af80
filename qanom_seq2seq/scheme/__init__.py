"""The annotation scheme: its types, the question grammar and roles. Standard library only."""

from qanom_seq2seq.scheme.grammar import is_grammatical
from qanom_seq2seq.scheme.question import (
    INFLECTIONS,
    MODALITIES,
    Inflection,
    Modality,
    Question,
    VerbForms,
)
from qanom_seq2seq.scheme.sentence import QA, Answer, Document, Pos, Predicate, Sentence, Span
from qanom_seq2seq.scheme.spelling import complete_question, parse_question

__all__ = [
    "INFLECTIONS",
    "MODALITIES",
    "QA",
    "Answer",
    "Document",
    "Inflection",
    "Modality",
    "Pos",
    "Predicate",
    "Question",
    "Sentence",
    "Span",
    "VerbForms",
    "complete_question",
    "is_grammatical",
    "parse_question",
]
