"""The pictures that the commands can draw. Each imports matplotlib only when it is drawn."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from returns.result import Success

import foldwise as fw
from foldwise.cli.output.picture import Panel
from foldwise.cli.task import Classes, Quantities, Task
from foldwise.problems import printable
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Floats, Numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def leaderboard(board: fw.Leaderboard) -> Panel:
    """Each model's mean and interval."""

    def draw(ax: Axes) -> Outcome[object]:
        from foldwise import plots

        return Success(plots.leaderboard(board, ax=ax))

    return draw


def errors(
    task: Task, name: str, actual: fw.Column[Any], predicted: fw.Column[Any], weights: Floats | None
) -> Panel:
    """The confusion table, or the residuals. Any: labels or numbers, whichever the task has."""

    def draw(ax: Axes) -> Outcome[object]:
        from foldwise import plots

        if isinstance(task, Quantities):
            return Success(_titled(plots.residuals(actual, predicted, ax=ax), "Residuals", name))
        table = fw.confusion_table(actual, predicted, weights=weights)
        return table.map(
            lambda made: _titled(plots.confusion(made, ax=ax), "Confusion table", name)
        )

    return draw


def curves(task: Classes, scores: Mapping[str, Numbers], weights: Floats | None) -> list[Panel]:
    """The ROC and precision-recall curves of each column of scores."""
    actual, positive = task.actual, task.positive

    def roc(ax: Axes) -> Outcome[object]:
        from foldwise import plots

        made = collect(
            fw.roc_curve(actual, each, positive=positive, weights=weights)
            for each in scores.values()
        )
        return made.map(lambda each: plots.roc(dict(zip(scores, each, strict=True)), ax=ax))

    def precision_recall(ax: Axes) -> Outcome[object]:
        from foldwise import plots

        made = collect(
            fw.precision_recall_curve(actual, each, positive=positive, weights=weights)
            for each in scores.values()
        )
        return made.map(
            lambda each: plots.precision_recall(dict(zip(scores, each, strict=True)), ax=ax)
        )

    return [roc, precision_recall] if scores else []


def _titled(ax: Axes, kind: str, name: str) -> object:
    return ax.set_title(f"{kind} of {printable(name)[:40]}", parse_math=False)
