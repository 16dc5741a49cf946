"""One series, and each fold's forecast of it."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes

from foldwise.plots.inputs import drawable
from foldwise.plots.legends import Entry, add_legend
from foldwise.plots.notes import annotated
from foldwise.plots.styles import COLOURS, quiet_frame
from foldwise.plots.text import SMALL, caption, name_axes
from foldwise.reports.forecasts import Series
from foldwise.results import problem_in

_MOST_MARKED = 200


def draw_forecasts(series: Series, ax: Axes) -> None:
    """A forecast of several numbers is drawn as a band, from the least of them to the greatest."""
    if problem := problem_in(drawable("y", series.actual, *(it for _, it in series.forecasts))):
        annotated(ax, [problem])
        return
    entries = [
        Entry(ax.plot(series.times, series.actual, color="0.25", linewidth=1.1)[0], "actual")
    ]
    marker = "o" if sum(len(times) for times, _ in series.forecasts) <= _MOST_MARKED else "none"
    for times, forecast in series.forecasts:
        middle, ends = np.median(forecast, axis=1), (forecast.min(axis=1), forecast.max(axis=1))
        (line,) = ax.plot(times, middle, color=COLOURS[1], linewidth=1.3, marker=marker, ms=2.5)
        if forecast.shape[1] > 1:
            ax.fill_between(times, *ends, color=COLOURS[1], alpha=0.2, linewidth=1)
        entries[1:] = [Entry(line, "forecast")]
    if series.times.dtype.kind == "M":
        ax.tick_params(axis="x", labelrotation=30, labelsize=SMALL)
    name_axes(ax, "Forecasts" if series.name is None else caption(series.name), "time", "")
    quiet_frame(ax)
    add_legend(ax, entries)
