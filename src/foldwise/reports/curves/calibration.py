"""Whether things that are given a probability of 0.7 happen seven times in ten."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias, TypeVar, get_args

import numpy as np
from returns.result import Result, Success

from foldwise.columns.column import Column, Number
from foldwise.columns.encoding import encode
from foldwise.columns.partition import split_by
from foldwise.inference.checks import valid_level
from foldwise.inference.ends import Ends
from foldwise.inference.sampling import Sampling
from foldwise.metrics.core.sample import weights_of
from foldwise.metrics.core.summary import read_whole
from foldwise.metrics.core.traits import UNIT
from foldwise.metrics.labels.rates import precision
from foldwise.metrics.scores.calibration import bin_count, bin_totals, in_uniform_bins
from foldwise.metrics.scores.readers import Marked, are_probabilities, marked_for
from foldwise.reports.curves.bands import Point, band, sampling_for, totals_in_bins
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Indices, Mask, Numbers, read_only, widened
from foldwise.support.options import one_of
from foldwise.support.records import ArrayRecord, OnDemand

T = TypeVar("T")

Spacing: TypeAlias = Literal["uniform", "quantile"]

_MOST_BANDED = 1_000


@dataclass(frozen=True)
class CalibrationPoint:
    """One bin: its mean probability, the share of its rows that are positive, and its rows."""

    probability: float
    frequency: float
    weight: float


@dataclass(frozen=True, eq=False)
class CalibrationCurve(ArrayRecord, OnDemand[CalibrationPoint]):
    """A sequence of `CalibrationPoint`, one for each bin that holds rows, ascending.

    `lows` and `highs` are the ends of each frequency's interval, and `None` past 1,000 points.
    """

    probabilities: Floats
    frequencies: Floats
    weights: Numbers
    lows: Floats | None = None
    highs: Floats | None = None

    def __len__(self) -> int:
        return len(self.weights)

    def _item(self, position: int) -> CalibrationPoint:
        arrays = (self.probabilities, self.frequencies, self.weights)
        return CalibrationPoint(*(array.item(position) for array in arrays))


def calibration_curve(
    actual: Column[T],
    scores: Column[Number],
    *,
    positive: T,
    bins: int = 10,
    spacing: Spacing = "uniform",
    weights: Column[float] | None = None,
    groups: Column[object] | None = None,
    level: float = 0.95,
) -> Outcome[CalibrationCurve]:
    """The observed frequency against the mean probability, in bins of equal width or weight.

    A bin includes its upper edge. Each frequency has its own interval at this `level`, with
    `groups` as in `confidence_interval`; a bin whose rows are all of one group gets 0 to 1. It
    fails on a score outside 0 to 1.

    >>> fw.calibration_curve([0, 1, 1], [0.25, 0.25, 1.0], positive=1, bins=2).unwrap()[0]
    CalibrationPoint(probability=0.25, frequency=0.5, weight=2)
    """
    binning = {"uniform": in_uniform_bins, "quantile": _in_quantile_bins}
    read = marked_for(positive).requiring(are_probabilities)
    return Result.do(
        _curve(binned, encode(place)[0], sampling, confidence)
        for _ in one_of("spacing", spacing, get_args(Spacing))
        for size in bin_count(bins)
        for confidence in valid_level(level)
        for rows in read_whole(read, actual, scores, weights)
        for sampling in sampling_for(rows, actual, groups)
        for binned, place in Success(binning[spacing](size, rows))
    )


def _curve(rows: Marked, place: Indices, sampling: Sampling, level: float) -> CalibrationCurve:
    """`place` numbers the bins that hold rows."""
    bins = int(place.max()) + 1
    totals = bin_totals(rows, place, bins)
    arrays = totals.expected / totals.weights, totals.observed / totals.weights, totals.weights
    ends = band(_ends(rows, place, sampling, level)) if bins <= _MOST_BANDED else (None, None)
    probabilities, frequencies, weights = map(read_only, arrays)
    return CalibrationCurve(probabilities, frequencies, weights, *ends)


def _ends(rows: Marked, place: Indices, sampling: Sampling, level: float) -> Iterator[Ends]:
    """A bin's frequency is the precision of flagging its rows.

    The other rows matter only for what a row would weigh, of a class that the bin lacks.
    """
    totals = totals_in_bins(rows, place, int(place.max()) + 1)
    members = [np.empty(0, np.intp)] * len(totals) if sampling.groups is None else split_by(place)
    for inside, outside, own in zip(totals, totals.sum(axis=0) - totals, members, strict=True):
        point, among = Point(precision, UNIT, np.hstack([inside, outside])), sampling.at(own)
        cases = partial(_cases, rows.actual.take(own))
        yield point.ends(level, among, among.census(), cases)


def _cases(is_positive: Mask) -> Indices:
    """Every row of a bin is flagged, so it is a true positive or a false one."""
    return (~is_positive).astype(np.intp)


def _in_quantile_bins(bins: int, rows: Marked) -> tuple[Marked, Indices]:
    order = np.argsort(rows.predicted)
    reached = np.cumsum(weights_of(rows)[order])
    targets = reached[-1] * (np.arange(1, bins) / bins - 1e-12)
    edges = widened(rows.predicted[order[np.searchsorted(reached, targets)]])
    return rows, np.searchsorted(edges, widened(rows.predicted))
