"""Predictions for rows of the data, some of which may have been predicted more than once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from returns.result import Result, Success

from foldwise.columns.column import Column
from foldwise.columns.rows import take_rows
from foldwise.estimates import Interval
from foldwise.evidence.blame import among_all
from foldwise.inference.intervals import interval_of, settled
from foldwise.inference.resampling.resamples import Plan
from foldwise.inference.sampling import Sampling
from foldwise.inference.scored import Judge, Scored, scored_on
from foldwise.inference.study import Study
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Indices, Numbers


@dataclass(frozen=True, eq=False)
class Predictions:
    """`actual[i]` and `predicted[i]` are for `rows[i]`. The `sampling` is that of all the data."""

    metric: Judge
    rows: Indices
    actual: Column[object]
    predicted: object
    sampling: Sampling

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def weights(self) -> Numbers | None:
        return None if self.sampling.weights is None else self.sampling.weights[self.rows]

    @cached_property
    def repeats_a_row(self) -> bool:
        ascend = (self.rows[:-1] < self.rows[1:]).all()  # As those of a test set do.
        return not (ascend or np.diff(np.sort(self.rows)).all())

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
        read = scored_on(self.metric, self.actual, self.predicted, None, self.weights, is_part=True)
        return read.alt(among_all(self.rows))


@dataclass(frozen=True, eq=False)
class Pooled:
    """Each model's score on `all` of some predictions, and the `study` of those that count."""

    all: Sequence[Scored]
    study: Study

    def interval(self, level: float, model: int = 0) -> Outcome[Interval]:
        """The default interval of the study, stretched to the score of all."""
        whole, made = self.all[model], interval_of(self.study, level, model)
        return made.bind(lambda it: settled(stretched_to(whole.estimate.value, it), whole.bounds))


def pooled(models: Sequence[Predictions], plan: Plan) -> Outcome[Pooled]:
    """Score several models' predictions for the same rows.

    In time, those for one row add up with the rest of that time's, so all of them can be kept.
    """
    sampling = models[0].sampling
    once = [each if sampling.times is not None else each.once_each() for each in models]
    return Result.do(
        Pooled(whole, Study(kept, sampling.at(once[0].rows[kept[0].rows]), plan))
        for whole in collect(each.scored() for each in models)
        for kept in (
            Success(whole) if once[0] is models[0] else collect(it.scored() for it in once)
        )
    )


def stretched_to(estimate: float, interval: Interval) -> Interval:
    """The interval for a second estimate of the same thing: it reaches as far from either."""
    lead = estimate - interval.estimate
    low, high = interval.low + min(lead, 0), interval.high + max(lead, 0)
    return replace(interval, estimate=estimate, low=low, high=high)
