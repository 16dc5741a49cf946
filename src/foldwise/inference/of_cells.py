"""An interval for any formula on the four cells of a confusion matrix."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from foldwise.inference.ends import Ends
from foldwise.inference.method import Method
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Mask, Numbers

# The cells are in the order TP, FP, FN, TN.
_WRONG = np.array([0.0, 0.5, 0.5, 0.0])
_RIGHT = 0.5 - _WRONG
_SAME_TRUTH = [2, 3, 0, 1]
_DRAWS = 4_000
_STEP = 1e-7


def of_cells(
    on_each: Callable[[Floats], Outcome[Floats]],
    cells: Sequence[Mask],
    weights: Numbers | None,
    seed: int,
) -> Method:
    """The formula on Dirichlet draws of the cells, made twice, and the outer ends of the two.

    One set of draws has half a row added to each wrong cell, and the other to each right cell, so
    an empty cell is not taken for an impossible one. `cells` marks the rows in each.
    """
    total = len(cells[0]) if weights is None else float(weights.sum())
    shares, squares = np.array([_moments(rows, weights, total) for rows in cells]).T
    # What one row of each cell weighs. An empty cell goes by the other rows of its true class.
    own, fellows = (_ratio(squares[order], shares[order]) for order in (slice(4), _SAME_TRUTH))
    unit = np.where(own > 0, own, np.where(fellows > 0, fellows, squares.sum()))

    def ends(level: float, stretch: float) -> Ends:
        generator, tails = np.random.default_rng(seed), [(1 - level) / 2, (1 + level) / 2]
        counts = shares / unit / stretch + np.array([_WRONG, _RIGHT])
        drawn = generator.standard_gamma(np.repeat(counts, _DRAWS, axis=0))
        # The gamma of a small fraction can round to 0, which would empty a cell that has rows.
        drawn = np.maximum(drawn, 1e-30 * (shares > 0)) * unit
        return (
            on_each(drawn * (total / drawn.sum(axis=1, keepdims=True)))
            .map(lambda values: np.quantile(values.reshape(2, _DRAWS), tails, axis=1))
            .map(lambda both: (float(both[0].min()), float(both[1].max())))
            .value_or((math.nan, math.nan))
        )

    def influence() -> Floats:
        nudged = shares * (1 + _STEP * np.vstack([np.zeros(4), np.eye(4)]))
        values = on_each(nudged * total).value_or(np.full(5, math.nan))
        slopes = _ratio((values[1:] - values[0]) / _STEP, shares)
        by_row: Floats = np.select(list(cells), list((slopes - slopes @ shares) / total))
        return by_row if weights is None else by_row * weights

    positives = cells[0] | cells[2]
    return Method("Dirichlet draws", ends, influence, (positives, ~positives))


def _moments(rows: Mask, weights: Numbers | None, total: float) -> tuple[float, float]:
    """The sum of these rows' shares of the weight, and the sum of their squares."""
    if weights is None:
        share = np.count_nonzero(rows) / total
        return share, share / total
    shares = weights[rows] / total
    return float(shares.sum()), float(shares @ shares)


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.zeros(len(above)), where=below > 0)
