"""Reading and counting, tied by type, and the sealed tally that comes out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic, TypeAlias, TypeVar, cast

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.weights import ALL_ZERO
from foldwise.metrics.core.labels_seen import LabelsSeen
from foldwise.metrics.core.one_pass import is_finite
from foldwise.metrics.core.readers import P, Reader, T
from foldwise.metrics.core.sample import R, Rows
from foldwise.metrics.core.shapes import Shape
from foldwise.metrics.core.tallies import S, Tally
from foldwise.problems import BadArgument, EmptyInput, a_kind
from foldwise.results import Outcome, guarded
from foldwise.support.records import ArrayRecord

Wanted = TypeVar("Wanted")

MISMATCHED = BadArgument(
    "summary", "comes from another metric, or mixes two; merge and finish with the same metric"
)


@dataclass(frozen=True)
class Summariser(Generic[T, P, R, S]):
    """The first two steps of a metric: `read` gives rows `R`, and `count` makes them a tally `S`.

    `count` must honour the rows' weights, and give a value that merges with `+`. Metrics whose
    summarisers are equal share one summary. See `define_metric`.
    """

    read: Reader[T, P, R]
    count: Callable[[R], S]
    shape: Shape[R, S] | None = field(default=None, compare=False, repr=False)

    def __call__(
        self, actual: object, predicted: object, *, weights: object = None
    ) -> Outcome[Summary]:
        # A row of no weight is never summed, so with weights a finite tally would prove nothing.
        if self.read.on_trust and weights is None:
            hasty = self.read.on_trust(actual, predicted, None).bind(self._summary_of)
            if hasty.map(lambda summary: is_finite(summary._tally)).value_or(False):
                return hasty
        return self.read(actual, predicted, weights).bind(self._summary_of)

    def _summary_of(self, rows: R) -> Outcome[Summary]:
        weightless = rows._positions is not None
        with np.errstate(all="ignore"):  # An overflow is reported when the score is finished.
            tally = guarded("The metric", lambda: self.count(rows))
        return tally.bind(_merging).map(
            lambda made: Summary(len(rows), made, sealed(self), rows._seen, weightless)
        )


Sealed: TypeAlias = Summariser[object, object, Rows, Tally]
"""A summariser whose rows and tally fit together, though their types can no longer be seen."""


def sealed(summariser: Summariser[T, P, R, S]) -> Sealed:
    """Hide the types. Python cannot say "for some R and S", hence the cast."""
    return cast("Sealed", summariser)


def read_whole(
    read: Reader[T, P, R], actual: object, predicted: object, weights: object
) -> Outcome[R]:
    """Rows that are the whole data, and so must not be empty or lack the positive label."""
    return read(actual, predicted, weights).bind(
        lambda rows: _whole(len(rows), rows._seen, rows._positions is not None).map(lambda _: rows)
    )


def tally_of(
    summariser: Summariser[T, P, R, S], actual: object, predicted: object, weights: object
) -> Outcome[S]:
    """The bare tally of the whole data, for a curve or a table."""
    with np.errstate(all="ignore"):
        return read_whole(summariser.read, actual, predicted, weights).map(summariser.count)


@dataclass(frozen=True, eq=False)
class Summary(ArrayRecord):
    """All that a metric needs to know of some rows. Summaries merge with `+`.

    Any batch has one, even with one class or no rows. What can be wrong only with the data as a
    whole, such as a mistyped positive label, is reported when it is finished.

    >>> first = fw.accuracy.summarise([1, 0], [1, 1]).unwrap()
    >>> second = fw.accuracy.summarise([0, 0], [0, 0]).unwrap()
    >>> fw.accuracy.finish(first + second)
    <Success: 0.75>
    """

    rows: int
    _tally: Tally
    _maker: Sealed | None = field(repr=False)
    _seen: LabelsSeen = field(default=LabelsSeen(), repr=False, compare=False)
    _weightless: bool = field(default=False, repr=False, compare=False)

    def __add__(self, other: Summary) -> Summary:
        if not isinstance(other, Summary):
            return NotImplemented
        if self._maker is None or self._maker != other._maker:
            # `+` cannot fail, so a mix of two kinds has no maker, and fails when it is finished.
            return replace(self, _maker=None)
        with np.errstate(all="ignore"):
            tally = self._tally + other._tally
        seen, weightless = self._seen + other._seen, self._weightless or other._weightless
        return Summary(self.rows + other.rows, tally, self._maker, seen, weightless)

    def counts(self, kind: type[Wanted]) -> Outcome[Wanted]:
        """The `ConfusionMatrix`, `ConfusionTable`, `ScoreCounts` or `BinnedCounts` inside."""
        tally = self._tally
        if not isinstance(tally, kind):
            reason = f"must be {type(tally).__name__}, which this summary holds"
            return Failure(BadArgument("kind", reason))
        return opened(self, self._maker).map(lambda _: tally)


def opened(summary: Summary, maker: Sealed | None) -> Outcome[Tally]:
    """The tally inside a summary, if `maker` made it and nothing is wrong with it as a whole."""
    if not isinstance(summary, Summary) or maker is None or summary._maker != maker:
        return Failure(MISMATCHED)
    return _whole(summary.rows, summary._seen, summary._weightless).map(lambda _: summary._tally)


def as_part(summary: Summary) -> Summary:
    """The summary of a fold or a resample, which need not hold the positive label."""
    return replace(summary, _seen=LabelsSeen())


def _merging(tally: S) -> Outcome[S]:
    """A tuple of sums type-checks as a tally, but `+` would only lay two of them end to end."""
    if getattr(type(tally), "__add__", None) not in (None, tuple.__add__, list.__add__):
        return Success(tally)
    reason = f"gave {a_kind(tally)}, which `+` does not add up; give an array, or define `__add__`"
    return Failure(BadArgument("count", reason))


def _whole(rows: int, seen: LabelsSeen, weightless: bool) -> Outcome[None]:
    return seen.judge() if rows else Failure(ALL_ZERO if weightless else EmptyInput("actual"))
