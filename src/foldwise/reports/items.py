"""The report of a test whose items each have a mark, and no truth to set a prediction against."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from returns.result import Result, Success

from foldwise.columns.alignment import order_of
from foldwise.columns.column import Column, Number
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.truth import Truth
from foldwise.inference.means import columns_of_marks
from foldwise.inference.sampling import Facts
from foldwise.metrics.core.marks import metric_of_marks, traits_of_marks
from foldwise.metrics.core.scoring import score_one
from foldwise.metrics.core.traits import Bounds
from foldwise.problems import BadArgument
from foldwise.reports.report import Report
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import Floats, Indices, Numbers, widened
from foldwise.support.options import Goal


def item_report(
    marks: Mapping[str, Column[Number | None]],
    *,
    goal: Goal | None,
    bounds: Bounds | None = None,
    proxy: Mapping[str, Column[Number]] | None = None,
    weights: Column[float] | None = None,
    groups: Column[object] | None = None,
    strata: Column[object] | None = None,
    times: Column[object] | None = None,
    ids: Column[object] | None = None,
) -> Outcome[Report]:
    """A report of one model, whose metrics are the means of these columns of marks.

    `goal` says which way is better. Two reports with `ids` are paired by those, in any order. A
    repeated id is several samples of one item, which share that item's weight. `proxy` maps some of
    the names to a cheap judge's marks. The other keywords are those of `mean_of`.

    >>> marks, ids = {"passed": [1, 1, 1, 0]}, ["a", "a", "a", "b"]
    >>> fw.item_report(marks, goal="maximise", ids=ids).unwrap().value("passed")
    <Success: 0.5>
    """
    are_named = isinstance(marks, Mapping) and marks and all(isinstance(it, str) for it in marks)
    unnamed = BadArgument(
        "marks", 'must map one or more names to columns, as in {"passed": passed}'
    )
    stray = BadArgument("proxy", "must map some of the names in marks to columns")
    proxies, facts = {} if proxy is None else proxy, Facts(groups, strata, times, ids)
    return Result.do(
        Report("Marks", evidence.rows, evidence)
        for _ in ensure(are_named, unnamed)
        for _ in ensure(isinstance(proxies, Mapping) and proxies.keys() <= marks.keys(), stray)
        for columns, checked in columns_of_marks(marks, list(map(proxies.get, marks)), weights)
        for rows in Success(len(next(iter(columns.values()))))
        for items in Facts(ids=ids).sampling(rows, marks).map(lambda it: it.groups)
        for truth in Success(Truth(np.arange(rows), _shared(checked, items)))
        for entries in collect(_entry(*each, truth, goal, bounds) for each in columns.items())
        for order in Success(order_of(next(iter(marks.values()))))
        for evidence in Evidence(truth, entries, order, of_marks=True).telling(facts)
    )


def _shared(weights: Floats | None, items: Indices | None) -> Floats | None:
    """Each item counts once, however many samples it has. One of no weight is not among those."""
    counted = None if weights is None else weights > 0
    samples = None if items is None else np.bincount(items, counted)[items]
    if samples is None or not np.ptp(samples):
        return None if weights is None else weights.copy()
    return widened((1.0 if weights is None else weights) / np.maximum(samples, 1))


def _entry(
    name: str, marks: Numbers, truth: Truth[object], goal: Goal | None, bounds: Bounds | None
) -> Outcome[Entry]:
    return Result.do(
        Entry(name, metric, (marks.copy(),), (Success(score),))
        for traits in traits_of_marks(goal, bounds, {name: marks}, truth.weights)
        for metric in Success(metric_of_marks(traits, marks))
        for score in score_one(metric, truth.y, marks, truth.weights)
    )
