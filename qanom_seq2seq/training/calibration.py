"""Scores on dev, and the thresholds and answer scores that dev chooses."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from qanom_seq2seq.corpora.tne import LinkedDocument
from qanom_seq2seq.model.config import DetectorConfig, GeneratorConfig
from qanom_seq2seq.model.detector import Detector
from qanom_seq2seq.model.generators import AnyGenerator
from qanom_seq2seq.parser.arguments import ask, generate, verbal_queries, with_arguments
from qanom_seq2seq.parser.context import with_context
from qanom_seq2seq.parser.predicates import detect
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.scoring import score
from qanom_seq2seq.scoring.links import link_outcomes
from qanom_seq2seq.scoring.matching import maximum_matching
from qanom_seq2seq.text.lexicon import verb_for_noun
from qanom_seq2seq.training.span_labels import CONTEXT, context_of

DevScores = dict[str, float]

FEWEST_PREDICATES = 100
"""A smaller dev set would choose by chance, so the model keeps the settings that it has."""
CONTEXT_PRECISION = 0.75
_BATCH_SIZE = 128
_THRESHOLDS = [step / 100 for step in range(20, 71, 2)]


def calibrate_detector(
    detector: Detector, dev: Sequence[Sentence]
) -> tuple[DetectorConfig, DevScores]:
    """The threshold with the best sum of accuracy and F1 on the labelled nominal candidates."""
    gold = with_pos(dev, "noun")
    found = detect(detector, gold, Options(return_all_candidates=True))

    def scores(threshold: float) -> DevScores:
        counts = score([_detected(s, threshold) for s in found], gold).detection
        return {"detection_accuracy": counts.accuracy, "detection_f1": counts.f1}

    config = detector.config
    if sum(len(sentence.predicates) for sentence in gold) >= FEWEST_PREDICATES:
        config = replace(config, threshold=_best([scores(t) for t in _THRESHOLDS]))
    return config, scores(config.threshold) if gold else {}


def calibrate_generator(
    generator: AnyGenerator, dev: Sequence[Sentence]
) -> tuple[GeneratorConfig, DevScores]:
    """Fit answer scores to the chance of a match, then take the threshold with the best UA + LA."""
    queries = verbal_queries(dev)
    found = ask(generator, queries, _BATCH_SIZE)  # Each score is the generator's own.

    def rescored(config: GeneratorConfig) -> list[Sentence]:
        arguments = (
            [
                (question, replace(answer, score=score))
                for question, answer in own
                if (score := config.score(answer.score or 0, query.predicate.pos))
                >= config.threshold
            ]
            for query, own in zip(queries, found, strict=True)
        )
        return with_arguments(dev, arguments)

    config = generator.config
    if any(found) and len(queries) >= FEWEST_PREDICATES:
        config = _fitted(config, with_arguments(dev, found), dev)
        curve = [_argument_scores(rescored(replace(config, threshold=t)), dev) for t in _THRESHOLDS]
        config = replace(config, threshold=_best(curve))
    parsed = rescored(config)
    nouns, verbs = (_argument_scores(parsed, with_pos(dev, pos)) for pos in ("noun", "verb"))
    return config, nouns | {f"verb_{key}": value for key, value in verbs.items()}


def _fitted(
    config: GeneratorConfig, masses: Sequence[Sentence], dev: Sequence[Sentence]
) -> GeneratorConfig:
    """The coefficients of `GeneratorConfig.score` under which dev's matches are likeliest."""
    mass, matched, is_verb = np.array(
        [
            (*outcome, pos == "verb")
            for pos in ("noun", "verb")
            for outcome in answer_outcomes(with_pos(masses, pos), with_pos(dev, pos))
        ]
    ).T
    # A dev set of nouns alone, or of verbs alone, says nothing of their difference.
    features = np.stack([np.log(mass), mass, np.ones_like(mass), is_verb * (not is_verb.all())], 1)

    bounds = [(0.1, 5), (0, 10), (-10, 10), (-10, 10)]  # The score rises with the mass.
    names = ("slope", "mass_slope", "intercept", "verb_intercept")
    return replace(config, **dict(zip(names, _logistic(features, matched, bounds), strict=True)))


def _logistic(
    features: np.ndarray, outcomes: np.ndarray, bounds: Sequence[tuple[float, float]]
) -> list[Any]:
    def loss(weights: np.ndarray) -> float:
        return np.logaddexp(0, (1 - 2 * outcomes) * (features @ weights)).mean()

    return minimize(loss, np.eye(len(bounds))[0], bounds=bounds).x.round(4).tolist()


def calibrate_context(
    generator: AnyGenerator, dev: Sequence[LinkedDocument]
) -> tuple[GeneratorConfig, DevScores]:
    """Fit earlier answers' scores to the chance that TNE links them to their noun."""
    config, documents = generator.config, list(map(_with_anchor_nouns, dev))
    sentences = generate(generator, [s for document in documents for s in document], Options())
    contexts = [context_of(document, n) for document in documents for n in range(len(document))]
    parsed = iter(with_context(generator, sentences, contexts, Options(answer_threshold=0)))
    outcomes = link_outcomes([list(islice(parsed, len(d))) for d in documents], dev, CONTEXT)
    if len(outcomes.answers) < FEWEST_PREDICATES:
        return config, {}
    scores, linked = np.array(outcomes.answers).T
    least = least_precise_score(scores, linked)
    # The scores so far come from the old curve, whose logit is linear in the mass's logarithm.
    features = np.stack([logit(scores), np.ones_like(scores)], 1)
    slope, intercept = _logistic(features, linked, [(0.05, 5), (-10, 10)])
    config = replace(
        config,
        context_slope=round(slope * config.context_slope, 4),
        context_intercept=round(slope * config.context_intercept + intercept, 4),
        context_threshold=round(float(expit(slope * logit(least) + intercept)), 2),
    )
    return config, outcomes.at(least)


def least_precise_score(scores: np.ndarray, linked: np.ndarray) -> float:
    """The lowest from which `CONTEXT_PRECISION` are linked. Failing that, keep only the surest."""
    precise = (score for score in scores if linked[scores >= score].mean() >= CONTEXT_PRECISION)
    return min(precise, default=np.sort(scores)[-FEWEST_PREDICATES])


def _with_anchor_nouns(linked: LinkedDocument) -> list[Sentence]:
    def nouns(number: int, sentence: Sentence) -> tuple[Predicate, ...]:
        words = (item for item in enumerate(sentence.tokens) if (number, item[0]) in linked.anchors)
        return tuple(Predicate(i, verb) for i, word in words if (verb := verb_for_noun(word)))

    return [replace(s, predicates=nouns(n, s)) for n, s in enumerate(linked.document.sentences)]


def answer_outcomes(
    system: Sequence[Sentence], gold: Sequence[Sentence]
) -> list[tuple[float, bool]]:
    """Each answer's score, and whether it matches a gold answer, for the same predicates."""
    outcomes = []
    for ours, theirs in zip(system, gold, strict=True):
        for predicate, reference in zip(ours.predicates, theirs.predicates, strict=True):
            answers = [answer for _, answer in predicate.arguments()]
            spans = [answer.span for _, answer in reference.arguments()]
            matched = dict(maximum_matching([answer.span for answer in answers], spans))
            outcomes += [(answer.score or 0.0, i in matched) for i, answer in enumerate(answers)]
    return outcomes


def _argument_scores(found: Sequence[Sentence], gold: Sequence[Sentence]) -> DevScores:
    if not gold:
        return {}
    result = score(found, gold)
    return {"ua_f1": result.ua.f1, "la_f1": result.la.f1}


def _detected(sentence: Sentence, threshold: float) -> Sentence:
    verbal = (replace(p, is_verbal=(p.score or 0) >= threshold) for p in sentence.predicates)
    return replace(sentence, predicates=tuple(verbal))


def with_pos(sentences: Sequence[Sentence], pos: str) -> list[Sentence]:
    kept = (
        replace(s, predicates=tuple(p for p in s.predicates if p.pos == pos)) for s in sentences
    )
    return [sentence for sentence in kept if sentence.predicates]


def _best(scores: Sequence[DevScores]) -> float:
    """The threshold at the top of the curve, which is smoothed because dev is small."""
    totals = np.pad([sum(score.values()) for score in scores], 3, mode="edge")
    return _THRESHOLDS[int(np.convolve(totals, np.ones(7), mode="valid").argmax())]
