"""Calibration as a logistic regression of the outcome on the model's log odds."""

from __future__ import annotations

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.traits import UNBOUNDED
from foldwise.metrics.scores.counts import ScoreCounts, both_classes, count_scores
from foldwise.metrics.scores.positive_class import score_function
from foldwise.metrics.scores.readers import MARKED_PROBABILITIES, Marked
from foldwise.problems import Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Floats, widened

_MOST_STEPS = 200
_SETTLED = 1e-10


def _never_certain(rows: Marked) -> Outcome[None]:
    reason = "is exactly 0 or 1, whose log odds are infinite; keep probabilities between the two"
    return rows.forbid("scores", (rows.predicted == 0) | (rows.predicted == 1), reason)


_COUNTS = Summariser(MARKED_PROBABILITIES.requiring(_never_certain), count_scores)


@score_function(_COUNTS, goal=None, bounds=UNBOUNDED)
def calibration_slope(counts: ScoreCounts) -> Outcome[float]:
    """The slope b in: log odds of the outcome = a + b * the model's log odds.

    1 is right, and less means that the probabilities are too extreme. It fails on a probability
    of 0 or 1, and if the scores separate the classes, when no slope is steep enough.

    >>> truth, risks = [1, 0, 0, 0, 1, 1, 1, 0], [0.1] * 4 + [0.9] * 4
    >>> round(fw.calibration_slope(truth, risks, positive=1).unwrap(), 4)
    0.5
    """
    name, odds = "The calibration slope", _log_odds(counts)
    of_positives, of_negatives = odds[counts._positives > 0], odds[counts._negatives > 0]
    separate = Undefined(name, "the probabilities separate the classes, or are all the same")
    return Result.do(
        fitted[1]
        for _ in both_classes(name, counts)
        for _ in ensure(of_positives.min() < of_negatives.max(), separate)
        for _ in ensure(of_negatives.min() < of_positives.max(), separate)
        for fitted in _fit(name, counts, np.column_stack([np.ones(len(odds)), odds]), odds * 0)
    )


@score_function(_COUNTS, goal=None, bounds=UNBOUNDED)
def calibration_intercept(counts: ScoreCounts) -> Outcome[float]:
    """The intercept a in: log odds of the outcome = a + the model's log odds.

    This is calibration in the large, with the slope held at 1. 0 is right, and less means that the
    probabilities are too high. It fails on a probability of 0 or 1, and on one class.

    >>> round(fw.calibration_intercept([1, 0, 0, 0], [0.5] * 4, positive=1).unwrap(), 4)
    -1.0986
    """
    name, odds = "The calibration intercept", _log_odds(counts)
    return Result.do(
        fitted[0]
        for _ in both_classes(name, counts)
        for fitted in _fit(name, counts, np.ones((len(odds), 1)), odds)
    )


def _log_odds(counts: ScoreCounts) -> Floats:
    chances = widened(counts.thresholds)
    return np.log(chances) - np.log1p(-chances)


def _fit(name: str, counts: ScoreCounts, design: Floats, offset: Floats) -> Outcome[list[float]]:
    """Newton's method for the coefficients, halving any step that makes the loss worse."""
    positives, negatives = widened(counts._positives), widened(counts._negatives)

    def loss(coefficients: Floats) -> float:
        odds = offset + design @ coefficients
        return float(positives @ np.logaddexp(0, -odds) + negatives @ np.logaddexp(0, odds))

    fitted = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        odds = offset + design @ fitted
        up, down = np.exp(-np.logaddexp(0, -odds)), np.exp(-np.logaddexp(0, odds))
        curvature = (design.T * (positives + negatives) * up * down) @ design
        step = np.linalg.pinv(curvature, 0) @ design.T @ (positives * down - negatives * up)
        if np.abs(step).max() <= _SETTLED * (1 + np.abs(fitted).max()):
            return Success((fitted + step).tolist())
        allowed = loss(fitted) * (1 + 1e-12)
        while loss(fitted + step) > allowed and np.isfinite(step).all():
            step /= 2
        fitted = fitted + step
    return Failure(Undefined(name, "the logistic regression does not settle on these scores"))
