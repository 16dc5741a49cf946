"""The mean of a column of marks, one for each item of a test, as a metric like any other."""

from __future__ import annotations

from collections.abc import Mapping

from returns.result import Result

from foldwise.columns.numbers import read_numbers
from foldwise.metrics.core.definition import Definition, definition
from foldwise.metrics.core.means import count_mean, mean_shape, mean_value
from foldwise.metrics.core.proxy import beside_proxy, corrected_mean
from foldwise.metrics.core.readers import NUMBERS
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.traits import UNBOUNDED, UNIT, Bounds, Traits, read_traits
from foldwise.problems import BadValue
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import Floats, Numbers, first_true, widened
from foldwise.support.options import Goal


def mean_mark(traits: Traits) -> Definition:
    """Marks need no truth, so the metric passes over its first column and takes the second."""
    count, shape = count_mean(_as_floats), mean_shape(_as_floats, traits.bounds)
    return definition("mean", Summariser(NUMBERS, count), mean_value, traits, shape)


def metric_of_marks(traits: Traits, marks: Numbers) -> Definition:
    """The metric for what `read_marks` gave."""
    return mean_mark(traits) if marks.ndim == 1 else corrected_mean(traits)


def read_marks(argument: str, marks: object, proxy: object = None) -> Outcome[Numbers]:
    """A column of marks. With a proxy they may have gaps, and it stands beside them."""
    return read_numbers(argument, marks) if proxy is None else beside_proxy(argument, marks, proxy)


def traits_of_marks(
    goal: Goal | None, bounds: Bounds | None, columns: Mapping[str, Numbers], weights: Floats | None
) -> Outcome[Traits]:
    """Without `bounds`, marks that all lie from 0 to 1 have that range. No mark may lie outside."""
    counted = True if weights is None else weights > 0

    def outside(marks: Numbers, bounds: Bounds) -> int | None:
        own = marks if marks.ndim == 1 else marks[:, 0]
        return first_true(((own < bounds[0]) | (own > bounds[1])) & counted)

    def within(name: str, bounds: Bounds) -> Outcome[None]:
        row = outside(columns[name], bounds)
        reason = (
            f"is outside the bounds {bounds[0]:g} to {bounds[1]:g}; mend the mark, or widen them"
        )
        return ensure(row is None, BadValue(name, row or 0, reason))

    if bounds is None:
        are_shares = all(outside(each, UNIT) is None for each in columns.values())
        return read_traits(goal, UNIT if are_shares else UNBOUNDED)
    return Result.do(
        traits
        for traits in read_traits(goal, bounds)
        for _ in collect(within(name, traits.bounds) for name in columns)
    )


def _as_floats(_: Numbers, marks: Numbers) -> Floats:
    return widened(marks)
