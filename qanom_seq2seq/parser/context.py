"""The third step of a parse: answers from earlier sentences, for what its own leaves unsaid."""

from collections.abc import Sequence
from dataclasses import replace

from qanom_seq2seq.model.generators import AnyGenerator
from qanom_seq2seq.parser import answers
from qanom_seq2seq.parser.arguments import ask
from qanom_seq2seq.parser.query import Argument, Context, Query
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import QA, Answer, Predicate, Question, Sentence
from qanom_seq2seq.text.pronouns import PRONOUNS, THIRD_PERSON
from qanom_seq2seq.text.valency import mended


def with_context(
    generator: AnyGenerator,
    sentences: Sequence[Sentence],
    contexts: Sequence[Context],
    options: Options,
) -> list[Sentence]:
    """The generator reads each open predicate again, so its local answers stay as they are."""
    config, threshold = generator.config, options.answer_threshold
    threshold = config.context_threshold if threshold is None else threshold
    queries = {
        (number, place): Query(sentence.tokens, predicate, config.context_score, threshold, context)
        for number, (sentence, context) in enumerate(zip(sentences, contexts, strict=True))
        for place, predicate in enumerate(sentence.predicates)
        if context and is_open(predicate, sentence.tokens)
    }
    found = ask(generator, list(queries.values()), options.batch_size)
    done = dict(zip(queries, map(completed, queries.values(), found), strict=True))
    return [
        replace(s, predicates=tuple(done.get((number, i), p) for i, p in enumerate(s.predicates)))
        for number, s in enumerate(sentences)
    ]


def is_open(predicate: Predicate, tokens: Sequence[str]) -> bool:
    """Whether it lacks its subject or object, or has an unexplained pronoun."""
    roles = {qa.question.coarse_role for qa in predicate.qas}
    is_whole = {"R0", "R1"} <= roles and not any(_is_unnamed(r, predicate, tokens) for r in roles)
    return predicate.is_verbal and not is_whole


def completed(query: Query, found: Sequence[Argument]) -> Predicate:
    """The predicate with the surest earlier answer for each role that is open."""
    predicate, texts = query.predicate, (*query.context, query.tokens)
    said = {_words(answer, texts) for _, answer in predicate.arguments()} | PRONOUNS
    qas, filled = list(predicate.qas), set()
    for argument in sorted(found, key=lambda argument: -(argument[1].score or 0)):
        opening = answers.openings(texts[-1 - argument[1].sentences_back])
        for question, answer in answers.with_closing_marks([argument], opening):
            question = mended(question, predicate.verb_form)
            role, words = question.coarse_role, _words(answer, texts)
            if role in filled or words in said or not _is_unnamed(role, predicate, query.tokens):
                continue
            filled.add(role)
            said.add(words)
            _add(qas, question, answer, query)
    return replace(predicate, qas=tuple(qas))


def _add(qas: list[QA], question: Question, answer: Answer, query: Query) -> None:
    """A name joins its pronoun's question."""
    for number, qa in enumerate(qas):
        if qa.question.coarse_role == question.coarse_role:
            qas[number] = replace(qa, answers=(*qa.answers, answer))
            return
    qas += answers.as_qas([(question, answer)], query)


def _is_unnamed(role: str, predicate: Predicate, tokens: Sequence[str]) -> bool:
    """Whether nothing but pronouns of the third person answers for a role."""
    own = (answer for question, answer in predicate.arguments() if question.coarse_role == role)
    return all(_words(answer, [tokens]) in THIRD_PERSON for answer in own)


def _words(answer: Answer, texts: Sequence[Sequence[str]]) -> str:
    return " ".join(texts[-1 - answer.sentences_back][slice(*answer.span)]).lower()
