"""The first step of a metric: from outside data to checked rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeAlias, TypeVar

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
    """Reads a column of `T` and a prediction `P` into rows of type `R`.

    Readers are records and not closures, so two that are made alike are equal. `on_trust` is the
    shortcut of one_pass.py.
    """

    source: Source[R]
    checks: tuple[Check[R], ...] = ()
    on_trust: Source[R] | None = None

    def __call__(self, actual: object, predicted: object, weights: object) -> Outcome[R]:
        rows = self.source(actual, predicted, weights)
        return rows.bind(self.checked) if self.checks else rows

    def accepts(self, argument: str, truth: object) -> Outcome[None]:
        return self.source.accepts(argument, truth)

    def checked(self, rows: R) -> Outcome[R]:
        with np.errstate(all="ignore"):
            return collect(check(rows) for check in self.checks).map(lambda _: rows)

    def requiring(self, *checks: Check[R]) -> Reader[T, P, R]:
        """This reader, failing also on rows that do not pass the checks."""
        return Reader(self.source, self.checks + checks) if checks else self

    def then(self, step: Callable[[R], Outcome[Next]]) -> Reader[T, P, Next]:
        """This reader, followed by a step that works row by row, so a bootstrap runs it once."""
        return Reader(_Then(self if self.checks else self.source, step))


@dataclass(frozen=True)
class _Then(Generic[R, Next]):
    first: Source[R]
    step: Callable[[R], Outcome[Next]]

    def __call__(self, actual: object, predicted: object, weights: object) -> Outcome[Next]:
        with np.errstate(all="ignore"):
            return self.first(actual, predicted, weights).bind(self.step)

    def accepts(self, argument: str, truth: object) -> Outcome[None]:
        return self.first.accepts(argument, truth)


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
