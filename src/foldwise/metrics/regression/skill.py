"""The share of a loss that a model removes, against the best constant prediction."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.metrics.core.definition import define_metric, or_refusing
from foldwise.metrics.core.in_blocks import InBlocks
from foldwise.metrics.core.one_pass import NUMBERS_IN_ONE_PASS
from foldwise.metrics.core.protocols import NumberMetric
from foldwise.metrics.core.ratios import skill_shape
from foldwise.metrics.core.readers import NumberRows
from foldwise.metrics.core.recipes import built_in, recorded
from foldwise.metrics.core.shapes import Shape
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import KeptRows, S
from foldwise.metrics.core.traits import AT_MOST_ONE
from foldwise.metrics.regression.errors import KEPT, Loss, errors, squared_errors
from foldwise.metrics.regression.losses import pinball, tweedie, tweedie_power, tweedie_reader
from foldwise.metrics.regression.moments import Fit, count_fit
from foldwise.metrics.regression.quantiles import quantile_of
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Numbers, widened
from foldwise.support.options import share
from foldwise.support.records import Applied

Baseline: TypeAlias = tuple[Loss, Callable[[NumberRows], float]]
"""A loss, and how to find the constant that minimises it."""

# Below this a sum of squares has begun to lose digits to underflow.
_LEAST_SQUARES = 1e-290


def _truth_mean(rows: NumberRows) -> float:
    return rows.total(widened(rows.actual)) / rows.total()


def _losses(baseline: Baseline, rows: NumberRows) -> tuple[Floats, Floats]:
    """Each row's loss under the model, and under the best constant."""
    loss, best_constant = baseline
    constant = np.full(len(rows), best_constant(rows))
    return loss(rows.actual, rows.predicted), loss(rows.actual, constant)


def _deviations(rows: NumberRows) -> tuple[Floats, Floats]:
    """Each row's squared deviation from the mean: of the errors, and of the truth."""
    both = errors(rows.actual, rows.predicted), widened(rows.actual)
    first, second = (np.square(each - rows.total(each) / rows.total()) for each in both)
    return first, second


def _skill_shape(baseline: Baseline) -> Shape[NumberRows, S]:
    return skill_shape(Applied(_losses, baseline))


_FIT = Summariser(NUMBERS_IN_ONE_PASS, InBlocks(count_fit))


@built_in
@define_metric(
    _FIT, goal="maximise", bounds=AT_MOST_ONE, shape=_skill_shape((squared_errors, _truth_mean))
)
def r2_score(fit: Fit) -> Outcome[float]:
    """1 - squared errors / squared deviations of the truth. It fails if the truth is constant.

    >>> fw.r2_score([1, 2, 3], [1, 2, 4])
    <Success: 0.5>
    """
    return _explained("R²", fit.errors.squares_about_zero, fit.truth.squares)


@built_in
@define_metric(_FIT, goal="maximise", bounds=AT_MOST_ONE, shape=skill_shape(_deviations))
def explained_variance(fit: Fit) -> Outcome[float]:
    """1 - variance of the errors / variance of the truth: R² that forgives a constant bias.

    It fails if the truth is constant.

    >>> fw.explained_variance([1, 2, 3], [11, 12, 13])
    <Success: 1.0>
    """
    return _explained("Explained variance", fit.errors.squares, fit.truth.squares)


@recorded
def d2_pinball_score(*, quantile: float) -> NumberMetric:
    """1 - pinball loss / that of the best constant. At 0.5 it is R² for absolute errors.

    It fails if the truth is constant.

    >>> fw.d2_pinball_score(quantile=0.5)([1, 2, 3], [1, 2, 4])
    <Success: 0.5>
    """

    def at(level: float) -> NumberMetric:
        baseline = Applied(pinball, level), Applied(_truth_quantile, level)
        define = define_metric(
            KEPT,
            goal="maximise",
            bounds=AT_MOST_ONE,
            name="d2_pinball_score",
            shape=_skill_shape(baseline),
        )
        return define(Applied(_skill, baseline))

    return or_refusing(share("quantile", quantile).map(at))


@recorded
def d2_tweedie_score(*, power: float) -> NumberMetric:
    """1 - Tweedie deviance / that of predicting the mean.

    It fails as `tweedie_deviance` does, for the predictions or that mean, and on a constant truth.

    >>> fw.d2_tweedie_score(power=0)([1, 2, 3], [1, 2, 4])
    <Success: 0.5>
    """

    def of(exponent: float) -> NumberMetric:
        kept = replace(KEPT, read=tweedie_reader(exponent))
        shape: Shape[NumberRows, KeptRows[Numbers, Numbers]] = _skill_shape(
            (Applied(tweedie, exponent), _truth_mean)
        )
        define = define_metric(
            kept, goal="maximise", bounds=AT_MOST_ONE, name="d2_tweedie_score", shape=shape
        )
        return define(Applied(_tweedie_skill, exponent))

    return or_refusing(tweedie_power(power).map(of))


def _constant_truth(quantity: str) -> Undefined:
    """The problem of a score that is relative to a spread, where there is none."""
    reason = "actual is constant, so there is no variance to explain; use an error such as MAE"
    return Undefined(quantity, reason)


def _explained(quantity: str, left_over: float, spread: float) -> Outcome[float]:
    if spread == 0:
        return Failure(_constant_truth(quantity))
    if not _LEAST_SQUARES < spread < math.inf:
        return Failure(Undefined(quantity, "the squares of actual leave float64's range; rescale"))
    return Success(1 - left_over / spread)


def _truth_quantile(level: float, rows: NumberRows) -> float:
    return quantile_of(widened(rows.actual), rows.weights, level)


def _tweedie_skill(power: float, kept: KeptRows[Numbers, Numbers]) -> Outcome[float]:
    if power < 0 and kept.joined().map(lambda rows: _truth_mean(rows) <= 0).value_or(False):
        reason = f"the mean of actual is not above 0, as a Tweedie power of {power:g} needs"
        return Failure(Undefined("D²", reason))
    return _skill((Applied(tweedie, power), _truth_mean), kept)


def _skill(baseline: Baseline, kept: KeptRows[Numbers, Numbers]) -> Outcome[float]:
    def skill(rows: NumberRows) -> Outcome[float]:
        left_over, to_remove = map(rows.total, _losses(baseline, rows))
        if rows.actual.min() == rows.actual.max() or to_remove == 0:
            return Failure(_constant_truth("D²"))
        return Success(1 - left_over / to_remove if to_remove < np.inf else to_remove)

    return kept.joined().bind(skill)
