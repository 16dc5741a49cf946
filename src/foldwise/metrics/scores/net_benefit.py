"""Whether acting on a model's probabilities does more good than harm, after Vickers and Elkin."""

from __future__ import annotations

from foldwise.columns.numbers import at_least
from foldwise.metrics.core.influence import Influence
from foldwise.metrics.core.recipes import recorded
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.traits import Bounds, Traits
from foldwise.metrics.labels.cell_influence import cell_influence
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.scores.readers import Marked
from foldwise.metrics.scores.score_function import (
    BuiltInScoreFunction,
    or_refusing_scores,
    score_function,
)
from foldwise.metrics.scores.thresholds import count_at
from foldwise.results import Outcome
from foldwise.support.options import real_number
from foldwise.support.records import Applied


@recorded
def net_benefit(*, threshold: float) -> BuiltInScoreFunction:
    """The gain a row from treating those whose probability is `threshold` or more.

    It is (TP - FP * t / (1 - t)) / rows: the odds of the threshold t say how much a needless
    treatment costs against a needed one. It fails on a score outside 0 to 1.

    >>> fw.net_benefit(threshold=0.2)([1, 1, 0, 0], [0.9, 0.3, 0.4, 0.1], positive=1)
    <Success: 0.4375>
    """

    def at(cut: float) -> BuiltInScoreFunction:
        formula = Applied(benefit, cut)
        count, shape = Applied(count_at, cut), Smooth(Applied(_influence, cut))
        traits = Traits("maximise", benefit_bounds(cut))
        define = score_function(count, shape, traits, needs="probabilities", name="net_benefit")
        return define(formula)

    return or_refusing_scores(read_cut("threshold", threshold).map(at))


def benefit(cut: float, matrix: ConfusionMatrix) -> float:
    """The net benefit at a threshold, of the matrix there."""
    return (matrix.true_positive - matrix.false_positive * cut / (1 - cut)) / matrix.total


def benefit_bounds(cut: float) -> Bounds:
    """From treating every row needlessly, to treating every row rightly."""
    return -cut / (1 - cut), 1.0


def _influence(cut: float, rows: Marked, matrix: ConfusionMatrix, value: float) -> Influence | None:
    flags, formula = (
        rows.holding(rows.actual, at_least(rows.predicted, cut)),
        Applied(benefit, cut),
    )
    return cell_influence((formula, formula), flags, matrix, value)


def read_cut(argument: str, threshold: float) -> Outcome[float]:
    """A threshold that has odds."""
    return real_number(argument, threshold, "0 or more and below 1", lambda cut: 0 <= cut < 1)
