"""The influence on AUC and on average precision. It depends on a row's class and score."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cache
from typing import TypeAlias

import numpy as np

from foldwise.metrics.core.influence import Influence, Unseen, count_of, norm, row_at_bounds
from foldwise.metrics.core.kinds import Kinds
from foldwise.metrics.core.traits import UNIT
from foldwise.metrics.scores.counts import ScoreCounts
from foldwise.metrics.scores.readers import Marked
from foldwise.support.arrays import Floats, Mask, Numbers

Slopes: TypeAlias = tuple[Floats, Floats]
"""For each distinct score, highest first, the influence of a positive row and of a negative."""


def auc_influence(rows: Marked, counts: ScoreCounts, auc: float) -> Influence:
    """DeLong's method: (the row's placement - AUC) / the size of its class.

    A placement is the share of a row's pairs with the other class that are in the right order.
    """
    positives, negatives = _in_rows(rows, counts)
    (above, found), (outranking, alarms) = _share_above(positives), _share_above(negatives)
    slopes = (1 - auc - outranking) / found, (above - auc) / alarms
    # A row that is ranked wrongly is taken to lose half of its pairs.
    rarer = min(count_of(rows, each) for each in two_classes(rows))
    return _influence(rows, (positives, negatives), slopes, row_at_bounds(auc, UNIT, 2 * rarer))


def precision_influence(rows: Marked, counts: ScoreCounts, precision: float) -> Influence:
    """The jackknife of average precision, with its estimate of the bias."""
    both = _in_rows(rows, counts)
    slopes = _left_out(precision, *both)
    bias = -sum(float(np.einsum("i,i", *each)) for each in zip(slopes, both, strict=True))
    # With P positives, one more row is allowed to lower it by AP (1 + AP⁸) / (P + 1), since a
    # false alarm at the top lowers every precision. It errs high, so the rise allowed is halved.
    down, up = row_at_bounds(precision, UNIT, count_of(rows, rows.actual))
    unseen = down * (1 + precision**8) + _heavy_alarm(rows, *both), up / 2
    return replace(_influence(rows, both, slopes, unseen), bias=bias)


def two_classes(rows: Marked) -> tuple[Mask, Mask]:
    """The positive rows and the negative ones."""
    return rows.actual, ~rows.actual


def score_kinds(rows: Marked) -> Kinds:
    """A kind for each class and score. A run of scores with no positive row counts as one score."""
    ascending, ranks = np.unique(rows.predicted, return_inverse=True)
    descending, places = ascending[::-1], len(ascending) - 1 - ranks
    rising = np.bincount(places[rows.actual], minlength=len(descending)) > 0
    ends_step = rising | np.append(rising[1:], True)
    thresholds, step_of_place = descending[ends_step], np.cumsum(ends_step) - ends_step
    size = len(thresholds)
    return Kinds(
        step_of_place[places] + size * ~rows.actual,
        2 * size,
        lambda counts: ScoreCounts(thresholds, counts[:size], counts[size:]),
    )


def _in_rows(rows: Marked, counts: ScoreCounts) -> tuple[Numbers, Numbers]:
    """The positives and the negatives at each score, with weights scaled to a mean of 1."""
    if rows.weights is None:
        return counts._positives, counts._negatives
    unit = float(rows.weights.mean())
    return counts._positives / unit, counts._negatives / unit


def _influence(
    rows: Marked, counts: tuple[Numbers, Numbers], slopes: Slopes, unseen: Unseen
) -> Influence:
    """Without weights the counts give the error, and the rows need not be sorted again."""

    @cache
    def by_row() -> Floats:
        (of_positives, of_negatives), order = slopes, rows.predicted.argsort()[::-1]
        is_positive = counts[0] > 0
        if len(order) > len(is_positive):  # Some rows are tied, and share a step.
            ranked, is_positive = rows.predicted.take(order), rows.actual.take(order)
            step = np.concatenate([[0], np.cumsum(ranked[1:] != ranked[:-1])])
            of_positives, of_negatives = of_positives.take(step), of_negatives.take(step)
        pulls = np.empty(len(order))
        pulls[order] = np.where(is_positive, of_positives, of_negatives)
        return pulls if rows.weights is None else pulls * (rows.weights / rows.weights.mean())

    squares = (
        np.einsum("i,i,i", pull, pull, count) for pull, count in zip(slopes, counts, strict=True)
    )
    error = math.sqrt(sum(squares)) if rows.weights is None else norm(by_row())
    return Influence(by_row, error, unseen, classes=two_classes(rows))


def _heavy_alarm(rows: Marked, gained: Numbers, tied: Numbers) -> float:
    """What one more false alarm would cost beyond that, where a negative outweighs a positive.

    It is put below the top quarter of the positives. A row of a class weighs Σw² / Σw.
    """
    if rows.weights is None:
        return 0.0
    positive, negative = (rows.total(it) / (count_of(rows, it) or 1) for it in two_classes(rows))
    excess = max(negative - positive, 0) / float(rows.weights.mean())
    found, flagged = gained.cumsum(), (gained + tied).cumsum()
    below = gained * (found > found[-1] / 4)
    return float(below @ (found / flagged - found / (flagged + excess)) / found[-1])


def _share_above(counts: Numbers) -> tuple[Floats, float]:
    """The share of a class that is above each step, a tie counting as half; and the whole."""
    above = counts.cumsum(dtype=np.float64)
    whole = float(above[-1])
    above -= counts / 2
    above /= whole
    return above, whole


def _left_out(precision: float, gained: Numbers, tied: Numbers) -> Slopes:
    """How far average precision falls when a positive, or a negative, at each step is left out.

    That changes the precision at its own step and at every lower one.
    """
    found, flagged = (each.cumsum(dtype=np.float64) for each in (gained, tied))
    flagged += found
    positives, precisions = float(found[-1]), np.divide(found, flagged, out=found)
    # Precision is TP / k for k flagged rows, so leaving one out moves it in units of 1 / (k - 1).
    part = np.reciprocal(np.maximum(flagged - 1, np.minimum(flagged, 1)), out=flagged)
    lifted = (1 - precisions) * part
    of_positives = _from_below(lifted * gained) - lifted + precisions - precision
    part *= precisions
    part *= gained
    return of_positives / max(positives - 1, positives / 2), _from_below(part) / -positives


def _from_below(amounts: Floats) -> Floats:
    """The total at each step and all lower ones. It overwrites the amounts, to save memory."""
    np.cumsum(amounts[::-1], out=amounts[::-1])
    return amounts
