"""A ratio of two totals, such as a mean that skips the rows which the caller asked it to."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.metrics.core.definition import definition
from foldwise.metrics.core.in_blocks import InBlocks
from foldwise.metrics.core.means import RowValues
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.readers import P, Reader, T
from foldwise.metrics.core.sample import A, B, R, Sample
from foldwise.metrics.core.shapes import RatioOfMeans, Unseen, as_seen
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import Traits
from foldwise.problems import Undefined
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Numbers
from foldwise.support.options import real_number
from foldwise.support.records import Applied

IfZeroOverZero: TypeAlias = Literal[0, 1, "skip"]
Parts: TypeAlias = Callable[[R], tuple[Numbers, Numbers]]


def read_choice(choice: object, *, may_skip: bool = True) -> Outcome[None]:
    """0, 1 or, where there are several values to average, "skip"."""
    skips = may_skip and isinstance(choice, str) and choice == "skip"
    wanted = '0, 1 or "skip"' if may_skip else "0 or 1"
    number = real_number("if_zero_over_zero", choice, wanted, lambda value: value in (0, 1))
    return OK if skips else number.map(lambda _: None)


def ratio_of_rows(
    read: Reader[T, P, R], parts: Parts[R], unseen: Unseen = as_seen
) -> Summariser[T, P, R, Mean]:
    """The summariser of the total of one part of each row over the total of the other."""
    count: Callable[[R], Mean] = Applied(_totals, parts)
    return Summariser(read, InBlocks(count), RatioOfMeans(parts, unseen=unseen))


def skipping_mean(
    name: str,
    read: Reader[T, P, Sample[A, B]],
    values: RowValues[A, B],
    counts: RowValues[A, B],
    traits: Traits,
    unseen: Unseen = as_seen,
) -> SummaryMetric[T, P]:
    """The mean of `values` over the rows that `counts` marks. It fails if there are none.

    The other rows stay in the sample, so that two models that skip different ones still pair up.
    """
    summariser = ratio_of_rows(read, Applied(_counted, (values, counts)), unseen)
    return definition(name, summariser, Applied(_mean, name), traits)


def _totals(parts: Parts[R], rows: R) -> Mean:
    return Mean(*map(rows.total, parts(rows)))


def _counted(
    steps: tuple[RowValues[A, B], RowValues[A, B]], rows: Sample[A, B]
) -> tuple[Numbers, Numbers]:
    values, counts = (step(rows.actual, rows.predicted) for step in steps)
    return np.where(counts, values, 0.0), counts.astype(np.float64)


def _mean(name: str, mean: Mean) -> Outcome[float]:
    return Success(mean.value) if mean.weight else Failure(Undefined(name, "every row was skipped"))
