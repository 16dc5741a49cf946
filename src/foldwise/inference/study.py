"""Some models, scored by one metric on the same rows: what an interval or a test is of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from returns.result import Failure, Success

from foldwise.inference.resampling.resamples import Plan, Resamples, default_resamples
from foldwise.inference.sampling import Sampling
from foldwise.inference.scored import Scored
from foldwise.metrics.core.shapes import Extreme
from foldwise.problems import Undefined
from foldwise.results import OK, Outcome, collect, is_success
from foldwise.support.arrays import Floats, widened

_MOST_PERIODS = 48
_AN_EXTREME = Undefined(
    "The interval",
    "this metric is an extreme, such as the largest error, and no sample can show what lies beyond "
    "the most extreme row in it; use a mean or a median instead",
)


@dataclass(frozen=True, eq=False)
class Study:
    """If the `models` have to be resampled, that is done once, and all of them share the draws."""

    models: Sequence[Scored]
    sampling: Sampling
    plan: Plan = field(default_factory=Plan)

    @cached_property
    def resamples(self) -> Outcome[Resamples]:
        return default_resamples(self.models, self.sampling, self.plan)

    @cached_property
    def by_period(self) -> Outcome[Floats]:
        """Each period's influence, by the jackknife, a column a model; 0 without times."""
        times = self.sampling.times
        if times is None:
            return Success(np.zeros((1, len(self.models))))
        count = min(int(times.max()) + 1, _MOST_PERIODS)
        periods = times * count // (times.max() + 1)
        scores = collect(
            model.score(model.sample.take(np.flatnonzero(periods != period)))
            for period in range(count)
            for model in self.models
        )
        values = scores.map(lambda each: np.reshape([it.value for it in each], (count, -1)))
        return values.map(lambda it: widened(it.mean(axis=0) - it))

    def answerable(self) -> Outcome[None]:
        """Fail on a metric, or on rows, of which no method can say anything."""
        first = self.models[0]
        if isinstance(first.definition.shape, Extreme):
            return Failure(_AN_EXTREME)
        enough = self.sampling.enough()
        if is_success(enough) or not (self.sampling.groups is None and self.sampling.times is None):
            return enough
        # One row says something of a score with a bound, since one more row is allowed for.
        return OK if first.influence and any(first.influence.unseen) else enough
