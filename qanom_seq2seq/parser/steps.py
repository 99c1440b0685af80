"""The two steps of a parse, from sentences to sentences. Training scores dev with them too."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from qanom_seq2seq.model.detector import Detector, WordScores
from qanom_seq2seq.model.generator import Argument, Generator, Query
from qanom_seq2seq.parser import answers
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.text.inflection import verb_lemma
from qanom_seq2seq.text.lexicon import verb_for_noun
from qanom_seq2seq.text.valency import mended

_LIKELY = 0.5


def detect(detector: Detector, sentences: Sequence[Sentence], options: Options) -> list[Sentence]:
    threshold = detector.config.threshold if options.threshold is None else options.threshold
    # A sentence without a word of the lexicon has no nominal predicate, so the model skips it.
    read = [
        s.tokens if options.verbs or any(map(verb_for_noun, s.tokens)) else () for s in sentences
    ]
    results = []
    for sentence, scores in zip(sentences, detector.score(read, options.batch_size), strict=True):
        candidates = _candidates(sentence.tokens, scores, threshold, options.verbs)
        kept = tuple(c for c in candidates if c.is_verbal or options.return_all_candidates)
        results.append(replace(sentence, predicates=kept))
    return results


def _candidates(
    tokens: Sequence[str], scores: Sequence[WordScores], threshold: float, verbs: bool
) -> Iterator[Predicate]:
    for index, score in enumerate(scores):
        word = tokens[index]
        if score.noun >= _LIKELY and (verb := verb_for_noun(word)):
            yield Predicate(index, verb, "noun", score.verbal >= threshold, score=score.verbal)
        elif verbs and score.verb >= _LIKELY and (verb := _main_verb(word)):
            yield Predicate(index, verb, "verb", score.verb >= threshold, score=score.verb)


def _main_verb(word: str) -> str | None:
    """The lemma, unless it is the copula or the word is a clitic such as "'s"."""
    return lemma if word[:1].isalpha() and (lemma := verb_lemma(word)) != "be" else None


def generate(
    generator: Generator, sentences: Sequence[Sentence], options: Options
) -> list[Sentence]:
    config = generator.config
    threshold = config.threshold if options.answer_threshold is None else options.answer_threshold
    lowered = min(threshold, answers.LEAST_POSSESSOR_SCORE)
    queries = [
        Query(
            generator.format(tokens, predicate),
            partial(config.score, pos=predicate.pos),
            lowered if answers.possessor(predicate, tokens) else threshold,
        )
        for tokens, predicate in verbal_predicates(sentences)
    ]
    found = generator.generate(queries, options.batch_size)
    return with_arguments(sentences, found, threshold, config.threshold)


def verbal_predicates(sentences: Iterable[Sentence]) -> list[tuple[Sequence[str], Predicate]]:
    return [(s.tokens, p) for s in sentences for p in s.predicates if p.is_verbal]


def with_arguments(
    sentences: Sequence[Sentence], found: Iterable[list[Argument]], threshold: float, usual: float
) -> list[Sentence]:
    """Give each of `verbal_predicates` its questions. `usual` is the model's own threshold."""
    remaining = iter(found)

    def answered(sentence: Sentence) -> Iterator[Predicate]:
        tokens, opening = sentence.tokens, answers.openings(sentence.tokens)
        for predicate in sentence.predicates:
            verb, arguments = predicate.verb_form, next(remaining) if predicate.is_verbal else []
            arguments = [(mended(question, verb), answer) for question, answer in arguments]
            arguments = answers.without_repeats(answers.closed(arguments, opening), tokens)
            if pronoun := answers.possessor(predicate, tokens):
                arguments = answers.with_possessor(arguments, pronoun, usual)
            yield replace(predicate, qas=answers.as_qas(arguments, verb, threshold))

    return [replace(sentence, predicates=tuple(answered(sentence))) for sentence in sentences]
