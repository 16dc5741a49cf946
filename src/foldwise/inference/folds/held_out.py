"""Predictions for rows of the data, some of which may have been predicted more than once."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from returns.result import Result, Success

from foldwise.columns.column import Column
from foldwise.columns.encoding import encode
from foldwise.columns.rows import take_rows
from foldwise.estimates import Interval
from foldwise.evaluation.evaluation import Evaluation
from foldwise.evaluation.experiment import among_all
from foldwise.inference.intervals import interval_of, settled
from foldwise.inference.sampling import Sampling, labels_beside
from foldwise.inference.scored import Judge, Scored, scored_on
from foldwise.inference.study import Study
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Indices

# Each held-out row has also trained the models that predict the others, so their errors are
# related. In simulation that multiplies the variance of a score by between 1 and about 2.
SHARED_TRAINING = 1.75


@dataclass(frozen=True, eq=False)
class Predictions:
    """`actual[i]` and `predicted[i]` are for `rows[i]`. The later fields span all the data."""

    metric: Judge
    rows: Indices
    actual: Column[object]
    predicted: object
    truth: Column[object]
    weights: Floats | None
    groups: Indices | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def repeats_a_row(self) -> bool:
        return len(encode(self.rows)[1]) < len(self)

    def take(self, positions: Indices) -> Predictions:
        actual, predicted = take_rows(self.actual, positions), take_rows(self.predicted, positions)
        return replace(self, rows=self.rows[positions], actual=actual, predicted=predicted)

    def once_each(self) -> Predictions:
        """One prediction for each row, since a row that is predicted again is no new evidence.

        The choice is random, so that it favours no fold and no horizon, and is always the same.
        """
        if not self.repeats_a_row:
            return self
        shuffled = np.random.RandomState(0).permutation(len(self))
        return self.take(shuffled[np.unique(self.rows[shuffled], return_index=True)[1]])

    def scored(self) -> Outcome[Scored]:
        """The metric on all of these predictions together."""
        weights = None if self.weights is None else self.weights[self.rows]
        read = scored_on(self.metric, self.actual, self.predicted, None, weights, is_part=True)
        return read.alt(among_all(self.rows))

    def groups_in(self, scored: Scored) -> Indices | None:
        """The groups of the scored's rows, numbered from 0."""
        return None if self.groups is None else encode(self.groups[self.rows[scored.rows]])[0]


@dataclass(frozen=True, eq=False)
class Pooled:
    """A metric on `all` of some predictions, and on its `evidence`: one prediction for each row."""

    all: Scored
    evidence: Scored
    groups: Indices | None

    @property
    def sampling(self) -> Sampling:
        return Sampling(len(self.evidence.sample), self.evidence.sample.weights, self.groups)

    def interval(self, level: float, inflation: float) -> Outcome[Interval]:
        """The default interval of the evidence, stretched to the score of all."""
        made = interval_of(
            Study([self.evidence], replace(self.sampling, inflation=inflation)), level
        )
        return made.bind(
            lambda it: settled(stretched_to(self.all.estimate.value, it), self.all.bounds)
        )


def pooled(predictions: Predictions) -> Outcome[Pooled]:
    """Score the predictions, and pick the evidence from them."""
    once = predictions.once_each()
    return Result.do(
        Pooled(whole, evidence, once.groups_in(evidence))
        for whole in predictions.scored()
        for evidence in (Success(whole) if once is predictions else once.scored())
    )


def stretched_to(estimate: float, interval: Interval) -> Interval:
    """The interval for a second estimate of the same thing: it reaches as far from either."""
    lead = estimate - interval.estimate
    low, high = interval.low + min(lead, 0), interval.high + max(lead, 0)
    return replace(interval, estimate=estimate, low=low, high=high)


def held_out(
    evaluation: Evaluation[object, object], name: str, groups: Indices | None = None
) -> Outcome[Predictions]:
    """All that the folds predicted, fold by fold. It needs the metric itself."""
    (_, rows), truth = evaluation._tested(), evaluation._truth
    return Result.do(
        Predictions(metric, rows, actual, predicted, truth, evaluation._weights, groups)
        for metric in evaluation._metric(name)
        for actual in evaluation._actual(name)
        for predicted in evaluation._predicted()
    )


def numbered_groups(groups: object, truth: Column[object]) -> Outcome[Indices | None]:
    """A number for the group of each row of the truth, if there are groups."""
    if groups is None:
        return Success(None)
    return labels_beside("groups", groups, y=truth).map(lambda labels: labels.observed()[0])
