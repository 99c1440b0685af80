"""The logistic regressions that turn signals into scores. `benchmarks/checking.py` fits them."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass

from qanom_seq2seq.facts.signals import Examined, Finding
from qanom_seq2seq.model.config import PRETRAINED

WEIGHTS_FILE = PRETRAINED / "checker.json"
BIAS = "bias"
_MOST_GAIN = 3.0
"""How far shared words can lift the NLI model's log-odds. Swapped roles share every word."""


@dataclass(frozen=True)
class Weights:
    fact: Mapping[str, float]
    sentence: Mapping[str, float]
    threshold: float

    @classmethod
    def shipped(cls) -> "Weights":
        return cls(**json.loads(WEIGHTS_FILE.read_bytes()))

    def fact_scores(self, sentence: Examined) -> list[float]:
        return [_chance(self.fact, finding) for _, finding in sentence.facts]

    def sentence_score(self, sentence: Examined) -> float:
        """A sentence is no likelier than its least likely fact."""
        return min([self.whole_score(sentence), *self.fact_scores(sentence)])

    def whole_score(self, sentence: Examined) -> float:
        return min(_chance(self.sentence, part) for part in sentence.parts)


def _chance(weights: Mapping[str, float], finding: Finding) -> float:
    signals = {BIAS: 1.0, **finding.signals}
    total = sum(weight * signals[name] for name, weight in weights.items())
    return 1 / (1 + math.exp(-min(total, finding.entailment + _MOST_GAIN)))
