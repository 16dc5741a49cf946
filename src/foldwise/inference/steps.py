"""A ranking as steps, from the highest score down: all that a rank statistic can see of it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from foldwise.inference.sampling import count_among, norm
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.scores.binned import BinnedCounts
from foldwise.metrics.scores.counts import ScoreCounts, count_scores
from foldwise.support.arrays import Floats, Mask, Numbers


@dataclass(frozen=True, eq=False)
class Steps:
    """Some rows, and the weight of the `positives` and `negatives` at each distinct score.

    Weights are scaled to a mean of 1, so that these read as counts.
    """

    is_positive: Mask
    scores: Numbers
    weights: Floats | None
    positives: Numbers
    negatives: Numbers

    @property
    def classes(self) -> tuple[Mask, Mask]:
        return self.is_positive, ~self.is_positive

    def counts(self) -> tuple[float, float]:
        """The effective numbers of positive and of negative rows."""
        return count_among(self.weights, self.is_positive), count_among(
            self.weights, ~self.is_positive
        )

    def by_row(self, of_positives: Floats, of_negatives: Floats) -> Floats:
        """Each row's influence, from that of a unit of weight of its class at its step."""
        order, is_positive = self.scores.argsort()[::-1], self.positives > 0
        if len(order) > len(self.positives):  # Some rows are tied, and share a step.
            ranked, is_positive = self.scores.take(order), self.is_positive.take(order)
            step = np.concatenate([[0], np.cumsum(ranked[1:] != ranked[:-1])])
            of_positives, of_negatives = of_positives.take(step), of_negatives.take(step)
        influence = np.empty(len(order))
        influence[order] = np.where(is_positive, of_positives, of_negatives)
        return influence if self.weights is None else influence * self.weights

    def errors(self, of_positives: Floats, of_negatives: Floats) -> tuple[float, float]:
        """The standard error that comes from each class. Without weights no row is looked at."""
        if self.weights is None:
            return _norm(of_positives, self.positives), _norm(of_negatives, self.negatives)
        influence = self.by_row(of_positives, of_negatives)
        return norm(influence[self.is_positive]), norm(influence[~self.is_positive])


def _norm(influence: Floats, counts: Numbers) -> float:
    return math.sqrt(np.einsum("i,i,i", influence, influence, counts))


def steps_of(is_positive: Mask, scores: Numbers, weights: Numbers | None, tally: object) -> Steps:
    """The steps of these rows. They are sorted only if the metric's `tally` has not done so."""
    if isinstance(tally, BinnedCounts):
        used = (tally.positives + tally.negatives) > 0
        positives, negatives = tally.positives[used], tally.negatives[used]
    else:
        rows = Sample(is_positive, scores, weights)
        counts = tally if isinstance(tally, ScoreCounts) else count_scores(rows)
        positives, negatives = counts._positives, counts._negatives
    if weights is None:
        return Steps(is_positive, scores, None, positives, negatives)
    unit = float(weights.mean())
    return Steps(is_positive, scores, weights / unit, positives / unit, negatives / unit)
