"""Calibration as a logistic regression of the outcome on the model's log odds."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.metrics.core.finite import Value
from foldwise.metrics.core.influence import Influence, influence_from
from foldwise.metrics.core.recipes import built_in
from foldwise.metrics.core.sample import weights_of
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.traits import Traits
from foldwise.metrics.scores.counts import ScoreCounts, both_classes, count_scores
from foldwise.metrics.scores.readers import Marked
from foldwise.metrics.scores.score_function import BuiltInScoreFunction, score_function
from foldwise.problems import Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Floats, Numbers, widened
from foldwise.support.records import Applied

Terms: TypeAlias = Callable[[Floats], tuple[Floats, Floats]]
"""From the model's log odds to the columns of a regression, and its offset."""

_MOST_STEPS = 200
_SETTLED = 1e-10


def _never_certain(rows: Marked) -> Outcome[None]:
    reason = "is exactly 0 or 1, whose log odds are infinite; keep probabilities between the two"
    return rows.forbid("scores", (rows.predicted == 0) | (rows.predicted == 1), reason)


def _line(odds: Floats) -> tuple[Floats, Floats]:
    return np.column_stack([np.ones(len(odds)), odds]), odds * 0


def _shift(odds: Floats) -> tuple[Floats, Floats]:
    return np.ones((len(odds), 1)), odds


def _influence(terms: Terms, rows: Marked, counts: ScoreCounts, _: float) -> Influence:
    """The influence on the last coefficient: H⁻¹ x (y - p), where H is the loss's Hessian."""
    design, offset = terms(_log_odds(rows.predicted))
    weights = weights_of(rows)
    fitted = _fit("", terms, counts).value_or([np.nan] * design.shape[1])
    chances = np.exp(-np.logaddexp(0, -offset - design @ fitted))
    curvature = (design.T * (weights * chances * (1 - chances))) @ design
    pulls: Floats = design @ np.linalg.pinv(curvature, 0)[-1] * weights * (rows.actual - chances)
    return influence_from(pulls)


def _coefficient(terms: Terms) -> Callable[[Callable[[ScoreCounts], Value]], BuiltInScoreFunction]:
    shape = Smooth(Applied(_influence, terms))
    return score_function(
        count_scores, shape, Traits(), needs="probabilities", checks=(_never_certain,)
    )


@built_in
@_coefficient(_line)
def calibration_slope(counts: ScoreCounts) -> Outcome[float]:
    """The slope b in: log odds of the outcome = a + b * the model's log odds.

    1 is right, and less means that the probabilities are too extreme. It fails on a probability
    of 0 or 1, and if the scores separate the classes, when no slope is steep enough.

    >>> truth, risks = [1, 0, 0, 0, 1, 1, 1, 0], [0.1] * 4 + [0.9] * 4
    >>> round(fw.calibration_slope(truth, risks, positive=1).unwrap(), 4)
    0.5
    """
    name, risks = "The calibration slope", counts.thresholds
    of_positives, of_negatives = risks[counts._positives > 0], risks[counts._negatives > 0]
    separate = Undefined(name, "the probabilities separate the classes, or are all the same")
    return Result.do(
        fitted[1]
        for _ in both_classes(name, counts)
        for _ in ensure(of_positives.min() < of_negatives.max(), separate)
        for _ in ensure(of_negatives.min() < of_positives.max(), separate)
        for fitted in _fit(name, _line, counts)
    )


@built_in
@_coefficient(_shift)
def calibration_intercept(counts: ScoreCounts) -> Outcome[float]:
    """The intercept a in: log odds of the outcome = a + the model's log odds.

    This is calibration in the large, with the slope held at 1. 0 is right, and less means that the
    probabilities are too high. It fails on a probability of 0 or 1, and on one class.

    >>> round(fw.calibration_intercept([1, 0, 0, 0], [0.5] * 4, positive=1).unwrap(), 4)
    -1.0986
    """
    name = "The calibration intercept"
    return Result.do(
        fitted[0] for _ in both_classes(name, counts) for fitted in _fit(name, _shift, counts)
    )


def _log_odds(risks: Numbers) -> Floats:
    chances = widened(risks)
    return np.log(chances) - np.log1p(-chances)


def _fit(name: str, terms: Terms, counts: ScoreCounts) -> Outcome[list[float]]:
    """Newton's method for the coefficients, halving any step that makes the loss worse."""
    design, offset = terms(_log_odds(counts.thresholds))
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
