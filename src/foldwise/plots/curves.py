"""Pictures of curves: ROC, precision-recall, calibration, and values against the threshold."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias, TypeVar

import numpy as np
from matplotlib.axes import Axes

from foldwise.metrics.scores.curves import PrecisionRecallCurve, RocCurve, ThresholdCurve, auc
from foldwise.plots.canvas import axes_for
from foldwise.plots.legends import Entry, add_legend
from foldwise.plots.notes import annotated
from foldwise.plots.styles import quiet_frame
from foldwise.plots.text import caption, name_axes
from foldwise.plots.traces import Traced, Tracing, reference, trace
from foldwise.reports.curves.calibration import CalibrationCurve
from foldwise.reports.curves.decision import DecisionCurve
from foldwise.support.arrays import Floats

C = TypeVar("C")

Curves: TypeAlias = C | Sequence[C] | Mapping[str, C | Sequence[C]]
"""One curve, one for each fold, or either of those for each of several named models."""


def roc(curve: Curves[RocCurve], *, ax: Axes | None = None) -> Axes:
    """A ROC curve, a sequence of them by fold, or a mapping of names to either, with chance.

    >>> curve = fw.roc_curve([1, 0, 1, 0], [0.4, 0.4, 0.8, 0.1], positive=1).unwrap()
    >>> [text.get_text() for text in plots.roc({"tree": curve}).get_legend().get_texts()]
    ['tree (AUC 0.875)', 'chance']
    """
    ax = axes_for(ax)
    traced = trace(ax, curve, _ROC)
    if traced.curves:
        chance = reference(ax, (0, 1), (0, 1), "chance")
        _unit_square(ax, "ROC curve", "false positive rate", "true positive rate")
        add_legend(ax, [*traced.entries, chance], "lower right")
    return annotated(ax, traced.problems)


def precision_recall(curve: Curves[PrecisionRecallCurve], *, ax: Axes | None = None) -> Axes:
    """Precision-recall curves, given as for `roc`, in steps whose area is the average precision.

    Chance is the share of positives. Entries that differ in that, as classes do, each have a line.

    >>> curve = fw.precision_recall_curve([1, 0, 0, 1], [4, 3, 2, 1], positive=1).unwrap()
    >>> [text.get_text() for text in plots.precision_recall(curve).get_legend().get_texts()]
    ['AP 0.750', 'chance (0.5)']
    """
    ax = axes_for(ax)
    traced = trace(ax, curve, _PRECISION_RECALL)
    if traced.curves:
        chance = _chance_lines(ax, traced)
        _unit_square(ax, "Precision-recall curve", "recall", "precision")
        add_legend(ax, [*traced.entries, chance])
    return annotated(ax, traced.problems)


def calibration(curve: Curves[CalibrationCurve], *, ax: Axes | None = None) -> Axes:
    """Calibration curves, given as for `roc`, with the diagonal on which they should lie.

    A bar through each point is its interval. The curves of several folds have none.

    >>> curve = fw.calibration_curve([0, 1, 1], [0.25, 0.25, 1.0], positive=1, bins=2).unwrap()
    >>> plots.calibration(curve).lines[0].get_xydata().tolist()
    [[0.25, 0.5], [1.0, 1.0]]
    """
    ax = axes_for(ax)
    traced = trace(ax, curve, _CALIBRATION)
    if traced.curves:
        ideal = reference(ax, (0, 1), (0, 1), "perfectly calibrated")
        _unit_square(ax, "Calibration", "mean predicted probability", "share that is positive")
        add_legend(ax, [*traced.entries, ideal])
    return annotated(ax, traced.problems)


def threshold(curve: Curves[ThresholdCurve], *, ax: Axes | None = None) -> Axes:
    """A formula against the threshold, in steps. A mapping compares formulas, or models.

    The point that flags nothing has no threshold, and so no place on the axis.

    >>> curve = fw.threshold_curve(fw.recall, [1, 1, 0], [0.8, 0.5, 0.3], positive=1).unwrap()
    >>> plots.threshold(curve).lines[0].get_xydata().tolist()
    [[0.8, 0.5], [0.5, 1.0], [0.3, 1.0]]
    """
    ax = axes_for(ax)
    traced = trace(ax, curve, _THRESHOLD)
    if traced.curves:
        first, *others = {each.name for each in traced.curves}
        name_axes(ax, "By threshold", "threshold", "value" if others else caption(first))
        quiet_frame(ax)
        add_legend(ax, traced.entries)
    return annotated(ax, traced.problems)


def decision(curve: Curves[DecisionCurve], *, ax: Axes | None = None) -> Axes:
    """Net benefit against the threshold, given as for `roc`, with treating all and treating none.

    A model is worth using where it lies above both. The shade is the interval of each point. The
    axis stops a little below 0, as the benefit of treating all falls without bound. Curves from
    different rows each have that line.

    >>> curve = fw.decision_curve([1, 0], [0.9, 0.1], positive=1, thresholds=[0.2, 0.5]).unwrap()
    >>> [text.get_text() for text in plots.decision({"test": curve}).get_legend().get_texts()]
    ['test', 'treat all', 'treat none']
    """
    ax = axes_for(ax)
    traced = trace(ax, curve, _DECISION)
    if traced.curves:
        points = (_ascending(each, each.treat_all) for each in traced.curves)
        lines = dict.fromkeys((tuple(across), tuple(up)) for across, up in points)
        treat_all, *_ = [reference(ax, *line, "treat all") for line in lines]
        ends = [end for each in traced.curves for end in each.thresholds]
        treat_none = reference(ax, (min(ends), max(ends)), (0, 0), "treat none")
        treat_none.handle.set(linestyle="solid")
        best = max(max(*each.net_benefits, *each.treat_all, 0) for each in traced.curves) or 1.0
        ax.set_ylim(-0.2 * best, 1.08 * (ax.dataLim.y1 or 1.0))
        name_axes(ax, "Decision curve", "threshold probability", "net benefit")
        quiet_frame(ax)
        add_legend(ax, [*traced.entries, treat_all, treat_none])
    return annotated(ax, traced.problems)


def _unit_square(ax: Axes, title: str, across: str, up: str) -> None:
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    name_axes(ax, title, across, up)
    quiet_frame(ax)


def _chance_lines(ax: Axes, traced: Traced[PrecisionRecallCurve]) -> Entry:
    """One for all the series if that is right for each. The folds of a series share their mean."""
    shares = [np.array([each.precisions[-1] for each in curves]) for _, curves in traced.series]
    means = [float(each.mean()) for each in shares]
    if np.allclose(means, means[0], atol=0):
        mean = "" if np.allclose(np.concatenate(shares), means[0], atol=0) else "mean "
        return reference(ax, (0, 1), (means[0], means[0]), f"chance ({mean}{means[0]:.3g})")
    lines = [
        reference(ax, (0, 1), (share, share), "chance, in each curve's colour", line.get_color())
        for (line, _), share in zip(traced.series, means, strict=True)
    ]
    return lines[0]


def _ascending(curve: DecisionCurve, benefits: Floats) -> tuple[Floats, Floats]:
    order = np.argsort(curve.thresholds)
    return curve.thresholds[order], benefits[order]


def _band(
    across: Floats, curve: CalibrationCurve | DecisionCurve
) -> tuple[Floats, Floats, Floats] | None:
    if curve.lows is None or curve.highs is None:
        return None
    order = np.argsort(across)
    return across[order], curve.lows[order], curve.highs[order]


def _area_under_steps(curve: PrecisionRecallCurve) -> float:
    return float(np.diff(curve.recalls) @ curve.precisions[1:])


_ROC = Tracing(
    RocCurve,
    lambda curve: (curve.false_positive_rates, curve.true_positive_rates),
    area=("AUC", auc),
)
_PRECISION_RECALL = Tracing(
    PrecisionRecallCurve,
    lambda curve: (curve.recalls, curve.precisions),
    "steps-pre",
    area=("AP", _area_under_steps),
)
_CALIBRATION = Tracing(
    CalibrationCurve,
    lambda curve: (curve.probabilities, curve.frequencies),
    marked=True,
    band=lambda curve: _band(curve.probabilities, curve),
)
_DECISION = Tracing(
    DecisionCurve,
    lambda curve: _ascending(curve, curve.net_benefits),
    band=lambda curve: _band(curve.thresholds, curve),
)
# The thresholds descend, and a value holds from its own threshold down to the next.
_THRESHOLD = Tracing(
    ThresholdCurve, lambda curve: (curve.thresholds.astype(float), curve.values[1:]), "steps-post"
)
