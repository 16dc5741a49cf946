"""Whether one way of training beats another, on the same folds."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from returns.result import Result, Success

from foldwise.columns.column import Column
from foldwise.columns.listing import same_cells
from foldwise.estimates import Interval
from foldwise.evaluation.agreement import given, same_ground
from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.checks import denoised, valid_level, varies
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import Difference, comparison_of, no_difference, noted
from foldwise.inference.distributions import normal_reach, student_below, student_reach
from foldwise.inference.folds.held_out import Pooled
from foldwise.inference.folds.mean_interval import NADEAU_BENGIO
from foldwise.inference.folds.scores import CORRECTED_VARIANCE, FoldScores, fold_scores
from foldwise.inference.study import Study
from foldwise.metrics.core.scoring import same_step
from foldwise.problems import Undefined
from foldwise.results import Outcome, ensure, is_success, problem_in
from foldwise.support.options import Goal

T = TypeVar("T")
P = TypeVar("P")
U = TypeVar("U")
Q = TypeVar("Q")

_TOTALS = Undefined("A test of the held-out rows", "this metric is a total; use a mean over rows")


def compare_evaluations(
    first: Evaluation[T, P],
    second: Evaluation[U, Q],
    name: str,
    *,
    level: float = 0.95,
    groups: Column[object] | None = None,
) -> Outcome[Comparison]:
    """The corrected resampled t-test, two-sided, of one metric in two evaluations.

    Folds can agree by luck or by design, so the held-out rows are compared too, and the wider
    result stands. With one fold, or the same difference in each, the rows alone decide. So an
    unchanged model has a difference of 0 and p = 1, and a constant loss on many rows is shown.
    `groups` are as in `mean_interval`. It fails unless both used the same folds, truth and weights.

    >>> rows, folds = range(12), fw.k_fold(12, 4, seed=0).unwrap()
    >>> line, mean = (
    ...     fw.evaluate(trainer, rows, rows, folds, {"MAE": fw.mean_absolute_error}).unwrap()
    ...     for trainer in (fw.linear_regression, fw.predict_mean)
    ... )
    >>> fw.compare_evaluations(line, mean, "MAE").unwrap().verdict().unwrap().name
    'BETTER'
    """
    return Result.do(
        replace(comparison, goal=goal_of(both))
        for confidence in valid_level(level)
        for one in fold_scores(first, name, groups, "first")
        for other in fold_scores(second, name, groups, "second")
        for _ in same_ground(one.evaluation, other.evaluation, name)
        for both in Success(sharing([one, other]))
        for comparison in compared(both[0], both[1], confidence)
    )


def sharing(entries: Sequence[FoldScores]) -> list[FoldScores]:
    """Evaluations on the same ground, each with any groups and metric that another of them has.

    One that was loaded without its metric takes another's only if that gives its stored scores.
    """
    name = entries[0].name
    metrics = (each.evaluation._metric(name) for each in entries)
    metric = next(filter(is_success, metrics), entries[0].evaluation._metric(name))
    groups = next((each.groups for each in entries if each.groups is not None), None)

    def completed(entry: FoldScores) -> FoldScores:
        own = entry.evaluation
        if problem_in(own._metric(name)):
            own = metric.bind(lambda lent: given(entry.evaluation, name, lent)).value_or(own)
        return replace(
            entry, evaluation=own, groups=groups if entry.groups is None else entry.groups
        )

    return list(map(completed, entries))


def goal_of(entries: Sequence[FoldScores]) -> Goal | None:
    """The direction that the metric declares in any of these."""
    return next((each.traits.goal for each in entries if each.traits.goal), None)


def compared(first: FoldScores, second: FoldScores, level: float) -> Outcome[Comparison]:
    """By the folds or by the rows, whichever leaves more doubt."""
    if _unchanged(first, second):
        return Success(no_difference(level))
    if len(first.scores) == 1:
        return _as_test_set(first, second, level)
    by_rows = _by_rows(first, second, level)

    def checked(by_folds: Comparison) -> Comparison:
        if why := problem_in(by_rows):
            return noted(by_folds, (*first.notes, first.alone(why)))
        return max(noted(by_folds, first.notes), by_rows.unwrap(), key=_width)

    return corrected_t_test(first, second, level).map(checked).lash(lambda _: by_rows)


def _width(comparison: Comparison) -> float:
    return comparison.difference.high - comparison.difference.low


def _unchanged(first: FoldScores, second: FoldScores) -> bool:
    """Equal scores are not enough: two models can be wrong on as many rows, but on other ones."""
    return first.scores == second.scores and all(
        same_step(one.predicted, other.predicted) or same_cells(one.predicted, other.predicted)
        for one, other in zip(first.evaluation.results, second.evaluation.results, strict=True)
    )


def corrected_t_test(first: FoldScores, second: FoldScores, level: float) -> Outcome[Comparison]:
    """The paired t-test with Nadeau and Bengio's variance. It fails if that is zero."""
    gaps = [one - other for one, other in zip(first.scores, second.scores, strict=True)]
    size = max(map(abs, (*first.scores, *second.scores)))

    def test(error: float) -> Comparison:
        gap = denoised(statistics.mean(gaps), size)
        reach, t = student_reach(level, first.degrees) * error, gap / error
        difference = Interval(gap, gap - reach, gap + reach, level, NADEAU_BENGIO)
        p_value = 2 * student_below(-abs(t), first.degrees)
        return Comparison(difference, t, p_value, "corrected resampled t-test")

    return Result.do(
        test(error)
        for error in first.error_of(gaps)
        for _ in varies(CORRECTED_VARIANCE, error, size, "the difference is the same in every fold")
    )


def _as_test_set(first: FoldScores, second: FoldScores, level: float) -> Outcome[Comparison]:
    return Result.do(
        made
        for one in first.pooled
        for other in second.pooled
        for made in comparison_of(Study([one.evidence, other.evidence], one.sampling), level)
    )


def _by_rows(first: FoldScores, second: FoldScores, level: float) -> Outcome[Comparison]:
    """The gap between the means, with the error that it would have on a test set of these rows."""

    def about_gap(rows: Interval, units: int) -> Outcome[Comparison]:
        reach = max(rows.high - rows.estimate, rows.estimate - rows.low)
        error = reach / normal_reach(rows.level)
        difference = Difference(
            first.mean, second.mean, first.traits.bounds, error, units, math.inf
        )
        made = difference.tested(level, "paired test of the held-out rows")
        return made.map(lambda it: noted(it, (*first.order_notes, *rows.notes)))

    return Result.do(
        comparison
        for one in first.pooled
        for other in second.pooled
        for _ in ensure(not (_is_total(first, one) and _is_total(second, other)), _TOTALS)
        for rows in _as_test_set(first, second, 0.95)
        for comparison in about_gap(rows.difference, len(one.evidence.sample))
    )


def _is_total(folds: FoldScores, rows: Pooled) -> bool:
    """Such a score grows with the rows, and so does its error."""
    score = rows.all.estimate.value
    return folds.is_unlike(score) and math.isclose(score, math.fsum(folds.scores))
