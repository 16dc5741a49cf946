"""The intervals of a report or an evaluation, and the comparison of two."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

from returns.result import Result

from foldwise.columns.column import Column
from foldwise.estimates import Interval
from foldwise.evidence.by_id import with_groups
from foldwise.evidence.contest import interval_for
from foldwise.evidence.evidence import Evidence
from foldwise.evidence.judged import Judged, evidence_of, holding
from foldwise.evidence.pairing import paired
from foldwise.inference.checks import valid_level
from foldwise.inference.comparison import Comparison
from foldwise.inference.resampling.resamples import RESAMPLES, read_plan
from foldwise.inference.sampling import Facts
from foldwise.results import Outcome
from foldwise.support.progress import tracked

J = TypeVar("J", bound=Judged)


def with_intervals(
    scored: J,
    *,
    seed: int = 0,
    resamples: int = RESAMPLES,
    level: float = 0.95,
    groups: Column[object] | None = None,
    strata: Column[object] | None = None,
    times: Column[object] | None = None,
    progress: bool = False,
) -> Outcome[J]:
    """The same report or evaluation, with an interval, or the reason for none, on each metric.

    Each is that of `mean_interval`. Any `groups`, `strata` and `times` stay with the result, for
    every later comparison, subgroup, page and file. `seed` and `resamples` matter only to a metric
    that has to be resampled.

    >>> report = fw.binary_report([1, 1, 1, 1, 0], [1, 1, 1, 0, 0], positive=1).unwrap()
    >>> print(fw.with_intervals(report).unwrap().interval("recall").unwrap())
    0.7500 (95% interval 0.1941 to 0.9937, Clopper-Pearson)
    """

    def attached(evidence: Evidence, level: float) -> Evidence:
        entries = evidence.entries
        shown = tracked(entries, total=len(entries), unit="interval", show=progress)
        made = (replace(each, interval=interval_for(evidence, each, level)) for each in shown)
        return replace(evidence, entries=tuple(made))

    return Result.do(
        holding(scored, attached(replace(told, plan=replace(plan, progress=False)), confidence))
        for evidence in evidence_of("scored", scored)
        for confidence in valid_level(level)
        for plan in read_plan(resamples, seed, progress)
        for told in evidence.telling(Facts(groups, strata, times))
    )


def mean_interval(
    evaluation: Judged, name: str, *, level: float = 0.95, groups: Column[object] | None = None
) -> Outcome[Interval]:
    """An interval about the mean of the folds, for how models trained on these rows do on new data.

    Each end is the farther of two. One is that of `confidence_interval` on the held-out rows, each
    counted once, with 1.75 times the variance. The other comes from the spread of the folds, with
    Nadeau and Bengio's correction. Folds that follow time get a variance that allows for streaks,
    and a report or a single fold is a test set. `groups` has a label for each row of `y`, and
    defaults to those that the evaluation knows. It fails if any fold's score did.

    >>> y, folds = [1, 1, 1, 0] * 50, fw.k_fold_sequential(200, 5).unwrap()
    >>> run = fw.evaluate(fw.predict_constant(1), y, y, folds, {"accuracy": fw.accuracy}).unwrap()
    >>> print(fw.mean_interval(run, "accuracy").unwrap())
    0.7500 (95% interval 0.6603 to 0.8263, rows and folds)
    """
    return Result.do(
        interval
        for confidence in valid_level(level)
        for evidence in evidence_of("evaluation", evaluation, groups)
        for entry in evidence.entry(name)
        for interval in interval_for(evidence, entry, confidence)
    )


def compare_evaluations(
    first: Judged,
    second: Judged,
    name: str,
    *,
    level: float = 0.95,
    groups: Column[object] | None = None,
) -> Outcome[Comparison]:
    """The paired, two-sided test of one metric in two evaluations, or in two reports.

    Reports get the test of `compare`. Across folds, the corrected resampled t-test is made too,
    and whichever leaves more doubt stands. An unchanged model has a difference of 0 and p = 1. Rows
    are paired by their ids if both have those, and else by position. `groups` are as in
    `mean_interval`. It fails unless both have the same rows, folds, weights and metric.

    >>> rows, folds = range(12), fw.k_fold(12, 4, seed=0).unwrap()
    >>> line, mean = (
    ...     fw.evaluate(trainer, rows, rows, folds, {"MAE": fw.mean_absolute_error}).unwrap()
    ...     for trainer in (fw.linear_regression, fw.predict_mean)
    ... )
    >>> fw.compare_evaluations(line, mean, "MAE").unwrap().verdict().unwrap().name
    'BETTER'
    """
    return Result.do(
        comparison
        for confidence in valid_level(level)
        for one in evidence_of("first", first, groups)
        for bare in evidence_of("second", second)
        for other in with_groups(one, bare, groups)
        for contest in paired([one, other], name)
        for comparison in contest.comparison(0, 1, confidence)
    )
