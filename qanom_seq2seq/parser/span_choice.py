"""From a probability for every run of words to a few answers that do not overlap."""

import numpy as np
from numpy.typing import NDArray

from qanom_seq2seq.scheme import Span
from qanom_seq2seq.scoring.matching import IOU_THRESHOLD

_NEGLIGIBLE = 0.002
_MOST_CANDIDATES = 256


def choose_spans(probabilities: NDArray[np.float32], least_mass: float) -> list[tuple[Span, float]]:
    """Spans that do not overlap, each with its mass: how many gold answers it can expect to match.

    Annotators differ on where an answer ends, so its probability is spread over similar spans. The
    chosen span takes the mass of those that match it. Weighing that mass by the span's own
    probability prefers a natural phrase to one that only hedges between several.
    """
    likely = np.flatnonzero(probabilities > _NEGLIGIBLE)
    likely = likely[np.argsort(-probabilities[likely], kind="stable")[:_MOST_CANDIDATES]]
    own = probabilities[likely]
    end = ((np.sqrt(8 * likely + 1) + 1) // 2).astype(int)
    start = likely - end * (end - 1) // 2
    shared = np.minimum.outer(end, end) - np.maximum.outer(start, start)
    matches = (
        shared / (np.maximum.outer(end, end) - np.minimum.outer(start, start)) >= IOU_THRESHOLD
    )

    chosen: list[tuple[Span, float]] = []
    unclaimed, free = own.copy(), np.ones(len(likely), dtype=bool)
    while True:
        mass = matches @ unclaimed
        free &= mass >= least_mass
        if not free.any():
            return sorted(chosen)
        best = np.argmax(np.where(free, mass.clip(max=1) * np.sqrt(own), -1))
        chosen.append((Span(int(start[best]), int(end[best])), float(mass[best])))
        unclaimed[matches[best]] = 0
        free &= shared[best] <= 0
