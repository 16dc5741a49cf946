"""The second step of a metric: a tally, which is any value that merges with `+`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

import numpy as np
from returns.result import Result, Success

from foldwise.columns.rows import join_rows
from foldwise.metrics.core.sample import A, B, Sample, copied, weights_of
from foldwise.results import Outcome


class Tally(Protocol):
    """A value that `+` combines with another of its kind, associatively."""

    def __add__(self, other: Self, /) -> Self: ...


S = TypeVar("S", bound=Tally)


@dataclass(frozen=True)
class Mean:
    """A weighted sum, and the sum of the weights."""

    total: float
    weight: float

    def __add__(self, other: Mean) -> Mean:
        return Mean(self.total + other.total, self.weight + other.weight)

    @property
    def value(self) -> float:
        return self.total / self.weight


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


def keep_rows(rows: Sample[A, B]) -> KeptRows[A, B]:
    """A copy, because the producer of a stream may reuse its buffer for the next batch."""
    return KeptRows((copied(rows),))


def on_rows(
    formula: Callable[[Sample[A, B]], Outcome[float]], kept: KeptRows[A, B]
) -> Outcome[float]:
    """A function of all the rows at once, as a formula on the rows that were kept."""
    return kept.joined().bind(formula)
