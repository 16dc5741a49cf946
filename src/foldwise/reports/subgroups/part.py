"""The predictions of one subgroup, with their score and its interval."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np

from foldwise.estimates import Interval
from foldwise.evidence.held_out import Pooled, Predictions, pooled
from foldwise.inference.resampling.resamples import Plan
from foldwise.inference.scored import Scored
from foldwise.metrics.core.finite import Score
from foldwise.results import Outcome
from foldwise.support.arrays import Indices

FEWEST_ROWS = 5


@dataclass(frozen=True, eq=False)
class Part:
    """Some predictions, and their `positions` in the part that they were taken from."""

    predictions: Predictions
    plan: Plan
    positions: Indices = field(default_factory=lambda: np.empty(0, np.intp))

    def take(self, positions: Indices) -> Part:
        """Shared training ties each row to all the others, of which a part holds only its share.

        A part of a stratum has as many rows as chance gave it, so how strata differ is again error.
        """
        taken, sampling = self.predictions.take(positions), self.predictions.sampling
        inflation = 1 + (sampling.inflation - 1) * len(taken) / len(self.predictions)
        strata = sampling.strata if self._holds_whole_strata(taken) else None
        own = replace(sampling, inflation=inflation, strata=strata)
        return Part(replace(taken, sampling=own), self.plan, positions)

    def without(self, part: Part) -> Part:
        everything = np.arange(len(self.predictions))
        return self.take(np.delete(everything, part.positions))

    @cached_property
    def pooled(self) -> Outcome[Pooled]:
        return pooled([self.predictions], self.plan)

    @cached_property
    def interval(self) -> Callable[[float], Outcome[Interval]]:
        """The interval at a level, which is worked out once."""
        scored = self.pooled
        return cache(lambda level: scored.bind(lambda it: it.interval(level)))

    @property
    def score(self) -> Outcome[Score]:
        return self.pooled.map(lambda scored: scored.all[0].estimate)

    @property
    def rows(self) -> int:
        """How many rows were predicted, once or more."""
        return len(np.unique(self.predictions.rows))

    def _holds_whole_strata(self, taken: Predictions) -> bool:
        strata = self.predictions.sampling.strata
        return strata is not None and self._sizes[np.unique(strata[taken.rows])].sum() == len(taken)

    @cached_property
    def _sizes(self) -> Indices:
        """The number of predictions in each stratum."""
        strata, rows = self.predictions.sampling.strata, self.predictions.rows
        return np.bincount(rows[:0] if strata is None else strata[rows])


def rows_behind(scored: Scored) -> int:
    """A score such as AUC is only as steady as its rarer class."""
    return min((int(np.count_nonzero(each)) for each in scored.classes), default=len(scored.sample))
