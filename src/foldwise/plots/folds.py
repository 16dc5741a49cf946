"""Pictures of cross-validation: the score of each fold, and the learning curve."""

from __future__ import annotations

import math
import statistics
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from returns.result import Result

from foldwise.evaluation.evaluation import Evaluation
from foldwise.evaluation.learning_curve import LearningCurve
from foldwise.evidence.judged import evidence_in
from foldwise.plots.canvas import axes_for
from foldwise.plots.inputs import by_name, drawable, opened, problems_of
from foldwise.plots.legends import Entry, add_legend, blank, described, entries_on
from foldwise.plots.notes import annotated
from foldwise.plots.styles import marker, quiet_frame, style
from foldwise.plots.text import AS_TYPED, SMALL, caption, name_axes
from foldwise.problems import Problem, counted
from foldwise.results import Outcome, collect, problem_in
from foldwise.support.tables import amount, figure

_MOST_JOINED, _MOST_NAMED = 50, 10


def fold_scores(
    evaluation: Evaluation[object, object] | Mapping[str, Evaluation[object, object]],
    name: str,
    *,
    ax: Axes | None = None,
) -> Axes:
    """One metric in each fold, of an evaluation or of a mapping of names to evaluations.

    A fold in which the metric failed is a cross at the foot of the axes, with the reason below.

    >>> y, folds = [0, 0, 2, 4], fw.k_fold_sequential(4, 2).unwrap()
    >>> run = fw.evaluate(fw.predict_mean, y, y, folds, {"worst": fw.max_error}).unwrap()
    >>> plots.fold_scores(run, "worst").lines[0].get_xydata().tolist()
    [[1.0, 3.0], [2.0, 4.0]]
    """
    ax = axes_for(ax)
    named = by_name("evaluation", evaluation)
    notes: list[Problem | str] = [*problems_of(None, [named])]
    entries: list[Entry] = []
    for number, (model, given) in enumerate(named.value_or({}).items(), len(entries_on(ax))):
        read = opened("evaluation", given, Evaluation).bind(lambda run: _holding(run, name))
        notes += problems_of(model, [read])
        if (run := read.value_or(None)) is None:
            entries += [Entry(blank(), described(model, ["failed"]))]
        else:
            scores = _by_fold(run, name)
            line = _series(ax, range(1, len(scores) + 1), scores, number)
            entries += [Entry(line, described(model, _summary(run, name)))]
            notes += problems_of(model, scores)
    if ax.has_data():
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        _finish(ax, "Score in each fold", "fold", name, entries)
    return annotated(ax, notes)


def learning_curve(
    curve: LearningCurve[object, object], name: str, *, ax: Axes | None = None
) -> Axes:
    """The mean test and training score against the training rows, in a band that spans the folds.

    A size at which any fold failed has no mean, and is marked as in `fold_scores`.

    >>> y, folds, metrics = range(40), fw.k_fold(40, 4, seed=0).unwrap(), {"R2": fw.r2_score}
    >>> curve = fw.learning_curve(fw.predict_mean, y, y, folds, metrics, seed=0, shares=[0.5, 1])
    >>> plots.learning_curve(curve.unwrap(), "R2").lines[0].get_xdata().tolist()
    [15.0, 30.0]
    """
    ax = axes_for(ax)
    read = Result.do(
        known
        for known in opened("curve", curve, LearningCurve)
        for _ in collect(_holding(each, name) for each in known.evaluations)
    )
    if problem := problem_in(read):
        return annotated(ax, [problem])
    sides = {
        "test": [each.scores(name) for each in curve.evaluations],
        "training": [each.training_scores(name) for each in curve.evaluations],
    }
    entries = [
        Entry(_banded(ax, curve.sizes, scores, number), side)
        for number, (side, scores) in enumerate(sides.items(), len(entries_on(ax)))
    ]
    _finish(ax, "Learning curve", "training rows", name, entries)
    notes = [
        f"The {side} score at {amount(size)} rows: {problem}"
        for side, by_size in sides.items()
        for size, problem in zip(curve.sizes, map(problem_in, by_size), strict=True)
        if problem
    ]
    return annotated(ax, notes)


def _by_fold(run: Evaluation[object, object], name: str) -> list[Outcome[float]]:
    evidence = evidence_in(run)
    return evidence.entry(name).map(evidence.by_fold).value_or([])


def _holding(run: Evaluation[object, object], name: str) -> Outcome[Evaluation[object, object]]:
    """The evaluation, if it has this metric and the scores can be drawn."""
    return Result.do(
        run
        for _ in evidence_in(run).entry(name)
        for _ in drawable("evaluation", [each.value_or(0.0) for each in _by_fold(run, name)])
    )


def _summary(run: Evaluation[object, object], name: str) -> list[str]:
    folds = len(run.results)
    failed = sum(bool(problem_in(score)) for score in _by_fold(run, name))
    mean = run.mean(name).map(lambda value: f"mean {figure(value)}")
    marked = run.zero_over_zero(name).value_or(0)
    caveat = [f"0/0 counted as 0 in {counted(marked, 'fold')}"] if marked else []
    return [mean.value_or(f"failed in {failed} of {counted(folds, 'fold')}"), *caveat]


def _series(
    ax: Axes, places: Sequence[float], scores: Sequence[Outcome[float]], number: int
) -> Line2D:
    """A line with a gap at each failure, and a cross at the foot of the axes below the gap."""
    heights = np.array([score.value_or(math.nan) for score in scores])
    (line,) = ax.plot(
        np.array(places, float),
        heights,
        marker=marker(number),
        markersize=5.5,
        linewidth=1.2,
        **style(number),
    )
    if len(scores) > _MOST_JOINED:
        line.set(linestyle="none", markersize=3)
    if failed := [place for place, score in zip(places, scores, strict=True) if problem_in(score)]:
        _mark_failed(ax, failed, number)
    return line


def _mark_failed(ax: Axes, places: Sequence[float], number: int) -> None:
    # The height is a share of the axes, and no score. Each series has its own, so all show.
    foot, height = ax.get_xaxis_transform(), 0.03 + 0.04 * (number % 4)
    colour = style(number)["color"]
    ax.plot(places, [height] * len(places), "x", color=colour, markeredgewidth=1.8, transform=foot)
    ax.margins(x=0.12, y=0.3)
    if len(places) <= _MOST_NAMED:
        for place in places:
            ax.annotate(
                "failed",
                (place, height),
                xycoords=foot,
                xytext=(6, 0),
                textcoords="offset points",
                va="center",
                size=SMALL - 1,
                color=colour,
                **AS_TYPED,
            )


def _banded(
    ax: Axes, sizes: Sequence[float], scores: Sequence[Outcome[tuple[float, ...]]], number: int
) -> Line2D:
    lowest, highest = ([each.map(end).value_or(math.nan) for each in scores] for end in (min, max))
    ax.fill_between(sizes, lowest, highest, color=style(number)["color"], alpha=0.15, linewidth=0)
    return _series(ax, sizes, [each.map(statistics.mean) for each in scores], number)


def _finish(ax: Axes, title: str, across: str, name: str, entries: Sequence[Entry]) -> None:
    name_axes(ax, title, across, caption(name))
    quiet_frame(ax)
    if not np.isfinite(ax.dataLim.intervaly).all():
        ax.set_yticks([])  # Every score failed, and a scale would suggest that they were near 0.
    add_legend(ax, entries)
