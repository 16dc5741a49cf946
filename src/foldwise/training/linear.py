"""Ordinary least squares."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from returns.result import Result

from foldwise.columns.column import Column, Number
from foldwise.columns.matrices import Matrix, read_matrix
from foldwise.columns.numbers import read_numbers
from foldwise.problems import Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Floats, read_only, widened
from foldwise.support.records import ArrayRecord
from foldwise.training.baselines import centre
from foldwise.training.features import Layout, layout_of
from foldwise.training.fitting import fit_weights
from foldwise.training.types import Predictor, RowContext

_OVERFLOW = Undefined("Least squares", "the data spans more than float64 can hold; rescale it")


@dataclass(frozen=True, eq=False)
class _Plane(ArrayRecord):
    """Kept about the training means, since an intercept far from the data costs digits."""

    layout: Layout
    means: Floats
    slopes: Floats
    level: float

    def __call__(self, x: object, /) -> Outcome[Column[float]]:
        with np.errstate(all="ignore"):
            heights = self.layout.read(x).map(
                lambda rows: self.level + (rows - self.means) @ self.slopes
            )
        return heights.bind(lambda values: read_numbers("predicted", values))


def linear_regression(
    x: object, y: Column[Number], *, context: RowContext | None = None
) -> Outcome[Predictor[object, Column[float]]]:
    """A trainer: least squares with an intercept. It fails on a gap or a word in the features.

    Columns are centred and scaled and solved by SVD, so collinear or constant ones do no harm.

    >>> fw.linear_regression([[0], [1], [2]], [1, 3, 5]).unwrap()([[10]]).unwrap().round(9)
    array([21.])
    """
    with np.errstate(all="ignore"):
        return Result.do(
            plane
            for weights in fit_weights(x, y, context)
            for features in read_matrix("x", x)
            for truth in read_numbers("y", y)
            for plane in _least_squares(features, widened(truth), weights)
        )


def _least_squares(features: Matrix, truth: Floats, weights: Floats | None) -> Outcome[_Plane]:
    values = widened(features.values)
    means, level = centre(values, weights), float(centre(truth, weights))
    roots = np.ones(len(truth)) if weights is None else np.sqrt(weights / weights.max())
    design, target = (values - means) * roots[:, np.newaxis], (truth - level) * roots
    # A constant column is left as rounding noise by centring, which must not be scaled up.
    varies = np.ptp(values[roots > 0], axis=0) > 0
    scales = np.where(varies, np.abs(design).max(axis=0), np.inf)

    def solve(_: None) -> _Plane:
        slopes = np.linalg.lstsq(design / scales, target)[0] / scales
        return _Plane(layout_of(features), read_only(means), read_only(slopes), level)

    return ensure(np.isfinite(design).all() and np.isfinite(target).all(), _OVERFLOW).map(solve)
