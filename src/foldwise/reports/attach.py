"""Putting an interval beside each value of a report or an evaluation."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar, overload

from returns.result import Result

from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column
from foldwise.estimates import Interval
from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.checks import an_instance, valid_level
from foldwise.inference.folds.mean_interval import mean_interval
from foldwise.inference.intervals import interval_of
from foldwise.inference.resampling.resamples import Plan, read_plan
from foldwise.inference.sampling import labels_beside, sampling_of
from foldwise.inference.scored import scored_on
from foldwise.inference.study import Study
from foldwise.problems import BadArgument
from foldwise.reports.report import Evidence, Report
from foldwise.results import OK, Outcome, ensure
from foldwise.support.progress import tracked
from foldwise.support.records import FrozenMapping

T = TypeVar("T")
P = TypeVar("P")


@overload
def with_intervals(
    scored: Report,
    *,
    seed: int = 0,
    resamples: int = 1000,
    level: float = 0.95,
    groups: Column[object] | None = None,
    progress: bool = False,
) -> Outcome[Report]: ...
@overload
def with_intervals(
    scored: Evaluation[T, P], *, level: float = 0.95
) -> Outcome[Evaluation[T, P]]: ...
def with_intervals(
    scored: Report | Evaluation[T, P],
    *,
    seed: int = 0,
    resamples: int = 1000,
    level: float = 0.95,
    groups: Column[object] | None = None,
    progress: bool = False,
) -> Outcome[Report | Evaluation[T, P]]:
    """The same report or evaluation, with an interval, or the reason for none, on each metric.

    A report gets `confidence_interval`, with its own weights and any `groups` that you pass;
    `resamples` matters only to a metric that has to be bootstrapped, and the seed is 0 unless you
    give one. An evaluation gets `mean_interval`.

    A report's intervals are for one fitted model on independent rows. Out-of-fold predictions
    are not that: attach intervals to their evaluation instead.

    >>> report = fw.binary_report([1, 1, 1, 1, 0], [1, 1, 1, 0, 0], positive=1).unwrap()
    >>> print(fw.with_intervals(report).unwrap().interval("recall").unwrap())
    0.7500 (95% interval 0.1941 to 0.9937, Clopper-Pearson)
    """
    if isinstance(scored, Evaluation):
        stray = BadArgument("groups", "are for a report; for an evaluation, split by group instead")
        checked = ensure(groups is None, stray).bind(lambda _: valid_level(level))
        return checked.map(lambda confidence: _for_evaluation(scored, confidence))
    return Result.do(
        _for_report(scored, plan, confidence, labels)
        for _ in an_instance("scored", scored, Report, Evaluation)
        for confidence in valid_level(level)
        for plan in read_plan(resamples, seed, progress)
        for labels in (
            OK if groups is None else labels_beside("groups", groups, actual=range(scored.rows))
        )
        for _ in same_order(actual=scored._given, groups=groups)
    )


def _for_evaluation(evaluation: Evaluation[T, P], level: float) -> Evaluation[T, P]:
    intervals = {name: mean_interval(evaluation, name, level=level) for name in evaluation.names}
    return replace(evaluation, _intervals=FrozenMapping(intervals))


def _for_report(report: Report, plan: Plan, level: float, groups: object) -> Report:
    def interval(data: Evidence) -> Outcome[Interval]:
        return Result.do(
            interval
            for scored in scored_on(data.metric, data.actual, data.predicted, None, data.weights)
            for sampling in sampling_of(scored, groups)
            for interval in interval_of(
                Study([scored], sampling, replace(plan, progress=False)), level
            )
        )

    lines = tracked(report._lines, total=len(report._lines), unit="interval", show=plan.progress)
    return replace(
        report, _lines=tuple(replace(it, interval=interval(it.evidence)) for it in lines)
    )
