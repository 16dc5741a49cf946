"""The mean of a column of marks, one for each item of a test, as a metric like any other."""

from __future__ import annotations

from returns.result import Success

from foldwise.metrics.core.definition import Definition, definition
from foldwise.metrics.core.means import count_mean, mean_shape, mean_value
from foldwise.metrics.core.readers import NUMBERS, NumberRows
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.traits import UNBOUNDED, UNIT, Bounds, Traits, read_traits
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Numbers, widened
from foldwise.support.options import Goal
from foldwise.support.records import Applied


def mean_mark(goal: Goal | None, bounds: Bounds) -> Definition:
    """Marks need no truth, so the metric passes over its first column and takes the second."""
    read = NUMBERS.requiring(Applied(_within, bounds))
    count, shape = count_mean(_as_floats), mean_shape(_as_floats, bounds)
    return definition("mean", Summariser(read, count), mean_value, Traits(goal, bounds), shape)


def bounds_of(given: Bounds | None, *columns: Numbers) -> Outcome[Bounds]:
    """The bounds that were given. Without any, marks that all lie from 0 to 1 have that range."""
    if given is not None:
        return read_traits(None, given).map(lambda traits: traits.bounds)
    are_shares = all(((each >= 0) & (each <= 1)).all() for each in columns)
    return Success(UNIT if are_shares else UNBOUNDED)


def _as_floats(_: Numbers, marks: Numbers) -> Floats:
    return widened(marks)


def _within(bounds: Bounds, rows: NumberRows) -> Outcome[None]:
    least, greatest = bounds
    reason = f"is outside the bounds {least:g} to {greatest:g}; mend the mark, or widen them"
    return rows.forbid("predicted", (rows.predicted < least) | (rows.predicted > greatest), reason)
