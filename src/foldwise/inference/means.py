"""Intervals and comparisons for a column of marks, one for each item of a test."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from returns.result import Result

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column, Number
from foldwise.columns.numbers import read_numbers
from foldwise.estimates import Interval
from foldwise.inference.checks import valid_level
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import comparison_of
from foldwise.inference.intervals import interval_of
from foldwise.inference.sampling import sampling_of
from foldwise.inference.scored import Scored, renamed, scored_on
from foldwise.inference.study import Study
from foldwise.metrics.core.definition import Definition
from foldwise.metrics.core.marks import bounds_of, mean_mark
from foldwise.metrics.core.traits import UNBOUNDED, Bounds
from foldwise.results import Outcome, collect


def mean_of(
    values: Column[Number],
    *,
    level: float = 0.95,
    groups: Column[object] | None = None,
    weights: Column[float] | None = None,
    strata: Column[object] | None = None,
    bounds: Bounds | None = None,
) -> Outcome[Interval]:
    """The mean of a column of marks, with its interval.

    `bounds` are the least and the greatest mark that an item could get, and the interval allows for
    one more item at each. Without them, marks that all lie from 0 to 1 have that range. Pass
    `groups` if items come in clusters, such as questions on one passage, and `strata` if they come
    from a fixed set of tasks. It fails on a missing mark, and on a single group.

    >>> print(fw.mean_of([1] * 18 + [0] * 2).unwrap())
    0.9000 (95% interval 0.6830 to 0.9877, Clopper-Pearson)
    """
    return Result.do(
        interval
        for confidence in valid_level(level)
        for (scored,) in _scored({"values": values}, bounds, weights)
        for sampling in sampling_of(scored, groups, strata).alt(renamed("values", "actual"))
        for interval in interval_of(Study([scored], sampling), confidence)
    )


def compare_means(
    first: Column[Number],
    second: Column[Number],
    *,
    level: float = 0.95,
    groups: Column[object] | None = None,
    weights: Column[float] | None = None,
    strata: Column[object] | None = None,
    bounds: Bounds | None = None,
) -> Outcome[Comparison]:
    """The mean of `first` less the mean of `second`, two columns of marks for the same items.

    The test is paired, and identical columns give a difference of 0 and p = 1. The keywords and
    the failures are those of `mean_of`.

    >>> compared = fw.compare_means([1] * 90 + [0] * 10, [1] * 78 + [0] * 22).unwrap()
    >>> round(compared.difference.estimate, 2), compared.significant
    (0.12, True)
    """
    return Result.do(
        comparison
        for confidence in valid_level(level)
        for both in _scored({"first": first, "second": second}, bounds, weights)
        for sampling in sampling_of(both[0], groups, strata).alt(renamed("first", "actual"))
        for comparison in comparison_of(Study(both, sampling), confidence)
    )


def _scored(
    columns: Mapping[str, Column[Number]], bounds: Bounds | None, weights: object
) -> Outcome[tuple[Scored, ...]]:
    """Each column under the one metric that has the bounds of them all."""

    def scored(name: str, metric: Definition) -> Outcome[Scored]:
        made = scored_on(metric, columns[name], columns[name], None, weights)
        return made.alt(renamed(name, "actual", "predicted"))

    return Result.do(
        each
        for marks in collect(read_numbers(name, column) for name, column in columns.items())
        for _ in same_length(**dict(zip(columns, map(len, marks), strict=True)))
        for _ in same_order(**columns)
        for kept in collect(scored(name, mean_mark(None, UNBOUNDED)) for name in columns)
        for range in bounds_of(bounds, *(np.asarray(each.sample.predicted) for each in kept))
        for each in collect(scored(name, mean_mark(None, range)) for name in columns)
    )
