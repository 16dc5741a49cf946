"""What happens at each threshold. A score equal to the threshold counts as positive."""

from __future__ import annotations

from typing import TypeVar

from foldwise.columns.column import Column, Number
from foldwise.columns.numbers import at_least, read_threshold
from foldwise.metrics.core.summary import Summariser, tally_of
from foldwise.metrics.labels.confusion import COUNT_CASES, ConfusionMatrix
from foldwise.metrics.labels.formulas import Formula
from foldwise.metrics.scores.counts import ScoreCounts, count_scores
from foldwise.metrics.scores.curves import (
    DetCurve,
    GainCurve,
    LiftCurve,
    PrecisionRecallCurve,
    RocCurve,
    ThresholdCurve,
)
from foldwise.metrics.scores.readers import Marked, marked_for
from foldwise.results import Outcome
from foldwise.support.records import Applied

T = TypeVar("T")


def roc_curve(
    actual: Column[T], scores: Column[Number], *, positive: T, weights: Column[float] | None = None
) -> Outcome[RocCurve]:
    """Recall against the false positive rate: (0, 0), then a point for each distinct score.

    It fails unless both classes occur.

    >>> curve = fw.roc_curve([1, 0], [0.8, 0.3], positive=1).unwrap()
    >>> curve[0].threshold, curve[1]
    (None, RocPoint(threshold=0.8, false_positive_rate=0.0, true_positive_rate=1.0))
    """
    return score_counts(actual, scores, positive, weights).bind(ScoreCounts.roc_curve)


def precision_recall_curve(
    actual: Column[T], scores: Column[Number], *, positive: T, weights: Column[float] | None = None
) -> Outcome[PrecisionRecallCurve]:
    """Precision against recall, at the points of `roc_curve`. It fails with no positive row.

    >>> fw.precision_recall_curve([1, 0], [0.8, 0.3], positive=1).unwrap().precisions
    array([1. , 1. , 0.5])
    """
    return score_counts(actual, scores, positive, weights).bind(ScoreCounts.precision_recall_curve)


def det_curve(
    actual: Column[T], scores: Column[Number], *, positive: T, weights: Column[float] | None = None
) -> Outcome[DetCurve]:
    """Misses against false alarms, at the points of `roc_curve`. It needs both classes.

    >>> fw.det_curve([1, 0], [0.8, 0.3], positive=1).unwrap().false_negative_rates
    array([1., 0., 0.])
    """
    return score_counts(actual, scores, positive, weights).bind(ScoreCounts.det_curve)


def gain_curve(
    actual: Column[T], scores: Column[Number], *, positive: T, weights: Column[float] | None = None
) -> Outcome[GainCurve]:
    """Recall against the share of all rows that are flagged. It fails with no positive row.

    >>> fw.gain_curve([1, 0], [0.8, 0.3], positive=1).unwrap()[1]
    GainPoint(threshold=0.8, share_flagged=0.5, gain=1.0)
    """
    return score_counts(actual, scores, positive, weights).bind(ScoreCounts.gain_curve)


def lift_curve(
    actual: Column[T], scores: Column[Number], *, positive: T, weights: Column[float] | None = None
) -> Outcome[LiftCurve]:
    """Gain divided by the share of rows that are flagged. It fails with no positive row.

    >>> fw.lift_curve([1, 0], [0.8, 0.3], positive=1).unwrap().lifts
    array([2., 1.])
    """
    return score_counts(actual, scores, positive, weights).bind(ScoreCounts.lift_curve)


def threshold_curve(
    formula: Formula,
    actual: Column[T],
    scores: Column[Number],
    *,
    positive: T,
    weights: Column[float] | None = None,
) -> Outcome[ThresholdCurve]:
    """Any formula, at the points of `roc_curve`. It fails where the formula does.

    >>> fw.threshold_curve(fw.recall, [1, 1, 0], [0.8, 0.5, 0.3], positive=1).unwrap().values
    array([0. , 0.5, 1. , 1. ])
    """
    counts = score_counts(actual, scores, positive, weights)
    return counts.bind(lambda ranked: ranked.threshold_curve(formula))


def confusion_at_threshold(
    actual: Column[T],
    scores: Column[Number],
    *,
    positive: T,
    threshold: float | None,
    weights: Column[float] | None = None,
) -> Outcome[ConfusionMatrix]:
    """The confusion matrix when a score of `threshold` or more is flagged. `None` flags nothing.

    >>> fw.confusion_at_threshold([1, 1, 0], [0.8, 0.4, 0.5], positive=1, threshold=0.5).unwrap()
    ConfusionMatrix(true_positive=1, false_positive=1, false_negative=1, true_negative=0)
    """
    read = marked_for(positive)
    return read_threshold(threshold).bind(
        lambda cut: tally_of(Summariser(read, Applied(count_at, cut)), actual, scores, weights)
    )


def score_counts(
    actual: object, scores: object, positive: object, weights: object
) -> Outcome[ScoreCounts]:
    """The counts at each score, of columns that are the whole data."""
    return tally_of(Summariser(marked_for(positive), count_scores), actual, scores, weights)


def count_at(threshold: float | None, rows: Marked) -> ConfusionMatrix:
    """The matrix when a score of `threshold` or more is flagged."""
    return COUNT_CASES(rows.holding(rows.actual, at_least(rows.predicted, threshold)))
