"""Curves over the thresholds. Each holds arrays, and makes its points when asked."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from foldwise.problems import BadArgument, shown
from foldwise.results import guarded
from foldwise.support.arrays import Floats, Numbers
from foldwise.support.records import ArrayRecord, OnDemand

Point = TypeVar("Point")


@dataclass(frozen=True)
class RocPoint:
    """The rates when a score of `threshold` or more counts as positive. `None` flags nothing."""

    threshold: float | None
    false_positive_rate: float
    true_positive_rate: float


@dataclass(frozen=True)
class PrecisionRecallPoint:
    """As `RocPoint`. With nothing flagged, precision is drawn as 1."""

    threshold: float | None
    recall: float
    precision: float


@dataclass(frozen=True)
class DetPoint:
    """As `RocPoint`, with the two rates of error."""

    threshold: float | None
    false_positive_rate: float
    false_negative_rate: float


@dataclass(frozen=True)
class GainPoint:
    """As `RocPoint`: flagging this share of all rows finds this share of the positives."""

    threshold: float | None
    share_flagged: float
    gain: float


@dataclass(frozen=True)
class LiftPoint:
    """Flagging this share of all rows finds `lift` times as many positives as chance would."""

    threshold: float
    share_flagged: float
    lift: float


@dataclass(frozen=True)
class ThresholdPoint:
    """The value of a formula when a score of `threshold` or more counts as positive."""

    threshold: float | None
    value: float


@dataclass(frozen=True, eq=False)
class Curve(ArrayRecord, OnDemand[Point]):
    """`thresholds` are the distinct scores, descending.

    The first point flags nothing and has no threshold, so the other arrays are one longer.
    """

    thresholds: Numbers

    def __len__(self) -> int:
        return len(self.thresholds) + 1

    def _threshold(self, position: int) -> float | None:
        return self.thresholds.item(position - 1) if position else None


@dataclass(frozen=True, eq=False)
class RocCurve(Curve[RocPoint]):
    """A sequence of `RocPoint`, from (0, 0) to (1, 1)."""

    false_positive_rates: Floats
    true_positive_rates: Floats

    def _item(self, position: int) -> RocPoint:
        rates = self.false_positive_rates.item(position), self.true_positive_rates.item(position)
        return RocPoint(self._threshold(position), *rates)


@dataclass(frozen=True, eq=False)
class PrecisionRecallCurve(Curve[PrecisionRecallPoint]):
    """A sequence of `PrecisionRecallPoint`. The last precision is the share of positives."""

    recalls: Floats
    precisions: Floats

    def _item(self, position: int) -> PrecisionRecallPoint:
        rates = self.recalls.item(position), self.precisions.item(position)
        return PrecisionRecallPoint(self._threshold(position), *rates)


@dataclass(frozen=True, eq=False)
class DetCurve(Curve[DetPoint]):
    """A sequence of `DetPoint`, from (0, 1) to (1, 0)."""

    false_positive_rates: Floats
    false_negative_rates: Floats

    def _item(self, position: int) -> DetPoint:
        rates = self.false_positive_rates.item(position), self.false_negative_rates.item(position)
        return DetPoint(self._threshold(position), *rates)


@dataclass(frozen=True, eq=False)
class GainCurve(Curve[GainPoint]):
    """A sequence of `GainPoint`, from (0, 0) to (1, 1)."""

    shares_flagged: Floats
    gains: Floats

    def _item(self, position: int) -> GainPoint:
        shares = self.shares_flagged.item(position), self.gains.item(position)
        return GainPoint(self._threshold(position), *shares)


@dataclass(frozen=True, eq=False)
class LiftCurve(ArrayRecord, OnDemand[LiftPoint]):
    """A sequence of `LiftPoint`, one for each threshold: with nothing flagged there is no lift."""

    thresholds: Numbers
    shares_flagged: Floats
    lifts: Floats

    def __len__(self) -> int:
        return len(self.thresholds)

    def _item(self, position: int) -> LiftPoint:
        arrays = (self.thresholds, self.shares_flagged, self.lifts)
        return LiftPoint(*(array.item(position) for array in arrays))


@dataclass(frozen=True, eq=False)
class ThresholdCurve(Curve[ThresholdPoint]):
    """A sequence of `ThresholdPoint`, for the formula that is called `name`."""

    values: Floats
    name: str

    def _item(self, position: int) -> ThresholdPoint:
        return ThresholdPoint(self._threshold(position), self.values.item(position))


def auc(curve: Sequence[RocPoint]) -> float:
    """The area under a ROC curve, by the trapezoid rule.

    It returns a bare number, so for anything but a curve it raises a `BadArgument`.

    >>> fw.auc(fw.roc_curve([1, 0, 1, 0], [0.4, 0.4, 0.8, 0.1], positive=1).unwrap())
    0.875
    """
    area = guarded("auc", lambda: _area(curve)).value_or(math.nan)
    if not math.isfinite(area):
        reason = f"must be what roc_curve(...).unwrap() gives, not {shown(curve)}"
        raise BadArgument("curve", reason)
    return area


def _area(curve: Sequence[RocPoint]) -> float:
    if isinstance(curve, RocCurve):
        return float(np.trapezoid(curve.true_positive_rates, curve.false_positive_rates))
    points = [(point.false_positive_rate, point.true_positive_rate) for point in curve]
    across, up = np.reshape(points, (-1, 2)).T
    return float(np.trapezoid(up, across))
