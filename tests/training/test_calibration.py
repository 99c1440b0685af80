from dataclasses import replace

import numpy as np
import pytest

from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scoring import score
from qanom_seq2seq.training.calibration import (
    answer_outcomes,
    calibrate_detector,
    calibrate_generator,
    least_precise_score,
)


def test_calibration_repairs_bad_settings(fast_pipe, data_dir, monkeypatch):
    parser, dev = fast_pipe.parser, load_qanom("dev")[::20]
    generator, detector = parser.generator, parser.detector
    monkeypatch.setattr(generator, "config", replace(generator.config, slope=3.0, intercept=-2.0))
    monkeypatch.setattr(detector, "config", replace(detector.config, threshold=1.0))

    generator.config, promised = calibrate_generator(generator, dev)
    outcomes = answer_outcomes(parser.generate(dev, Options(answer_threshold=0)), dev)
    scores, matched = zip(*outcomes, strict=True)
    assert sum(scores) == pytest.approx(sum(matched), rel=0.02)
    assert score(parser.generate(dev), dev).ua.f1 == pytest.approx(promised["ua_f1"], abs=0.005)

    detector.config, promised = calibrate_detector(detector, dev)
    assert score(parser.detect(dev), dev).detection.f1 == promised["detection_f1"] > 0.8


def test_a_tiny_dev_set_changes_nothing(fast_pipe, data_dir):
    parser, dev = fast_pipe.parser, load_qanom("dev")[:5]
    assert calibrate_generator(parser.generator, dev)[0] == parser.config.generator
    assert calibrate_detector(parser.detector, dev)[0] == parser.config.detector


def test_earlier_answers_are_kept_while_precise_or_else_only_the_surest():
    scores = np.arange(400) / 400
    assert least_precise_score(scores, scores >= 0.625) == 0.5
    assert least_precise_score(scores, np.arange(400) % 2 == 0) == 0.75
