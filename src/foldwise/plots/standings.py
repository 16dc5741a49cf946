"""The leaderboard, with intervals."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from returns.result import Result

from foldwise.estimates import caveats, heading
from foldwise.inference.leaderboard import Leaderboard, Standing, verdict_of
from foldwise.plots.canvas import POINTS_PER_INCH, axes_for, enlarge, room
from foldwise.plots.inputs import drawable, opened
from foldwise.plots.notes import annotated
from foldwise.plots.styles import COLOURS, quiet_frame
from foldwise.plots.text import (
    AS_TYPED,
    LARGEST,
    SMALL,
    SMALLEST,
    caption,
    extent,
    name_axes,
    name_ticks,
)
from foldwise.results import problem_in
from foldwise.support.tables import figure

_MOST_ROWS = 40
_ROW_INCHES = 0.42


def leaderboard(board: Leaderboard, *, ax: Axes | None = None) -> Axes:
    """Each model's mean and interval, best at the top, with its verdict against the best.

    The verdict comes from the paired test, so a model can be worse though the intervals overlap.
    Past 40 models, the first 40 are drawn and a note says so.

    >>> rows, folds = range(12), fw.k_fold(12, 4, seed=0).unwrap()
    >>> trainers = {"mean": fw.predict_mean, "line": fw.linear_regression}
    >>> metrics = {"MAE": fw.mean_absolute_error}
    >>> runs = {key: fw.evaluate(trainers[key], rows, rows, folds, metrics) for key in trainers}
    >>> board = fw.leaderboard(runs, "MAE", goal="minimise").unwrap()
    >>> [label.get_text() for label in plots.leaderboard(board).get_yticklabels()]
    ['line', 'mean']
    """
    ax = axes_for(ax)
    read = Result.do(
        known.standings[:_MOST_ROWS]
        for known in opened("board", board, Leaderboard)
        for _ in drawable("board", [_ends(each) for each in known.standings])
    )
    if problem := problem_in(read):
        return annotated(ax, [problem])
    standings, total = read.unwrap(), len(board.standings)
    _draw(ax, standings, caption(board.metric))
    cut = [f"These are the first {_MOST_ROWS} of {total} models."] if total > _MOST_ROWS else []
    return annotated(ax, [*cut, *(note for each in standings for note in _notes(each))])


def _draw(ax: Axes, standings: Sequence[Standing], metric: str) -> None:
    names = [caption(each.name) for each in standings]
    labels = extent(names)[0]
    enlarge(ax, 4.6 + labels * LARGEST / POINTS_PER_INCH, 1.2 + _ROW_INCHES * len(names))
    across, up = room(ax)
    size = float(np.clip(min(up / len(names) / 2.4, 0.6 * across / labels), SMALLEST, LARGEST))
    for row, standing in enumerate(standings):
        _draw_row(ax, row, standing, min(size, SMALL))
    levels = [each.interval.map(heading).value_or("") for each in standings]
    meaning = f"mean and {max(levels)}" if any(levels) else "mean"
    name_axes(ax, "Leaderboard", f"{metric} ({meaning})", "")
    name_ticks(ax.yaxis, names, size)
    ax.set_ylim(len(names) - 0.5, -0.7)
    ax.margins(x=0.12 if any(levels) else 0.3)  # Room for the verdict over an outermost mean.
    ax.locator_params(axis="x", nbins=6)
    quiet_frame(ax)


def _draw_row(ax: Axes, row: int, standing: Standing, size: float) -> None:
    verdict = verdict_of(standing)
    colour, shape = (COLOURS[1], "s") if verdict == "worse" else (COLOURS[0], "o")
    if not problem_in(standing.interval):
        ax.hlines(row, *_ends(standing), color=colour, linewidth=2)
    ax.plot([standing.mean], [row], marker=shape, markersize=0.75 * size, color=colour)
    ax.annotate(
        f"{figure(standing.mean)}, {verdict}",
        (standing.mean, row),
        xytext=(0, 0.55 * size),
        textcoords="offset points",
        ha="center",
        va="bottom",
        size=size,
        **AS_TYPED,
    )


def _ends(standing: Standing) -> tuple[float, float]:
    ends = standing.interval.map(lambda interval: (interval.low, interval.high))
    return ends.value_or((standing.mean, standing.mean))


def _notes(standing: Standing) -> list[str]:
    test = standing.against_best
    problems = [problem_in(standing.interval), None if test is None else problem_in(test)]
    notes = [*filter(None, problems), *standing.interval.map(caveats).value_or([])]
    return [f"{standing.name}: {note}" for note in notes]
