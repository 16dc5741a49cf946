"""An interval for a cross-validated mean."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TypeVar

from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.estimates import Interval
from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.checks import valid_level, varies
from foldwise.inference.distributions import normal_reach, student_reach
from foldwise.inference.folds.held_out import SHARED_TRAINING, stretched_to
from foldwise.inference.folds.scores import CORRECTED_VARIANCE, FoldScores, fold_scores
from foldwise.inference.intervals import settled
from foldwise.problems import Problem, Undefined
from foldwise.results import Outcome
from foldwise.support.tables import figure

T = TypeVar("T")
P = TypeVar("P")


NADEAU_BENGIO = "Nadeau-Bengio"


def mean_interval(
    evaluation: Evaluation[T, P],
    name: str,
    *,
    level: float = 0.95,
    groups: Column[object] | None = None,
) -> Outcome[Interval]:
    """An interval about the mean of the folds, for the expected score of this way of training.

    Each end is the farther of two, within the metric's range. One comes from the rows: it is that
    of `confidence_interval` on the held-out predictions, with each row counted once and 1.75 times
    the variance. The other comes from the spread of the folds, with Nadeau and Bengio's correction.

    `groups` has a label for each row of `y`, and defaults to the groups of the evaluation's
    context or folds. It fails if any fold's score did, and with a single fold.

    >>> y, folds = [1, 1, 1, 0] * 50, fw.k_fold_sequential(200, 5).unwrap()
    >>> run = fw.evaluate(fw.predict_constant(1), y, y, folds, {"accuracy": fw.accuracy}).unwrap()
    >>> print(fw.mean_interval(run, "accuracy").unwrap())
    0.7500 (95% interval 0.6603 to 0.8263, rows and folds)
    """
    return Result.do(
        interval
        for confidence in valid_level(level)
        for folds in fold_scores(evaluation, name, groups)
        for interval in default_interval(folds, confidence, regrouped=groups is not None)
    )


def nadeau_bengio(folds: FoldScores, level: float) -> Outcome[Interval]:
    """The corrected t interval. It fails if all folds score the same."""
    mean, size = folds.mean, max(map(abs, folds.scores))
    return Result.do(
        _about_mean(folds, mean - reach, mean + reach, level, NADEAU_BENGIO, folds.notes)
        for error in folds.error_of(folds.scores)
        for _ in varies(CORRECTED_VARIANCE, error, size, "the score is the same in every fold")
        for reach in Success(student_reach(level, len(folds.scores) - 1) * error)
    )


def default_interval(folds: FoldScores, level: float, *, regrouped: bool) -> Outcome[Interval]:
    """From the rows and the folds or, with a note, from the folds alone."""
    saved = None if regrouped else folds.evaluation._saved_interval(folds.name, level)
    if saved is not None:
        return Success(saved)
    # The rows keep the interval from being narrow when a few folds agree by luck. That is the job
    # of Student's t, so beside them the folds need only the normal quantile.
    return Result.do(
        interval
        for error in folds.error_of(folds.scores)
        for wide in folds.pooled.bind(lambda pooled: pooled.interval(level, SHARED_TRAINING))
        .bind(partial(_with_folds, folds, normal_reach(level) * error))
        .lash(partial(_folds_alone, folds, level))
        for interval in settled(wide, folds.traits.bounds)
    )


def _with_folds(folds: FoldScores, reach: float, rows: Interval) -> Outcome[Interval]:
    """The farther end on each side. It fails if the folds vary, and all lie far from the rows."""
    mean = folds.mean
    apart = abs(mean - rows.estimate) > reach and not rows.low <= mean <= rows.high
    if apart and folds.is_unlike(rows.estimate):
        return Failure(_unlike_any_fold(rows))
    about = stretched_to(mean, rows)
    low, high = min(about.low, mean - reach), max(about.high, mean + reach)
    notes = (*folds.order_notes, *rows.notes, *([_differs(rows)] if apart else []))
    return Success(_about_mean(folds, low, high, rows.level, "rows and folds", notes))


def _folds_alone(folds: FoldScores, level: float, why: Problem) -> Outcome[Interval]:
    made = nadeau_bengio(folds, level).alt(lambda _: why)
    return made.map(lambda interval: replace(interval, notes=(*interval.notes, folds.alone(why))))


def _about_mean(
    folds: FoldScores, low: float, high: float, level: float, method: str, notes: tuple[str, ...]
) -> Interval:
    marked = folds.evaluation.zero_over_zero(folds.name).value_or(0)
    return Interval(folds.mean, low, high, level, method, zero_over_zero=marked, notes=notes)


def _differs(rows: Interval) -> str:
    return (
        f"All the held-out rows together score {figure(rows.estimate)}, far from the mean of the "
        "folds, so this metric depends on how the rows are split; use fewer or stratified folds."
    )


def _unlike_any_fold(rows: Interval) -> Problem:
    reason = (
        f"together they score {figure(rows.estimate)}, unlike any one fold, as happens with a "
        "total or with folds that differ in kind; use a mean over rows, or larger, mixed folds"
    )
    return Undefined("The interval from the held-out rows", reason)
