"""Scores on dev, and the thresholds and answer scores that dev chooses."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from qanom_seq2seq.model.config import PartConfig
from qanom_seq2seq.model.detector import Detector
from qanom_seq2seq.model.generator import Generator, Query
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.parser.steps import detect, verbal_predicates, with_arguments
from qanom_seq2seq.scheme import Sentence
from qanom_seq2seq.scoring import score
from qanom_seq2seq.scoring.matching import maximum_matching

Scores = dict[str, float]

FEWEST_PREDICATES = 100
"""A smaller dev set would choose by chance, so the model keeps the settings that it has."""
_THRESHOLDS = [step / 100 for step in range(20, 71, 2)]


def calibrate_detector(detector: Detector, dev: Sequence[Sentence]) -> tuple[PartConfig, Scores]:
    """The threshold with the best sum of accuracy and F1 on the labelled nominal candidates."""
    gold = with_pos(dev, "noun")
    found = detect(detector, gold, Options(return_all_candidates=True))

    def scores(threshold: float) -> Scores:
        counts = score([_detected(s, threshold) for s in found], gold).detection
        return {"detection_accuracy": counts.accuracy, "detection_f1": counts.f1}

    config = detector.config
    if sum(len(sentence.predicates) for sentence in gold) >= FEWEST_PREDICATES:
        config = replace(config, threshold=_best([scores(t) for t in _THRESHOLDS]))
    return config, scores(config.threshold) if gold else {}


def calibrate_generator(generator: Generator, dev: Sequence[Sentence]) -> tuple[PartConfig, Scores]:
    """Fit answer scores to the chance of a match, then take the threshold with the best UA + LA."""
    predicates = verbal_predicates(dev)
    # Until `rescored`, an answer's score is its probability mass.
    queries = [Query(generator.format(tokens, p), float, 0.0) for tokens, p in predicates]
    found = generator.generate(queries, Options().batch_size)

    def rescored(config: PartConfig) -> list[Sentence]:
        arguments = (
            [(question, replace(a, score=config.score(a.score or 0, p.pos))) for question, a in own]
            for (_, p), own in zip(predicates, found, strict=True)
        )
        return with_arguments(dev, arguments, config.threshold, config.threshold)

    config = generator.config
    if any(found) and len(predicates) >= FEWEST_PREDICATES:
        config = _fitted(config, with_arguments(dev, found, 0.0, 0.0), dev)
        curve = [_argument_scores(rescored(replace(config, threshold=t)), dev) for t in _THRESHOLDS]
        config = replace(config, threshold=_best(curve))
    parsed = rescored(config)
    nouns, verbs = (_argument_scores(parsed, with_pos(dev, pos)) for pos in ("noun", "verb"))
    return config, nouns | {f"verb_{key}": value for key, value in verbs.items()}


def _fitted(config: PartConfig, masses: Sequence[Sentence], dev: Sequence[Sentence]) -> PartConfig:
    """The coefficients of `PartConfig.score` under which dev's matches are likeliest."""
    mass, matched, is_verb = np.array(
        [
            (*outcome, pos == "verb")
            for pos in ("noun", "verb")
            for outcome in answer_outcomes(with_pos(masses, pos), with_pos(dev, pos))
        ]
    ).T
    # A dev set of nouns alone, or of verbs alone, says nothing of their difference.
    features = np.stack([np.log(mass), mass, np.ones_like(mass), is_verb * (not is_verb.all())], 1)

    def loss(weights: np.ndarray) -> float:
        return np.logaddexp(0, (1 - 2 * matched) * (features @ weights)).mean()

    bounds = [(0.1, 5), (0, 10), (-10, 10), (-10, 10)]  # The score rises with the mass.
    weights = minimize(loss, [1.0, 0.0, 0.0, 0.0], bounds=bounds).x.round(4).tolist()
    names = ("slope", "mass_slope", "intercept", "verb_intercept")
    return replace(config, **dict(zip(names, weights, strict=True)))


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


def _argument_scores(found: Sequence[Sentence], gold: Sequence[Sentence]) -> Scores:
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


def _best(scores: Sequence[Scores]) -> float:
    """The threshold at the top of the curve, which is smoothed because dev is small."""
    totals = np.pad([sum(score.values()) for score in scores], 3, mode="edge")
    return _THRESHOLDS[int(np.convolve(totals, np.ones(7), mode="valid").argmax())]
