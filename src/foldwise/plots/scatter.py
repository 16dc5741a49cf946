"""The residuals of a regression."""

from __future__ import annotations

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.ticker import LogLocator, StrMethodFormatter
from returns.result import Result, Success

from foldwise.columns.column import Column, Number
from foldwise.metrics.core.readers import NUMBERS
from foldwise.plots.canvas import axes_for
from foldwise.plots.inputs import drawable, opened
from foldwise.plots.notes import annotated
from foldwise.plots.styles import COLOURS, GREY, colour_bar, quiet_frame
from foldwise.plots.text import name_axes
from foldwise.plots.thinning import crowds
from foldwise.problems import EmptyInput
from foldwise.results import Outcome, ensure, problem_in
from foldwise.support.arrays import Floats

_MOST_DOTS = 5_000
# Viridis, short of the yellow, in which a lone dot would be lost on white.
_DENSITY = ListedColormap(colormaps["viridis"](np.linspace(0, 0.85, 256)))


def residuals(actual: Column[Number], predicted: Column[Number], *, ax: Axes | None = None) -> Axes:
    """Actual less predicted, against predicted. A good model leaves a level band around zero.

    Past 5,000 rows, those that fall on one spot share a dot, coloured by their number. Nothing is
    sampled, so every outlier shows.

    >>> plots.residuals([1.0, 5.0], [2.0, 3.0]).collections[0].get_offsets().tolist()
    [[2.0, -1.0], [3.0, 2.0]]
    """
    ax = axes_for(ax)
    read = _read(actual, predicted)
    if problem := problem_in(read):
        return annotated(ax, [problem])
    across, up = read.unwrap()
    (_dots if len(across) <= _MOST_DOTS else _crowds)(ax, across, up)
    ax.axhline(0, color=GREY, linewidth=0.9)
    name_axes(ax, "Residuals", "predicted", "actual - predicted")
    quiet_frame(ax)
    return ax


def _read(actual: object, predicted: object) -> Outcome[tuple[Floats, Floats]]:
    return Result.do(
        (sample.predicted.astype(float), np.subtract(sample.actual, sample.predicted, dtype=float))
        for _ in _no_result("actual", actual)
        for _ in _no_result("predicted", predicted)
        for sample in NUMBERS(actual, predicted, None)
        for _ in ensure(len(sample), EmptyInput("actual"))
        for _ in drawable("actual", sample.actual)
        for _ in drawable("predicted", sample.predicted)
    )


def _no_result(argument: str, column: object) -> Outcome[object]:
    return opened(argument, column, list) if isinstance(column, Result) else Success(column)


def _dots(ax: Axes, across: Floats, up: Floats) -> None:
    size, alpha = (22, 0.7) if len(across) <= 500 else (9, 0.4)
    ax.scatter(across, up, s=size, alpha=alpha, color=COLOURS[0], linewidths=0)


def _crowds(ax: Axes, across: Floats, up: Floats) -> None:
    rows, counts = crowds(across, up)
    scale = LogNorm(1, max(counts[-1], 10))
    dots = ax.scatter(
        across[rows],
        up[rows],
        s=9,
        c=counts,
        cmap=_DENSITY,
        norm=scale,
        linewidths=0,
        rasterized=True,
    )
    bar = colour_bar(ax, dots, "rows")
    bar.locator, bar.formatter = LogLocator(), StrMethodFormatter("{x:,.0f}")
