"""The one summary behind every curve and area: the positives and negatives at each score."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from returns.result import Failure, Success

from foldwise.metrics.core.names import name_of
from foldwise.metrics.labels.formulas import Formula, apply_to_each
from foldwise.metrics.scores.curves import (
    DetCurve,
    GainCurve,
    LiftCurve,
    PrecisionRecallCurve,
    RocCurve,
    ThresholdCurve,
)
from foldwise.metrics.scores.packed_sort import WORTH_PACKING, Sorted, sort_packed
from foldwise.metrics.scores.readers import Marked
from foldwise.problems import Undefined
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Floats, Numbers, fits_float64, joined, read_only, widened
from foldwise.support.records import ArrayRecord


@dataclass(frozen=True, eq=False)
class ScoreCounts(ArrayRecord):
    """How many positive and negative rows have each distinct score. Get one from a `Summary`.

    It merges with `+`, and its methods give the same curves as the functions of those names.
    """

    thresholds: Numbers
    # Masks stand for counts of 0 and 1, in an eighth of the room, when no two scores tie.
    _positives: Numbers
    _negatives: Numbers

    def __add__(self, other: ScoreCounts) -> ScoreCounts:
        positives = np.concatenate([self._positives, other._positives])
        negatives = np.concatenate([self._negatives, other._negatives])
        scores = joined([self.thresholds, other.thresholds])
        return _merge_ties(*_sort(scores, positives, negatives))

    def roc_curve(self) -> Outcome[RocCurve]:
        return both_classes("The ROC curve", self).map(
            lambda _: RocCurve(self.thresholds, _shares(self._negatives), _shares(self._positives))
        )

    def det_curve(self) -> Outcome[DetCurve]:
        return both_classes("The DET curve", self).map(
            lambda _: DetCurve(
                self.thresholds, _shares(self._negatives), _shares(self._positives[::-1])[::-1]
            )
        )

    def precision_recall_curve(self) -> Outcome[PrecisionRecallCurve]:
        found, alarms = running(self._positives)[1:], running(self._negatives)[1:]
        precisions = read_only(np.concatenate([[1.0], found / (found + alarms)]))
        return some_positives("The precision-recall curve", self).map(
            lambda _: PrecisionRecallCurve(self.thresholds, _shares(self._positives), precisions)
        )

    def gain_curve(self) -> Outcome[GainCurve]:
        rows = self._positives + self._negatives
        return some_positives("Gain", self).map(
            lambda _: GainCurve(self.thresholds, _shares(rows), _shares(self._positives))
        )

    def lift_curve(self) -> Outcome[LiftCurve]:
        def lift(curve: GainCurve) -> Outcome[LiftCurve]:
            flagged = curve.shares_flagged[1:]
            if flagged[0] < np.finfo(np.float64).tiny:
                reason = "the top score has too small a share of the weight to divide by"
                return Failure(Undefined("Lift", reason))
            return Success(
                LiftCurve(self.thresholds, flagged, read_only(curve.gains[1:] / flagged))
            )

        return self.gain_curve().bind(lift)

    def threshold_curve(self, formula: Formula) -> Outcome[ThresholdCurve]:
        return apply_to_each(formula, cells_by_threshold(self)).map(
            lambda values: ThresholdCurve(self.thresholds, read_only(values), name_of(formula))
        )


def count_scores(rows: Marked) -> ScoreCounts:
    """Sort the rows by score, highest first, and add up those that tie."""
    packed = sort_packed(rows) if len(rows) >= WORTH_PACKING else None
    return _merge_ties(*(packed or sort_rows(rows)))


def sort_rows(rows: Marked) -> Sorted:
    """Each row counts as one positive or one negative, or as its weight."""
    positives, negatives = rows.actual, ~rows.actual
    if rows.weights is None:
        return _sort(rows.predicted, positives, negatives)
    return _sort(rows.predicted, rows.weights * positives, rows.weights * negatives)


def _sort(scores: Numbers, positives: Numbers, negatives: Numbers) -> Sorted:
    order = scores.argsort()[::-1]
    descending = scores.take(order)
    if fits_float64(descending):
        descending = widened(descending) + 0.0  # -0.0 becomes 0.0.
    return descending, positives.take(order), negatives.take(order)


def _merge_ties(scores: Numbers, positives: Numbers, negatives: Numbers) -> ScoreCounts:
    changes = scores[1:] != scores[:-1]
    if np.count_nonzero(changes) < len(changes):
        starts = np.concatenate([[True], changes]).nonzero()[0]
        wide = np.result_type(positives, np.int64)
        scores = scores.take(starts)
        positives = np.add.reduceat(positives, starts, dtype=wide)
        negatives = np.add.reduceat(negatives, starts, dtype=wide)
    return ScoreCounts(read_only(scores), read_only(positives), read_only(negatives))


def total(counts: Numbers) -> float:
    """The sum of counts, which may be a mask."""
    return float(np.count_nonzero(counts) if counts.dtype == bool else counts.sum())


def rescaled(counts: Numbers) -> Numbers:
    """Weights, scaled exactly to a total near 1, so that their products cannot vanish."""
    if counts.dtype.kind != "f":
        return counts
    return np.ldexp(counts, -math.frexp(total(counts))[1])


def running(counts: Numbers) -> Numbers:
    """The total before any threshold, which is 0, and after each."""
    totals = np.zeros(len(counts) + 1, np.result_type(counts, np.int64))
    np.cumsum(counts, dtype=totals.dtype, out=totals[1:])
    return totals


def cells_by_threshold(counts: ScoreCounts) -> tuple[Numbers, ...]:
    """TP, FP, FN and TN at each point. Summing from both ends keeps an empty cell exactly 0."""
    sides = (counts._positives, counts._negatives)
    return (*map(running, sides), *(running(side[::-1])[::-1] for side in sides))


def some_positives(quantity: str, counts: ScoreCounts) -> Outcome[None]:
    """Fail unless there is a positive row."""
    return OK if np.count_nonzero(counts._positives) else Failure(_one_class(quantity, "positive"))


def both_classes(quantity: str, counts: ScoreCounts) -> Outcome[None]:
    """Fail unless there is a positive row and a negative one."""
    if not np.count_nonzero(counts._negatives):
        return Failure(_one_class(quantity, "negative"))
    return some_positives(quantity, counts)


def _one_class(quantity: str, lacking: str) -> Undefined:
    reason = f"actual has only one class, with no {lacking} row; add some, or stratify the folds"
    return Undefined(quantity, reason)


def _shares(counts: Numbers) -> Floats:
    totals = running(counts)
    return read_only(totals / totals[-1])
