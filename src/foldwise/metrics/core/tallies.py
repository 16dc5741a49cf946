"""The small tallies that many metrics share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Self

import numpy as np
from returns.result import Result, Success

from foldwise.columns.rows import join_rows
from foldwise.metrics.core.sample import A, B, Sample
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Numbers, blocks


@dataclass(frozen=True)
class Mean:
    """A weighted sum, and the sum of the weights."""

    total: float
    weight: float

    def __add__(self, other: Self) -> Self:
        return type(self)(self.total + other.total, self.weight + other.weight)

    @property
    def value(self) -> float:
        return self.total / self.weight


class Proportion(Mean):
    """A `Mean` of zeros and ones, to which the binomial intervals apply."""


@dataclass(frozen=True)
class Largest:
    """The greatest of some values, none of them negative."""

    value: float

    def __add__(self, other: Largest) -> Largest:
        return Largest(max(self.value, other.value))


@dataclass(frozen=True)
class KeptRows(Generic[A, B]):
    """The rows themselves, for a metric such as a median that nothing smaller determines."""

    parts: tuple[Sample[A, B], ...]

    def __add__(self, other: KeptRows[A, B]) -> KeptRows[A, B]:
        return KeptRows(self.parts + other.parts)

    def joined(self) -> Outcome[Sample[A, B]]:
        parts = [part for part in self.parts if len(part)]
        if len(parts) == 1:
            return Success(parts[0])
        weighted = any(part.weights is not None for part in parts)
        weights = np.concatenate([weights_of(part) for part in parts]) if weighted else None
        return Result.do(
            Sample(actual, predicted, weights)
            for actual in join_rows([part.actual for part in parts])
            for predicted in join_rows([part.predicted for part in parts])
        )


def keep_rows(sample: Sample[A, B]) -> KeptRows[A, B]:
    """A copy, because the producer of a stream may reuse its buffer for the next batch."""
    return KeptRows((sample.copy(),))


def weights_of(sample: Sample[A, B]) -> Numbers:
    """The weights, which are all 1 where none were given."""
    return np.ones(len(sample), np.int64) if sample.weights is None else sample.weights


def mean_value(mean: Mean) -> float:
    """The formula of every metric that is simply a mean."""
    return mean.value


def mean_of(values: Numbers, weights: Numbers | None) -> Mean:
    """The weighted mean of one value a row."""
    if weights is None:
        return Mean(float(values.sum()), len(values))
    return Mean(float((values * weights).sum()), float(weights.sum()))


def mean_loss(loss: Callable[[Numbers, Numbers], Floats], sample: Sample[Numbers, Numbers]) -> Mean:
    """The mean of a loss on each row, a block at a time so that the temporaries stay in cache."""
    parts = (
        mean_of(loss(sample.actual[rows], sample.predicted[rows]), weights_in(sample, rows))
        for rows in blocks(len(sample))
    )
    return sum(parts, Mean(0.0, 0))


def weights_in(sample: Sample[A, B], rows: slice) -> Numbers | None:
    """The weights of one block."""
    return None if sample.weights is None else sample.weights[rows]


def quantile(values: Floats, weights: Numbers | None, share: float) -> float:
    """The value with `share` of the weight below it; midway, where that falls between two."""
    if weights is None:
        return float(np.quantile(values, share, method="averaged_inverted_cdf"))
    order = np.argsort(values)
    reached = np.cumsum(weights[order])
    # Weights such as 0.1 add up inexactly, and must not move the answer to a neighbour.
    slack = reached[-1] * np.finfo(np.float64).eps * np.sqrt(len(values)) * 4
    ends = np.searchsorted(reached[:-1], share * reached[-1] + np.array([-slack, slack]))
    return float((values[order[ends]] / 2).sum())
