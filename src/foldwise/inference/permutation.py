"""Whether a score is better than chance, judged by shuffling the truth."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import mean
from typing import Any, NotRequired, TypedDict, TypeVar, Unpack, overload

import numpy as np
from returns.result import Result

from foldwise.columns.column import Column, Number
from foldwise.columns.containers import is_from
from foldwise.columns.rows import take_rows
from foldwise.estimates import Interval
from foldwise.inference.checks import ROUNDING, enough_draws, valid_level, varies
from foldwise.inference.comparison import Comparison
from foldwise.inference.sampling import Facts, sampling_of
from foldwise.inference.scored import Judge, Scored, scored_on
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import (
    Metric,
    ScoreFunction,
    WeightedMetric,
    WeightedScoreFunction,
)
from foldwise.metrics.core.traits import Traits, traits_of
from foldwise.problems import PartFailed
from foldwise.results import Outcome, traverse
from foldwise.support.arrays import Floats, Indices
from foldwise.support.options import Goal, valid_seed
from foldwise.support.progress import tracked

T = TypeVar("T")
P = TypeVar("P")


class _Shuffling(TypedDict):
    goal: NotRequired[Goal | None]
    permutations: int
    seed: int
    level: NotRequired[float]
    groups: NotRequired[Column[object] | None]
    progress: NotRequired[bool]


# The overloads tie `positive` to score functions, and `weights` to those that take them.
@overload
def permutation_test(
    metric: Metric[T, P], actual: Column[T], predicted: P, **options: Unpack[_Shuffling]
) -> Outcome[Comparison]: ...
@overload
def permutation_test(
    metric: WeightedMetric[T, P],
    actual: Column[T],
    predicted: P,
    *,
    weights: Column[float] | None,
    **options: Unpack[_Shuffling],
) -> Outcome[Comparison]: ...
@overload
def permutation_test(
    metric: ScoreFunction[T],
    actual: Column[T],
    predicted: Column[Number],
    *,
    positive: T,
    **options: Unpack[_Shuffling],
) -> Outcome[Comparison]: ...
@overload
def permutation_test(
    metric: WeightedScoreFunction[T],
    actual: Column[T],
    predicted: Column[Number],
    *,
    positive: T,
    weights: Column[float] | None,
    **options: Unpack[_Shuffling],
) -> Outcome[Comparison]: ...
def permutation_test(
    metric: Judge,
    actual: Column[object],
    predicted: object,
    *,
    goal: Goal | None = None,
    permutations: int,
    seed: int,
    level: float = 0.95,
    positive: object = None,
    groups: Column[object] | None = None,
    weights: Column[float] | None = None,
    progress: bool = False,
) -> Outcome[Comparison]:
    """Test, one-sidedly, whether predictions on a test set beat the same predictions shuffled.

    The statistic is the score. The difference is its lead over the mean shuffle, and the interval
    its lead over the central shuffles. With `groups`, rows are shuffled within their group. It
    fails if shuffling changes nothing, as with a constant prediction. `goal` may be left out if
    the metric declares one.

    >>> y = [0, 1] * 20
    >>> tested = fw.permutation_test(fw.accuracy, y, y, permutations=99, seed=0)
    >>> tested.unwrap().p_value
    0.01
    """
    plan = Shuffles(name_of(metric), traits_of(metric), goal, permutations, seed, level, progress)
    return Result.do(
        comparison
        for _ in plan.check()
        for scored in scored_on(metric, actual, predicted, positive, weights)
        for blocks in sampling_of(scored, Facts(groups=groups)).map(lambda it: it.groups)
        for comparison in plan.run(
            scored.estimate.value, len(scored.rows), blocks, _against(scored)
        )
    )


@dataclass(frozen=True)
class Shuffles:
    """The settings of a permutation test of the metric with this name and these traits."""

    name: str
    traits: Traits
    goal: Goal | None
    permutations: int
    seed: int
    level: float
    progress: bool

    def check(self) -> Outcome[None]:
        return Result.do(
            None
            for _ in self.traits.sign(self.goal)
            for _ in valid_seed(self.seed)
            for level in valid_level(self.level)
            for _ in enough_draws("permutations", self.permutations, level)
        )

    def run(
        self,
        observed: float,
        length: int,
        blocks: Indices | None,
        score: Callable[[Indices], Outcome[float]],
    ) -> Outcome[Comparison]:
        generator = np.random.default_rng(self.seed)

        def shuffled(number: int) -> Outcome[float]:
            order = _within(generator.permutation(length), blocks)
            return score(order).alt(lambda problem: PartFailed("shuffle", number, problem))

        numbers = tracked(
            range(self.permutations), total=self.permutations, unit="shuffle", show=self.progress
        )
        return traverse(shuffled, numbers).bind(lambda null: self._judge(observed, np.array(null)))

    @np.errstate(all="ignore")
    def _judge(self, observed: float, null: Floats) -> Outcome[Comparison]:
        leads, level = observed - null, float(self.level)
        sign = self.traits.sign(self.goal).unwrap()  # `check` has passed.
        as_good = int(np.count_nonzero(sign * leads <= ROUNDING * abs(observed)))
        p_value, method = (as_good + 1) / (len(null) + 1), "one-sided permutation test"

        def comparison(_: None) -> Comparison:
            low, high = np.quantile(leads, [(1 - level) / 2, (1 + level) / 2]).tolist()
            lead = Interval(mean(leads.tolist()), low, high, level, "lead over shuffles", len(null))
            lead = replace(lead, notes=self.traits.notes(self.name, self.goal))
            return Comparison(
                lead,
                observed,
                p_value,
                method,
                "the model",
                "chance",
                one_sided=True,
                goal=self.goal or self.traits.goal,
            )

        why = "shuffling never changes the score"
        return varies(
            "The permutation test", float(np.abs(leads).max() + np.ptp(leads)), observed, why
        ).map(comparison)


def _against(scored: Scored) -> Callable[[Indices], Outcome[float]]:
    """Weights stay with the truth, and the predictions move."""
    actual = take_rows(scored.actual, scored.rows)
    predicted = take_rows(scored.predicted, scored.rows)
    return lambda order: scored.score_columns(actual, moved(predicted, order)).map(
        lambda score: score.value
    )


def _within(order: Indices, blocks: Indices | None) -> Indices:
    """The shuffle, with each row kept inside its block."""
    if blocks is None:
        return order
    confined = np.empty_like(order)
    confined[np.argsort(blocks, kind="stable")] = order[np.argsort(blocks[order], kind="stable")]
    return confined


def moved(column: Any, order: Indices) -> Any:  # Any: pandas is optional.
    """The values in a new order. A pandas index stays put, or this would pass for a mistake."""
    moved = take_rows(column, order)
    return (
        moved.set_axis(column.index) if is_from(column, "pandas", "Series", "DataFrame") else moved
    )
