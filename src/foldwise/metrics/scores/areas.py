"""One number for how well scores rank. Scores are compared, never transformed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

import numpy as np

from foldwise.metrics.core.recipes import built_in, recorded
from foldwise.metrics.core.shapes import Opaque, Smooth
from foldwise.metrics.core.traits import SHARE
from foldwise.metrics.scores.counts import (
    ScoreCounts,
    both_classes,
    count_scores,
    rescaled,
    some_positives,
    total,
)
from foldwise.metrics.scores.curves import RocCurve
from foldwise.metrics.scores.mann_whitney import auc_of_arrays
from foldwise.metrics.scores.rank_influence import (
    auc_influence,
    precision_influence,
    score_kinds,
    two_classes,
)
from foldwise.metrics.scores.rises import (
    WORTH_WALKING,
    mean_precision_by_rises,
    win_rate_by_rises,
)
from foldwise.metrics.scores.score_function import (
    BuiltInScoreFunction,
    or_refusing_scores,
    score_function,
)
from foldwise.results import Outcome
from foldwise.support.arrays import Numbers
from foldwise.support.options import real_number
from foldwise.support.records import Applied

WIN_RATE: Final = Smooth(auc_influence)


@built_in
@score_function(
    count_scores, WIN_RATE, SHARE, needs="order", kinds=score_kinds, shortcut=auc_of_arrays
)
def roc_auc(counts: ScoreCounts) -> Outcome[float]:
    """The chance that a positive row outscores a negative one, a tie counting as half.

    That is the area under the ROC curve. It fails unless both classes occur.

    >>> fw.roc_auc(["ill", "ill", "well", "well"], [0.9, 0.4, 0.4, 0.1], positive="ill")
    <Success: 0.875>
    """
    return both_classes("ROC AUC", counts).map(
        lambda _: win_rate(counts._positives, counts._negatives)
    )


@built_in
@score_function(count_scores, Smooth(precision_influence), SHARE, needs="order", kinds=score_kinds)
def average_precision(counts: ScoreCounts) -> Outcome[float]:
    """The mean, over the positive rows, of the precision at that row's score.

    Nothing is interpolated. It fails if there is no positive row.

    >>> fw.average_precision([1, 0, 0, 1], [0.9, 0.8, 0.7, 0.6], positive=1)
    <Success: 0.75>
    """
    return some_positives("Average precision", counts).map(
        lambda _: mean_precision(counts._positives, counts._negatives)
    )


@recorded
def partial_auc(*, max_false_positive_rate: float) -> BuiltInScoreFunction:
    """The area under the start of the ROC curve, rescaled so that 0.5 is chance and 1 is perfect.

    The rescaling is McClish's. It fails unless both classes occur.

    >>> fw.partial_auc(max_false_positive_rate=0.5)([1, 0, 1, 0], [4, 3, 3, 1], positive=1)
    <Success: 0.8333333333333333>
    """
    argument, wanted = "max_false_positive_rate", "above 0 and at most 1"
    limit = real_number(argument, max_false_positive_rate, wanted, lambda rate: 0 < rate <= 1)
    return with_setting("partial_auc", _partial_area, limit)


def win_rate(positives: Numbers, negatives: Numbers) -> float:
    """The AUC of the counts at each score, highest first: the share of pairs that are won."""
    if len(positives) > WORTH_WALKING:
        return win_rate_by_rises(positives, negatives)
    positives, negatives = rescaled(positives), rescaled(negatives)
    negatives_above = negatives.cumsum() - negatives / 2
    losses = (positives * negatives_above).sum()
    return max(float(1 - losses / total(positives) / total(negatives)), 0.0)


def mean_precision(positives: Numbers, negatives: Numbers) -> float:
    """The average precision of the same counts."""
    if len(positives) > WORTH_WALKING:
        return mean_precision_by_rises(positives, negatives)
    found, flagged = positives.cumsum(), (positives + negatives).cumsum()
    precisions = found / np.where(flagged > 0, flagged, 1)
    return min(float((positives * precisions).sum() / total(positives)), 1.0)


def with_setting(
    name: str, formula: Callable[[float, ScoreCounts], Outcome[float]], setting: Outcome[float]
) -> BuiltInScoreFunction:
    """A formula on ranked counts that takes one setting, and gives a share to maximise."""
    define = score_function(
        count_scores, Opaque(two_classes), SHARE, needs="order", kinds=score_kinds, name=name
    )
    return or_refusing_scores(setting.map(lambda checked: define(Applied(formula, checked))))


def _partial_area(limit: float, counts: ScoreCounts) -> Outcome[float]:
    def standardised(curve: RocCurve) -> float:
        across, up = curve.false_positive_rates, curve.true_positive_rates
        past = int(np.searchsorted(across, limit))
        at_limit = np.interp(limit, across[past - 1 : past + 1], up[past - 1 : past + 1])
        height = np.trapezoid(np.append(up[:past], at_limit), np.append(across[:past] / limit, 1))
        return min(float(1 + (height - limit / 2) / (1 - limit / 2)) / 2, 1.0)

    return counts.roc_curve().map(standardised)
