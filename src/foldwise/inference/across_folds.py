"""Inference on fold scores, which are dependent because the folds share training rows.

Nadeau and Bengio's correction replaces the variance of a mean of J scores, s² / J, with
s² (1 / J + test rows / training rows).
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.estimates import Interval
from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.checks import an_instance, denoised, valid_level, varies
from foldwise.inference.comparison import Comparison
from foldwise.inference.distributions import student_below, student_reach
from foldwise.metrics.core.scoring import same_metric
from foldwise.metrics.core.traits import traits_of
from foldwise.problems import BadArgument, Undefined, shown
from foldwise.results import Outcome, ensure, guarded

# Any: with `object`, mypy would demand metrics of objects from an `evaluate` call written inline.
AnyEvaluation: TypeAlias = Evaluation[Any, Any]

_METHOD = "Nadeau-Bengio"
_TEST = "corrected resampled t-test"


def mean_interval(
    evaluation: AnyEvaluation, name: str, *, level: float = 0.95
) -> Outcome[Interval]:
    """The corrected t interval for a cross-validated mean. It may pass the metric's own bounds.

    It fails if any fold's score did, with a single fold, and if all folds score the same.

    >>> folds, metrics = fw.k_fold_sequential(6, 3).unwrap(), {"MAE": fw.mean_absolute_error}
    >>> run = fw.evaluate(fw.predict_constant(0), range(6), range(6), folds, metrics).unwrap()
    >>> print(fw.mean_interval(run, "MAE").unwrap())
    2.5000 (95% interval -5.3555 to 10.3555, Nadeau-Bengio)
    """
    return Result.do(
        _interval(scores, error, confidence, marked)
        for confidence in valid_level(level)
        for _ in an_instance("evaluation", evaluation, Evaluation)
        for scores in evaluation.scores(name)
        for marked in evaluation.zero_over_zero(name)
        for error in _standard_error("score", scores, max(map(abs, scores)), overlap_of(evaluation))
    )


def compare_evaluations(
    first: AnyEvaluation, second: AnyEvaluation, name: str, *, level: float = 0.95
) -> Outcome[Comparison]:
    """The corrected resampled t-test, two-sided, of one metric in two evaluations.

    It fails unless both used the same folds, truth and weights, and if they differ by the same
    amount in every fold.

    >>> rows, folds = range(12), fw.k_fold(12, 4, seed=0).unwrap()
    >>> line, mean = (
    ...     fw.evaluate(trainer, rows, rows, folds, {"MAE": fw.mean_absolute_error}).unwrap()
    ...     for trainer in (fw.linear_regression, fw.predict_mean)
    ... )
    >>> fw.compare_evaluations(line, mean, "MAE").unwrap().difference.estimate < 0
    True
    """
    return Result.do(
        replace(comparison, goal=traits_of(first._metrics[name]).goal)
        for confidence in valid_level(level)
        for _ in comparable(first, second, name)
        for one in first.scores(name)
        for other in second.scores(name)
        for comparison in corrected_t_test(one, other, overlap_of(first), confidence)
    )


def corrected_t_test(
    first: Sequence[float], second: Sequence[float], overlap: float, level: float
) -> Outcome[Comparison]:
    """The test, on the scores of the same folds."""
    gaps = [one - other for one, other in zip(first, second, strict=True)]
    size = max(map(abs, (*first, *second)))
    if not any(denoised(gap, size) for gap in gaps):
        return Success(Comparison(Interval(0.0, 0.0, 0.0, level, _METHOD), 0.0, 1.0, _TEST))

    def tested(error: float) -> Comparison:
        difference = _interval(gaps, error, level)
        difference = replace(difference, estimate=denoised(difference.estimate, size))
        t = difference.estimate / error
        p_value = 2 * student_below(-abs(t), len(gaps) - 1)
        return Comparison(difference, t, p_value, _TEST)

    return _standard_error("difference", gaps, size, overlap).map(tested)


def overlap_of(evaluation: AnyEvaluation) -> float:
    """Test rows for each training row, over all the folds."""
    trained = sum(len(fold.train) for fold in evaluation.folds)
    return sum(len(result.test) for result in evaluation.results) / trained


def comparable(first: AnyEvaluation, second: AnyEvaluation, name: str) -> Outcome[None]:
    """Fail unless two evaluations measured the same thing on the same rows."""

    def same(what: str, holds: bool) -> Outcome[None]:
        reason = f"differ in their {what}; evaluate all with the same data, folds and metric"
        return ensure(holds, BadArgument("The evaluations", reason))

    return Result.do(
        None
        for _ in an_instance("first", first, Evaluation)
        for _ in an_instance("second", second, Evaluation)
        for _ in same("truth", _same_column(first._data.y, second._data.y))
        for _ in same("weights", _same_column(first._data.weights, second._data.weights))
        for _ in same("folds", first.folds == second.folds)
        for _ in same(
            f"metric {shown(name)}",
            same_metric(first._metrics.get(str(name)), second._metrics.get(str(name))),
        )
    )


def _same_column(first: object, second: object) -> bool:
    cells = [np.asarray(column, object).ravel() for column in (first, second)]
    return guarded("Comparing", lambda: np.array_equal(cells[0], cells[1])).value_or(False)


def _standard_error(
    what: str, values: Sequence[float], size: float, overlap: float
) -> Outcome[float]:
    if len(values) < 2:
        return Failure(Undefined("The corrected variance", "it needs two or more folds"))
    spread = guarded("The spread", lambda: statistics.stdev(values)).value_or(math.inf)
    checked = varies(
        "The corrected variance", spread, size, f"the {what} is the same in every fold"
    )
    return checked.map(lambda _: spread * math.sqrt(1 / len(values) + overlap))


def _interval(values: Sequence[float], error: float, level: float, marked: int = 0) -> Interval:
    centre, reach = statistics.mean(values), student_reach(level, len(values) - 1) * error
    return Interval(centre, centre - reach, centre + reach, level, _METHOD, zero_over_zero=marked)
