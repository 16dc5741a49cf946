"""A mean that the caller has asked to leave some rows out of, such as those that are 0/0."""

from __future__ import annotations

import numpy as np
from returns.result import Failure, Success

from foldwise.metrics.core.definition import definition
from foldwise.metrics.core.means import RowValues
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.readers import P, Reader, T
from foldwise.metrics.core.sample import A, B, Sample
from foldwise.metrics.core.shapes import RatioOfMeans
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import Traits
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Numbers
from foldwise.support.records import Applied


def skipping_mean(
    name: str,
    read: Reader[T, P, Sample[A, B]],
    values: RowValues[A, B],
    counts: RowValues[A, B],
    traits: Traits,
) -> SummaryMetric[T, P]:
    """The mean of `values` over the rows that `counts` marks. It fails if there are none.

    The other rows stay in the sample, so that two models that skip different ones still pair up.
    """
    steps = values, counts
    summariser = Summariser(read, Applied(_count, steps), RatioOfMeans(Applied(_parts, steps)))
    return definition(name, summariser, Applied(_mean, name), traits)


def _parts(
    steps: tuple[RowValues[A, B], RowValues[A, B]], rows: Sample[A, B]
) -> tuple[Numbers, Numbers]:
    values, counts = (step(rows.actual, rows.predicted) for step in steps)
    return np.where(counts, values, 0.0), counts.astype(np.float64)


def _count(steps: tuple[RowValues[A, B], RowValues[A, B]], rows: Sample[A, B]) -> Mean:
    return Mean(*map(rows.total, _parts(steps, rows)))


def _mean(name: str, mean: Mean) -> Outcome[float]:
    return Success(mean.value) if mean.weight else Failure(Undefined(name, "every row was skipped"))
