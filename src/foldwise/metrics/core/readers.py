"""The first step of a metric: from outside data to checked rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import numpy as np
from returns.result import Success

from foldwise.columns.column import Column, Number
from foldwise.columns.labels import Labels
from foldwise.columns.numbers import read_numbers
from foldwise.columns.read_labels import read_labels
from foldwise.metrics.core.column_pair import ColumnPair, ReadColumn
from foldwise.metrics.core.sample import R, Rows, Sample
from foldwise.problems import BadColumn
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import Floats, Numbers, fits_float64, read_only, widened
from foldwise.support.records import Applied

T = TypeVar("T")
P = TypeVar("P")
Next = TypeVar("Next", bound=Rows)
R_co = TypeVar("R_co", bound=Rows, covariant=True)

Check: TypeAlias = Callable[[R], Outcome[None]]
NumberRows: TypeAlias = Sample[Numbers, Numbers]
LabelRows: TypeAlias = Sample[Labels[object], Labels[object]]


class Source(Protocol[R_co]):
    """Reads rows, and can check the whole truth alone before there is any prediction."""

    def __call__(self, actual: object, predicted: object, weights: object, /) -> Outcome[R_co]: ...
    def accepts(self, argument: str, truth: object, /) -> Outcome[None]: ...


@dataclass(frozen=True)
class Reader(Generic[T, P, R]):
    """Reads a column of `T` and a prediction `P` into rows of type `R`: a source, then its steps.

    Readers are records and not closures, so two that are made alike are equal. `on_trust` is the
    shortcut of one_pass.py.
    """

    # Any: each step takes the rows of the one before, which `then` has seen to fit.
    source: Source[Any]
    steps: tuple[Callable[[Any], Outcome[Any]], ...] = field(default=(), kw_only=True)
    on_trust: Source[R] | None = field(default=None, kw_only=True)

    def __call__(self, actual: object, predicted: object, weights: object) -> Outcome[R]:
        if not self.steps:
            return self.source(actual, predicted, weights)
        with np.errstate(all="ignore"):
            rows: Outcome[R] = self.source(actual, predicted, weights)
            for step in self.steps:
                rows = rows.bind(step)
        return rows

    def accepts(self, argument: str, truth: object) -> Outcome[None]:
        return self.source.accepts(argument, truth)

    def requiring(self, *checks: Check[R]) -> Reader[T, P, R]:
        """This reader, failing also on rows that do not pass the checks."""
        return self.then(Applied(_passing, checks)) if checks else self

    def then(self, step: Callable[[R], Outcome[Next]]) -> Reader[T, P, Next]:
        """This reader, followed by a step that works row by row, so a bootstrap runs it once."""
        return Reader(self.source, steps=(*self.steps, step))


def _passing(checks: tuple[Check[R], ...], rows: R) -> Outcome[R]:
    return collect(check(rows) for check in checks).map(lambda _: rows)


def read_floats(argument: str, values: object) -> Outcome[Floats]:
    """Numbers in float64, where `a - b` cannot wrap round as it does for small integers."""
    reason = "holds numbers that float64 would round; convert the column yourself"
    return read_numbers(argument, values).bind(
        lambda numbers: ensure(fits_float64(numbers), BadColumn(argument, reason)).bind(
            lambda _: Success(read_only(widened(numbers)))
        )
    )


any_labels: ReadColumn[Labels[object]] = read_labels

LABELS: Reader[object, Column[object], LabelRows] = Reader(ColumnPair(any_labels, any_labels))
"""Reads two columns of labels of one kind. Each is a sequence, which NumPy can convert."""

FLOATS: Reader[Number, Column[Number], Sample[Floats, Floats]] = Reader(
    ColumnPair(read_floats, read_floats)
)
"""Reads two columns of finite numbers, as float64 arrays."""

NUMBERS: Reader[Number, Column[Number], NumberRows] = Reader(ColumnPair(read_numbers, read_numbers))
"""As `FLOATS`, but with no copy: the arrays keep the caller's dtype."""
