"""How closely predictions follow the truth, whatever their scale."""

from __future__ import annotations

import math

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.numbers import difference
from foldwise.metrics.core.definition import define_metric
from foldwise.metrics.core.influence import (
    Influence,
    count_of,
    influence_from,
    row_at_bounds,
    shares_of,
)
from foldwise.metrics.core.readers import NumberRows
from foldwise.metrics.core.recipes import built_in
from foldwise.metrics.core.sample import weights_of
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.tallies import KeptRows, Tally
from foldwise.metrics.core.traits import CORRELATION
from foldwise.metrics.regression.errors import KEPT
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Numbers

_MOST_LEVERAGE = 0.9


def _pearson_influence(rows: NumberRows, _: Tally, r: float) -> Influence:
    """For standardised x and y, a row's influence is (x y - r (x² + y²) / 2) / n.

    It is divided by 1 - the row's leverage, as in HC3, since a far row draws the fit to itself.
    """
    x, y = _standardised(rows.actual, rows)[0], _standardised(rows.predicted, rows)[0]
    shares, squares = shares_of(rows), (x * x + y * y) / 2
    leverage = np.minimum(shares * (1 + squares), _MOST_LEVERAGE)
    by_row = (x * y - r * squares) * shares / (1 - leverage)
    by_row -= shares * by_row.sum()
    # One more row may pair unrelated values, or pull as far as any row that was seen.
    down, up = row_at_bounds(r, CORRELATION, 2 * count_of(rows))
    return influence_from(by_row, (max(down, -by_row.min()), max(up, by_row.max())))


def _spearman_influence(rows: NumberRows, _: Tally, rho: float) -> Influence:
    """A row's influence on Pearson's r of the ranks, plus that of raising the ranks above it."""
    ranks, shares = _ranked(rows), shares_of(rows)
    x, x_scale = _standardised(ranks.actual, rows)
    y, y_scale = _standardised(ranks.predicted, rows)
    own = x * y - rho * (x * x + y * y) / 2
    through_x = _below(rows.actual, (rho * x - y) * shares / x_scale)
    through_y = _below(rows.predicted, (rho * y - x) * shares / y_scale)
    unseen = row_at_bounds(rho, CORRELATION, count_of(rows))
    return influence_from((own + through_x + through_y) * shares, unseen)


@built_in
@define_metric(KEPT, goal="maximise", bounds=CORRELATION, shape=Smooth(_pearson_influence))
def pearson_correlation(kept: KeptRows[Numbers, Numbers]) -> Outcome[float]:
    """The covariance of truth and prediction, over the product of their standard deviations.

    It ignores any bias or wrong scale, which `r2_score` does not. It fails on a constant column.

    >>> round(fw.pearson_correlation([1, 2, 3], [10, 30, 20]).unwrap(), 12)
    0.5
    """
    return kept.joined().bind(_correlation)


@built_in
@define_metric(KEPT, goal="maximise", bounds=CORRELATION, shape=Smooth(_spearman_influence))
def spearman_correlation(kept: KeptRows[Numbers, Numbers]) -> Outcome[float]:
    """Pearson's correlation of the ranks. Values that tie share the mean of their ranks.

    It is 1 if the predictions are in the truth's order. It fails on a constant column.

    >>> round(fw.spearman_correlation([1, 2, 3], [1, 900, 20]).unwrap(), 12)
    0.5
    """
    return kept.joined().map(_ranked).bind(_correlation)


def _correlation(rows: NumberRows) -> Outcome[float]:
    for name, column in (("actual", rows.actual), ("predicted", rows.predicted)):
        if column.min() == column.max():
            reason = f"{name} is constant; use a metric of errors, such as MAE"
            return Failure(Undefined("The correlation", reason))
    (x, _), (y, _) = _standardised(rows.actual, rows), _standardised(rows.predicted, rows)
    return Success(np.clip(rows.total(x * y) / rows.total(), -1, 1))


def _standardised(values: Numbers, rows: NumberRows) -> tuple[Floats, float]:
    """(value - mean) / standard deviation, and that deviation. No square can overflow."""
    centred = difference(values, values[[weights_of(rows).argmax()]])
    centred /= (largest := float(np.abs(centred).max()))
    centred -= rows.total(centred) / rows.total()
    spread = math.sqrt(rows.total(centred * centred) / rows.total())
    return centred / spread, largest * spread


def _ranked(rows: NumberRows) -> NumberRows:
    """Each value's midrank, as a share of all the weight."""
    shares = weights_of(rows) / rows.total()
    return rows.holding(_below(rows.actual, shares), _below(rows.predicted, shares))


def _below(values: Numbers, amounts: Floats) -> Floats:
    """For each row, the total amount of the rows of lower value, a tie counting as half."""
    places = np.unique(values, return_inverse=True)[1]
    at_each = np.bincount(places, amounts)
    below: Floats = (at_each.cumsum() - at_each / 2).take(places)
    return below
