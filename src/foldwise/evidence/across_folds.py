"""What the scores of the folds add to the evidence of the held-out rows.

The folds share training rows, so their scores are related. Nadeau and Bengio's correction replaces
the variance of a mean of J scores, s² / J, with s² (1 / J + test rows / training rows).
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import sub

from returns.result import Failure, Success

from foldwise.estimates import Interval
from foldwise.evidence.held_out import Pooled, stretched_to
from foldwise.inference.checks import denoised, varies
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import Difference, comparison_of, noted
from foldwise.inference.distributions import normal_reach, student_below, student_reach
from foldwise.inference.streaks import COSINES
from foldwise.problems import Problem, Undefined
from foldwise.results import Outcome, guarded
from foldwise.support.tables import figure

_METHOD = "Nadeau-Bengio"
_TOTALS = Undefined("A test of the held-out rows", "this metric is a total; use a mean over rows")


@dataclass(frozen=True)
class FoldScores:
    """A score for each fold. `overlap` is test rows over training rows."""

    scores: tuple[float, ...]
    overlap: float
    degrees: int

    @cached_property
    def mean(self) -> float:
        return statistics.mean(self.scores)

    @cached_property
    def error(self) -> float:
        """The corrected standard error of the mean. It may be infinite."""
        spread = guarded("The spread", lambda: statistics.stdev(self.scores)).value_or(math.inf)
        return spread * math.sqrt(1 / len(self.scores) + self.overlap)

    @property
    def size(self) -> float:
        return max(map(abs, self.scores))

    def is_unlike(self, pooled: float) -> bool:
        """Whether the folds vary and yet all lie to one side of this, as those of a total do."""
        least, most = min(self.scores), max(self.scores)
        return least < most and not least <= pooled <= most

    def is_total(self, pooled: float) -> bool:
        return self.is_unlike(pooled) and math.isclose(pooled, math.fsum(self.scores))

    def interval(self, level: float) -> Outcome[Interval]:
        """The corrected t interval, for a metric whose rows cannot be pooled."""
        reach = student_reach(level, self.degrees) * self.error
        made = Interval(self.mean, self.mean - reach, self.mean + reach, level, _METHOD)
        why = "the score is the same in every fold"
        return varies("The corrected variance", self.error, self.size, why).map(lambda _: made)


def about_mean(folds: FoldScores, rows: Interval, *, in_time: bool) -> Outcome[Interval]:
    """The farther end on each side, of the rows' interval and the folds'.

    The rows keep it from being narrow when a few folds agree by luck. That is the job of Student's
    t, so beside them the folds need only the normal quantile. In time, the rows' own variance has
    already allowed for how periods differ.
    """
    mean, reach = folds.mean, 0.0 if in_time else normal_reach(rows.level) * folds.error
    apart = abs(mean - rows.estimate) > reach and not rows.low <= mean <= rows.high
    if apart and folds.is_unlike(rows.estimate):
        return Failure(_unlike_any_fold(rows))
    about = stretched_to(mean, rows)
    low, high = min(about.low, mean - reach), max(about.high, mean + reach)
    notes = (*rows.notes, *[_differs(rows)] * apart)
    method = rows.method if in_time else "rows and folds"
    return Success(Interval(mean, low, high, rows.level, method, notes=notes))


def corrected_t_test(first: FoldScores, second: FoldScores, level: float) -> Outcome[Comparison]:
    """The paired t-test with the corrected variance. It fails if that is zero."""
    gaps = replace(first, scores=tuple(map(sub, first.scores, second.scores)))
    size, error = max(first.size, second.size), gaps.error

    def test(_: None) -> Comparison:
        gap, reach = denoised(gaps.mean, size), student_reach(level, gaps.degrees) * error
        difference = Interval(gap, gap - reach, gap + reach, level, _METHOD)
        p_value = 2 * student_below(-abs(gap / error), gaps.degrees)
        return Comparison(difference, gap / error, p_value, "corrected resampled t-test")

    why = "the difference is the same in every fold"
    return varies("The corrected variance", error, size, why).map(test)


def rows_test(
    rows: Pooled, pair: tuple[int, int], folds: Sequence[FoldScores], level: float
) -> Outcome[Comparison]:
    """The gap between two means, with the error that it would have on a test set of these rows."""
    (first, second), sampling = (folds[model] for model in pair), rows.study.sampling
    if all(folds[model].is_total(rows.all[model].estimate.value) for model in pair):
        return Failure(_TOTALS)

    def about_gap(seen: Interval) -> Outcome[Comparison]:
        degrees = math.inf if sampling.times is None else COSINES
        reach = max(seen.high - seen.estimate, seen.estimate - seen.low)
        error, bounds = reach / student_reach(seen.level, degrees), rows.all[0].bounds
        difference = Difference(first.mean, second.mean, bounds, error, sampling.length, degrees)
        made = difference.tested(level, sampling.named("paired test of the held-out rows"))
        return made.map(lambda it: noted(it, seen.notes))

    return comparison_of(rows.study, 0.95, *pair).bind(lambda it: about_gap(it.difference))


def more_doubtful(by_folds: Comparison, by_rows: Comparison) -> Comparison:
    """The test with the larger p-value, and the farther end of the two on each side."""
    chosen = max(by_folds, by_rows, key=lambda it: (it.p_value, it.difference.high))
    one, other = by_folds.difference, by_rows.difference
    low, high = min(one.low, other.low), max(one.high, other.high)
    return replace(
        chosen, difference=replace(chosen.difference, low=low, high=high, notes=other.notes)
    )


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
