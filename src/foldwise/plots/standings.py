"""The leaderboard, with intervals."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.axes import Axes
from returns.result import Result

from foldwise.evidence.standings import Leaderboard, Standing, notes_of, verdict_of
from foldwise.plots.canvas import axes_for
from foldwise.plots.forest import MOST_ROWS, Row, draw_rows
from foldwise.plots.inputs import drawable, opened
from foldwise.plots.notes import annotated
from foldwise.problems import EmptyInput
from foldwise.results import ensure, problem_in
from foldwise.support.tables import figure


def leaderboard(board: Leaderboard, *, ax: Axes | None = None) -> Axes:
    """Each model's mean and interval, best at the top, with its verdict against the best.

    The verdict comes from the paired test, so a model can be worse though the intervals overlap.
    The notes of the board and its intervals stand underneath. Past 40 models, the first 40 are
    drawn and a note says so.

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
        known.standings[:MOST_ROWS]
        for known in opened("board", board, Leaderboard)
        for _ in ensure(known.standings, EmptyInput("board"))
        for _ in drawable("board", *(_row(each).numbers for each in known.standings))
    )
    if problem := problem_in(read):
        return annotated(ax, [problem])
    draw_standings(ax, read.unwrap(), board.metric)
    total = len(board.standings)
    cut = [f"These are the first {MOST_ROWS} of {total} models."] if total > MOST_ROWS else []
    return annotated(ax, [*cut, *notes_of(board)])


def draw_standings(ax: Axes, standings: Sequence[Standing], metric: str) -> None:
    """The picture, without its notes."""
    draw_rows(ax, list(map(_row, standings)), "Leaderboard", metric, "score")


def _row(standing: Standing) -> Row:
    verdict, interval = verdict_of(standing), standing.interval.value_or(None)
    remark = f"{figure(standing.mean)}, {verdict}"
    return Row(standing.name, standing.mean, interval, remark, verdict == "worse")
