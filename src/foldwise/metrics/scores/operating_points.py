"""The best that one rate can be, at any threshold where another is good enough."""

from __future__ import annotations

from returns.result import Failure, Success

from foldwise.metrics.core.recipes import recorded
from foldwise.metrics.scores.areas import with_setting
from foldwise.metrics.scores.counts import ScoreCounts, running, some_positives
from foldwise.metrics.scores.score_function import BuiltInScoreFunction
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.options import closed_share

# A rate of exactly 0.9 must meet a requirement of 0.9, however either was rounded.
_ROUNDING = 1e-12


@recorded
def recall_at_precision(precision: float) -> BuiltInScoreFunction:
    """The best recall of any threshold whose precision is at least `precision`.

    It fails if no threshold is that precise, or there is no positive row.

    >>> fw.recall_at_precision(0.9)([1, 0, 0, 1], [0.9, 0.8, 0.7, 0.6], positive=1)
    <Success: 0.5>
    """
    return with_setting("recall_at_precision", _at_precision, closed_share("precision", precision))


@recorded
def precision_at_recall(recall: float) -> BuiltInScoreFunction:
    """The best precision of any threshold whose recall is at least `recall`.

    It fails if there is no positive row.

    >>> fw.precision_at_recall(0.9)([1, 0, 0, 1], [0.9, 0.8, 0.7, 0.6], positive=1)
    <Success: 0.5>
    """
    return with_setting("precision_at_recall", _at_recall, closed_share("recall", recall))


@recorded
def recall_at_specificity(specificity: float) -> BuiltInScoreFunction:
    """The best recall of any threshold whose specificity is at least `specificity`.

    It fails unless both classes occur.

    >>> fw.recall_at_specificity(0.5)([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.6], positive=1)
    <Success: 1.0>
    """
    required = closed_share("specificity", specificity)
    return with_setting("recall_at_specificity", _at_specificity, required)


def _at_precision(required: float, counts: ScoreCounts) -> Outcome[float]:
    def best(_: None) -> Outcome[float]:
        found, alarms = running(counts._positives), running(counts._negatives)
        precise = found / (found + alarms) >= required - _ROUNDING
        if precise.any():
            return Success(found[precise].max() / found[-1])
        reason = f"no threshold reaches a precision of {required:g}; ask for less"
        return Failure(Undefined("Recall at that precision", reason))

    return some_positives("Recall", counts).bind(best)


def _at_recall(required: float, counts: ScoreCounts) -> Outcome[float]:
    def best(_: None) -> float:
        found, alarms = running(counts._positives)[1:], running(counts._negatives)[1:]
        enough = (found / found[-1] >= required - _ROUNDING) & (found > 0)
        return float((found[enough] / (found + alarms)[enough]).max())

    return some_positives("Precision", counts).map(best)


def _at_specificity(required: float, counts: ScoreCounts) -> Outcome[float]:
    return counts.roc_curve().map(
        lambda curve: curve.true_positive_rates[
            1 - curve.false_positive_rates >= required - _ROUNDING
        ].max()
    )
