"""The scores of the folds, which depend on one another because the folds share training rows.

Nadeau and Bengio's correction replaces the variance of a mean of J scores, s² / J, with
s² (1 / J + test rows / training rows).
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from returns.result import Result

from foldwise.columns.encoding import encode
from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.checks import an_instance
from foldwise.inference.folds.held_out import Pooled, held_out, numbered_groups, pooled
from foldwise.inference.sampling import Sampling
from foldwise.metrics.core.traits import Traits
from foldwise.problems import Problem, Undefined
from foldwise.results import Outcome, ensure, guarded
from foldwise.support.arrays import Indices

CORRECTED_VARIANCE = "The corrected variance"

_ONE_FOLD = Undefined(
    CORRECTED_VARIANCE,
    "it needs two or more folds; for one, give its out_of_fold() rows to confidence_interval()",
)
_NOT_POOLED = "each fold names its clusters in its own way; use more folds, or repeat them"
_IN_TIME_ORDER = (
    "These folds follow time, and the interval was made for random folds: it is too narrow if "
    "errors run in streaks or the data drifts, so check the fold scores for a trend."
)


@dataclass(frozen=True, eq=False)
class FoldScores:
    """One metric of an evaluation, with a score in every fold, and the group of each row."""

    evaluation: Evaluation[object, object]
    name: str
    scores: tuple[float, ...]
    traits: Traits
    groups: Indices | None

    @cached_property
    def mean(self) -> float:
        return statistics.mean(self.scores)

    @cached_property
    def pooled(self) -> Outcome[Pooled]:
        return held_out(self.evaluation, self.name, self.groups).bind(pooled)

    @cached_property
    def degrees(self) -> int:
        """The degrees of freedom. Repeating the folds over a few groups adds none."""
        groups = self._sampling.groups
        most = len(self.scores) if groups is None else max(int(groups.max()), 1)
        return min(len(self.scores) - 1, most)

    @cached_property
    def order_notes(self) -> tuple[str, ...]:
        return time_notes(self.evaluation)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Why the spread of these scores may mislead."""
        return (*self.order_notes, *self._sampling.notes(self._sampling.census()))

    def is_unlike(self, pooled: float) -> bool:
        """Whether the folds vary and yet all lie to one side of this, as those of a total do."""
        least, most = min(self.scores), max(self.scores)
        return least < most and not least <= pooled <= most

    def alone(self, why: Problem) -> str:
        """The note on a result that could not allow for the rows."""
        reason = str(why).rstrip(".") if self.traits.pools else _NOT_POOLED
        return f"This rests on the folds alone, and may be too narrow ({reason})."

    def error_of(self, values: Sequence[float]) -> Outcome[float]:
        """The corrected standard error of the mean of one value a fold. It may be infinite."""
        return ensure(len(values) > 1, _ONE_FOLD).map(
            lambda _: _spread(values) * math.sqrt(1 / len(values) + self._overlap)
        )

    @cached_property
    def _overlap(self) -> float:
        results = self.evaluation.results
        return sum(len(each.test) for each in results) / sum(
            each._training_rows for each in results
        )

    @cached_property
    def _sampling(self) -> Sampling:
        if self.groups is None:
            return Sampling(len(self.scores))
        tested = self.groups[self.evaluation._tested()[1]]
        return Sampling(len(tested), groups=encode(tested)[0])


def fold_scores(
    evaluation: Evaluation[object, object], name: str, groups: object, argument: str = "evaluation"
) -> Outcome[FoldScores]:
    """It fails if any fold's score did. Without `groups`, those that the evaluation kept apply."""
    return Result.do(
        FoldScores(evaluation, name, scores, traits, numbered)
        for _ in an_instance(argument, evaluation, Evaluation)
        for scores in evaluation.scores(name)
        for traits in evaluation._traits(name)
        for numbered in groups_of(evaluation, groups)
    )


def groups_of(evaluation: Evaluation[object, object], given: object) -> Outcome[Indices | None]:
    """The groups that were given, or else those of the evaluation's context or folds.

    In folds that follow time, those are the very series to forecast, and no sample of others.
    """
    if given is None and evaluation._groups is not None and not time_notes(evaluation):
        return numbered_groups(evaluation._groups, evaluation._truth)
    return numbered_groups(given, evaluation._truth)


def time_notes(evaluation: Evaluation[object, object]) -> tuple[str, ...]:
    """A sentence if the folds follow time. Their rows show that, whoever made them."""
    _, tested = evaluation._tested()
    in_order = _walk_forward(evaluation, tested) or _are_purged(evaluation, tested)
    return (_IN_TIME_ORDER,) if in_order else ()


def _walk_forward(evaluation: Evaluation[object, object], tested: Indices) -> bool:
    """The training and test rows move on, and the earliest training rows are never tested."""
    first, last = evaluation.folds[0], evaluation.folds[-1]
    stays = np.array_equal(first.train, last.train) or np.array_equal(first.test, last.test)
    return not stays and any(not np.isin(fold.train, tested).any() for fold in (first, last))


def _are_purged(evaluation: Evaluation[object, object], tested: Indices) -> bool:
    """Every row is tested once, yet some fold leaves rows out of its training."""
    rows = evaluation._n_rows()
    leaves_out = any(len(each.test) + each._training_rows < rows for each in evaluation.results)
    return leaves_out and len(tested) == rows == len(np.unique(tested))


def _spread(values: Sequence[float]) -> float:
    return guarded("The spread", lambda: statistics.stdev(values)).value_or(math.inf)
