"""Intervals and comparisons for a column of marks, one for each item of a test."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from returns.result import Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column, Number
from foldwise.estimates import Interval
from foldwise.inference.checks import valid_level
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import comparison_of
from foldwise.inference.intervals import interval_of
from foldwise.inference.sampling import Facts, sampling_of
from foldwise.inference.scored import Scored, renamed, scored_on
from foldwise.inference.study import Study
from foldwise.metrics.core.marks import metric_of_marks, read_marks, traits_of_marks
from foldwise.metrics.core.traits import Bounds, Traits
from foldwise.problems import BadArgument, EmptyInput
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import Floats, Numbers
from foldwise.training.fitting import some_weights


def mean_of(
    values: Column[Number | None],
    *,
    level: float = 0.95,
    groups: Column[object] | None = None,
    weights: Column[float] | None = None,
    strata: Column[object] | None = None,
    times: Column[object] | None = None,
    bounds: Bounds | None = None,
    proxy: Column[Number] | None = None,
) -> Outcome[Interval]:
    """The mean of a column of marks, with its interval.

    `bounds` are the least and the greatest mark that an item could get, and the interval allows for
    one more item at each. Without them, marks that all lie from 0 to 1 have that range. Pass
    `groups` if items come in clusters, such as questions on one passage, `strata` if they come from
    a fixed set of tasks, and `times` if marks may run in streaks. It fails on a missing mark, and
    on a single group.

    With a `proxy`, such as a cheap judge's mark for every item, only a random few need a true mark,
    and the rest are gaps. It then fails on too few true marks, and if they are plainly not random.

    >>> print(fw.mean_of([1] * 18 + [0] * 2).unwrap())
    0.9000 (95% interval 0.6830 to 0.9877, Clopper-Pearson)
    """
    return Result.do(
        interval
        for confidence in valid_level(level)
        for study in _study(
            {"values": values}, [proxy], bounds, weights, Facts(groups, strata, times)
        )
        for interval in interval_of(study, confidence)
    )


def compare_means(
    first: Column[Number | None],
    second: Column[Number | None],
    *,
    level: float = 0.95,
    groups: Column[object] | None = None,
    weights: Column[float] | None = None,
    strata: Column[object] | None = None,
    times: Column[object] | None = None,
    bounds: Bounds | None = None,
    proxy: tuple[Column[Number], Column[Number]] | None = None,
) -> Outcome[Comparison]:
    """The mean of `first` less the mean of `second`, two columns of marks for the same items.

    The test is paired, and identical columns give a difference of 0 and p = 1. The keywords and the
    failures are those of `mean_of`, but `proxy` is a pair, with a column for each model.

    >>> compared = fw.compare_means([1] * 90 + [0] * 10, [1] * 78 + [0] * 22).unwrap()
    >>> round(compared.difference.estimate, 2), compared.significant
    (0.12, True)
    """
    columns, facts = {"first": first, "second": second}, Facts(groups, strata, times)
    is_pair = proxy is None or (isinstance(proxy, tuple | list) and len(proxy) == 2)
    return Result.do(
        comparison
        for confidence in valid_level(level)
        for _ in ensure(
            is_pair, BadArgument("proxy", "must be a pair of columns, one for each model")
        )
        for study in _study(columns, proxy or (None, None), bounds, weights, facts)
        for comparison in comparison_of(study, confidence)
    )


def _study(
    columns: Mapping[str, object],
    proxies: Sequence[object],
    bounds: Bounds | None,
    weights: object,
    facts: Facts,
) -> Outcome[Study]:
    """Each column under a metric that has the bounds of them all."""

    def scored(name: str, marks: Numbers, traits: Traits) -> Outcome[Scored]:
        made = scored_on(
            metric_of_marks(traits, marks), np.arange(len(marks)), marks, None, weights
        )
        return made.alt(renamed(name, "actual", "predicted"))

    return Result.do(
        Study(models, sampling)
        for marks, checked in columns_of_marks(columns, proxies, weights)
        for traits in traits_of_marks(None, bounds, marks, checked)
        for models in collect(scored(name, each, traits) for name, each in marks.items())
        for sampling in sampling_of(models[0], facts, columns)
    )


def columns_of_marks(
    columns: Mapping[str, object], proxies: Sequence[object], weights: object
) -> Outcome[tuple[dict[str, Numbers], Floats | None]]:
    """Columns of marks for the same items, each with any proxy, and their weights."""
    return Result.do(
        (dict(zip(columns, marks, strict=True)), checked)
        for marks in collect(map(read_marks, columns, columns.values(), proxies))
        for checked in some_weights(weights)
        for lengths in Success(dict(zip(columns, map(len, marks), strict=True)))
        for _ in same_length(**{**lengths, "weights": None if checked is None else len(checked)})
        for _ in same_order(**{**columns, "weights": weights})
        for _ in ensure(len(marks[0]), EmptyInput(next(iter(columns))))
    )
