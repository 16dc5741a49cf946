"""The simplest way to define a metric: say what one row is worth."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.columns.labels import Labels, kind_of
from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.definition import or_refusing
from foldwise.metrics.core.means import row_mean, second_column
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.readers import NumberRows, Reader, any_labels, read_floats
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.traits import UNBOUNDED, Bounds, Traits, read_traits
from foldwise.problems import BadArgument, BadColumn, counted, shown
from foldwise.results import Outcome, ensure, guarded, is_success
from foldwise.support.arrays import Array, Floats, read_only, widened
from foldwise.support.options import Goal
from foldwise.support.records import Applied

OfArrays: TypeAlias = Callable[[Array, Array], ArrayLike]


def row_metric(
    function: OfArrays, *, goal: Goal | None, bounds: Bounds = UNBOUNDED
) -> SummaryMetric[object, Column[object]]:
    """The weighted mean of `function(actual, predicted)`, which gives one number for each row.

    It is handed read-only arrays: of float64 if the column holds numbers, and otherwise of its
    labels. A row's value must depend on that row alone. The metric fails on a value that is not
    finite or lies outside `bounds`. Declaring `bounds` also gives it a better interval. Of a
    model's class scores it sees only the predicted labels; to value the scores, wrap it in
    `probability_metric` or `score_metric`.

    >>> within_one = fw.row_metric(lambda a, p: abs(a - p) <= 1, goal="maximise", bounds=(0, 1))
    >>> within_one([1, 5], [2, 2])
    <Success: 0.5>
    """

    def made(traits: Traits) -> SummaryMetric[object, Column[object]]:
        read = _ARRAYS.then(Applied(_valued, (function, traits.bounds)))
        return row_mean(name_of(function), read, second_column, traits)

    problem = BadArgument("function", f"must be a function, not {shown(function)}")
    sound = ensure(callable(function), problem).bind(lambda _: read_traits(goal, bounds))
    return or_refusing(sound.map(made))


def _read_array(argument: str, values: object) -> Outcome[Array | Labels[object]]:
    """Numbers if they are, or else labels. A fault among numbers is reported as that."""
    numbers = read_floats(argument, values)
    if is_success(numbers):
        return numbers
    labels = any_labels(argument, values)
    is_numeric = labels.map(lambda read: kind_of(read[0]) == "a number").value_or(False)
    return numbers if is_numeric else labels


_ARRAYS: Reader[object, Column[object], Sample[Array | Labels[object], Array | Labels[object]]]
_ARRAYS = Reader(ColumnPair(_read_array, _read_array))


def _valued(
    settings: tuple[OfArrays, Bounds],
    rows: Sample[Array | Labels[object], Array | Labels[object]],
) -> Outcome[NumberRows]:
    """The truth, and in place of the prediction the row's value."""
    function, (least, greatest) = settings
    actual, predicted = (read_only(np.asarray(each)) for each in (rows.actual, rows.predicted))
    if not len(rows):
        return Success(rows.holding(actual, np.empty(0)))
    name, mixed = name_of(function), "and actual must both hold numbers, or neither"
    alike = isinstance(rows.actual, Labels) == isinstance(rows.predicted, Labels)
    outside = (
        f"is given a value by {name} that is not a finite number from {least:g} to {greatest:g}"
    )
    return Result.do(
        rows.holding(actual, values)
        for _ in ensure(alike, BadColumn("predicted", mixed))
        for given in guarded(name, lambda: np.asanyarray(function(_text(actual), _text(predicted))))
        for values in _one_each(name, given, len(rows))
        for sound in Success(np.isfinite(values) & (least <= values) & (values <= greatest))
        for _ in rows.forbid("predicted", ~sound, outside)
    )


def _text(column: Array) -> Array:
    """Long text comes as objects, which NumPy's string functions refuse."""
    is_text = column.dtype == object and set(map(type, column)) == {str}
    return read_only(column.astype(np.dtypes.StringDType())) if is_text else column


def _one_each(name: str, values: Array, rows: int) -> Outcome[Floats]:
    if values.shape == (rows,) and values.dtype.kind in "biuf":
        return Success(np.ma.filled(widened(values), np.nan))
    reason = f"must give an array of {counted(rows, 'number')}, one a row, not {shown(values)}"
    return Failure(BadArgument(name, reason))
