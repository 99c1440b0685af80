"""The parser, followed by the statements and contextual questions that the options ask for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from qanom_seq2seq.facts.contextual import contextual_question
from qanom_seq2seq.facts.frame import Frame
from qanom_seq2seq.facts.statements import full_statement, minimal_statement
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import Document, Predicate

if TYPE_CHECKING:
    from qanom_seq2seq.parser.parser import Input, Parser


def parse_with_statements(
    parser: "Parser", inputs: Iterable["Input"], options: Options
) -> Iterator[Document]:
    """What the pipeline, `qanom parse`, Ray and spaCy all run."""
    return (with_statements(document, options) for document in parser.parse(inputs, options))


def with_statements(document: Document, options: Options) -> Document:
    if not (options.statements or options.contextualize):
        return document
    sentences = []
    for number, sentence in enumerate(document.sentences):
        predicates = (
            _worded(Frame.of(document, number, predicate), options)
            if predicate.is_verbal and (predicate.qas or predicate.is_event is not False)
            else replace(predicate, statement="" if options.statements else None)
            for predicate in sentence.predicates
        )
        sentences.append(replace(sentence, predicates=tuple(predicates)))
    return replace(document, sentences=tuple(sentences))


def _worded(frame: Frame, options: Options) -> Predicate:
    predicate, qas = frame.predicate, frame.predicate.qas
    if options.contextualize:
        qas = tuple(
            replace(qa, contextual_question=contextual_question(frame, qa.question)) for qa in qas
        )
    if not options.statements:
        return replace(predicate, qas=qas)
    said = {(m.question, m.answer): minimal_statement(frame, m) for m in frame.mentions}
    qas = tuple(
        replace(
            qa,
            answers=tuple(replace(a, statement=said.get((qa.question, a), "")) for a in qa.answers),
        )
        for qa in qas
    )
    return replace(predicate, qas=qas, statement=full_statement(frame))
