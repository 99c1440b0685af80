"""The second step of a parse: each predicate's questions and answers, in its own sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.model.config import GeneratorConfig
from qanom_seq2seq.model.generators import AnyGenerator
from qanom_seq2seq.model.seq2seq import Seq2Seq
from qanom_seq2seq.parser import answers
from qanom_seq2seq.parser.pointing import point
from qanom_seq2seq.parser.query import Argument, Query
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.parser.writing import write
from qanom_seq2seq.scheme import Predicate, Sentence


def ask(
    generator: AnyGenerator, queries: Sequence[Query], batch_size: int, beams: int = 1
) -> list[list[Argument]]:
    """Each query's answers, left to right, each with its question."""
    if isinstance(generator, Seq2Seq):
        return write(generator, queries, batch_size, beams)
    return point(generator, queries, batch_size)


def generate(
    generator: AnyGenerator, sentences: Sequence[Sentence], options: Options
) -> list[Sentence]:
    config = generator.config
    _check(config, options)
    threshold = config.threshold if options.answer_threshold is None else options.answer_threshold
    queries = [
        query._replace(score=partial(config.score, pos=query.predicate.pos), threshold=threshold)
        for query in verbal_queries(sentences)
    ]
    return with_arguments(sentences, ask(generator, queries, options.batch_size, options.beams))


def _check(config: GeneratorConfig, options: Options) -> None:
    if options.context and not config.reads_context:
        raise InputError("context needs the pointing generator; seq2seq reads only one sentence")
    if options.beams > 1 and config.kind != "seq2seq":
        raise InputError("beams needs a model with the seq2seq generator")


def verbal_queries(sentences: Iterable[Sentence]) -> list[Query]:
    return [Query(s.tokens, p) for s in sentences for p in s.predicates if p.is_verbal]


def with_arguments(
    sentences: Sequence[Sentence], found: Iterable[Sequence[Argument]]
) -> list[Sentence]:
    """Give the predicate of each of `verbal_queries` its questions."""
    remaining = iter(found)

    def answered(sentence: Sentence) -> Iterator[Predicate]:
        opening = answers.openings(sentence.tokens)
        for predicate in sentence.predicates:
            arguments = next(remaining) if predicate.is_verbal else []
            query = Query(sentence.tokens, predicate)
            arguments = answers.tidy(arguments, query, opening)
            yield replace(predicate, qas=answers.as_qas(arguments, query))

    return [replace(sentence, predicates=tuple(answered(sentence))) for sentence in sentences]
