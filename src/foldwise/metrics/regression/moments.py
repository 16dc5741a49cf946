"""Centred moments, which keep a variance accurate when the mean is large."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from foldwise.columns.numbers import difference
from foldwise.metrics.core.readers import NumberRows
from foldwise.metrics.core.sample import Rows
from foldwise.support.arrays import Numbers


@dataclass(frozen=True)
class Moments:
    """The mean is `origin + offset`, and `squares` is the weighted sum of squares about it.

    The origin is one of the values, exactly. Equal values then have a variance of exactly 0,
    where their rounded mean would leave a speck that R² would divide by.
    """

    weight: float = 0.0
    origin: float = 0.0
    offset: float = 0.0
    squares: float = 0.0

    def __add__(self, other: Moments) -> Moments:
        """The pairwise update of Chan, Golub and LeVeque."""
        if not (self.weight and other.weight):
            return self if self.weight else other
        if other.weight > self.weight:  # The heavier side's origin is the nearer to the mean.
            return other + self
        weight = self.weight + other.weight
        delta = (other.origin - self.origin) + (other.offset - self.offset)
        shift = delta * (other.weight / weight)
        squares = self.squares + other.squares + delta * shift * self.weight
        return Moments(weight, self.origin, self.offset + shift, squares)

    @property
    def squares_about_zero(self) -> float:
        mean = self.origin + self.offset
        return self.squares + self.weight * mean * mean


@dataclass(frozen=True)
class Fit:
    """The moments of the truth and of the errors."""

    truth: Moments
    errors: Moments

    def __add__(self, other: Fit) -> Fit:
        return Fit(self.truth + other.truth, self.errors + other.errors)


def count_fit(rows: NumberRows) -> Fit:
    """The moments of the truth and of the errors."""
    errors = difference(rows.predicted, rows.actual)
    return Fit(moments_of(rows.actual, rows), moments_of(errors, rows))


def moments_of(values: Numbers, rows: Rows) -> Moments:
    """The moments of one value for each of the rows."""
    if not len(values):
        return Moments()
    # The heaviest row is near the mean, where a light one may be so far off that digits are lost.
    heaviest = 0 if rows.weights is None else int(rows.weights.argmax())
    deviations = difference(values, values[heaviest : heaviest + 1])
    weight = rows.total()
    offset = rows.total(deviations) / weight
    deviations -= offset
    squares = rows.total(np.square(deviations, out=deviations))
    return Moments(weight, values.item(heaviest), offset, squares)
