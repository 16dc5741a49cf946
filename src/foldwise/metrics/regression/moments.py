"""Centred moments, which keep a variance accurate when the mean is large."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from foldwise.columns.numbers import difference
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.tallies import mean_of, weights_in
from foldwise.support.arrays import Numbers, blocks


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
        weight = self.weight + other.weight
        gap = (other.origin - self.origin) + (other.offset - self.offset)
        pull = gap * (other.weight / weight)
        squares = self.squares + other.squares + gap * pull * self.weight
        return Moments(weight, self.origin, self.offset + pull, squares)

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


def count_fit(sample: Sample[Numbers, Numbers]) -> Fit:
    """The moments, a block at a time."""

    def of_block(rows: slice) -> Fit:
        truth, weights = sample.actual[rows], weights_in(sample, rows)
        errors = difference(sample.predicted[rows], truth)
        return Fit(_moments(truth, weights), _moments(errors, weights))

    return sum(map(of_block, blocks(len(sample))), Fit(Moments(), Moments()))


def _moments(values: Numbers, weights: Numbers | None) -> Moments:
    deviations = difference(values, values[:1])
    mean = mean_of(deviations, weights)
    deviations -= mean.value
    squares = mean_of(np.square(deviations, out=deviations), weights).total
    return Moments(mean.weight, values.item(0), mean.value, squares)
