"""Named values, one under another, each with its interval."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from matplotlib.axes import Axes
from returns.result import Result, Success

from foldwise.estimates import Interval, heading
from foldwise.plots.canvas import POINTS_PER_INCH, inches, resize, room
from foldwise.plots.inputs import drawable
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
from foldwise.problems import EmptyInput
from foldwise.reports.subgroups.table import S, most_urgent
from foldwise.results import Outcome, ensure

MOST_ROWS: Final = 40
_ROW_INCHES = 0.42


@dataclass(frozen=True)
class Row:
    """`remark` is written over the value, or in its place if there is none."""

    name: str
    value: float | None
    interval: Interval | None
    remark: str
    worse: bool

    @property
    def numbers(self) -> list[float]:
        ends = [self.interval.low, self.interval.high] if self.interval else []
        return ends if self.value is None else [self.value, *ends]


def most_urgent_drawn(
    argument: str, subgroups: Sequence[S], row: Callable[[S], Row]
) -> Outcome[Sequence[S]]:
    """The subgroups that there is room for, if there are any and an axis can hold their rows."""
    return Result.do(
        shown
        for _ in ensure(subgroups, EmptyInput(argument))
        for shown in Success(most_urgent(subgroups, MOST_ROWS))
        for _ in drawable(argument, *(row(each).numbers for each in shown))
    )


def draw_rows(ax: Axes, rows: Sequence[Row], title: str, metric: str, meaning: str) -> None:
    """Draw the rows from the top down. `meaning` says what the point is, such as "mean"."""
    names = [caption(row.name) for row in rows]
    labels = extent(names)[0]
    width = inches(ax)[0] + max(labels * LARGEST / POINTS_PER_INCH - 1, 0)
    resize(ax, width, 1.3 + _ROW_INCHES * len(names))
    across, up = room(ax)
    size = float(np.clip(min(up / len(names) / 2.4, 0.6 * across / labels), SMALLEST, LARGEST))
    for place, row in enumerate(rows):
        _draw_row(ax, place, row, min(size, SMALL))
    level = next((f" and {heading(row.interval)}" for row in rows if row.interval), "")
    name_axes(ax, title, f"{caption(metric)} ({meaning}{level})", "")
    name_ticks(ax.yaxis, names, size)
    ax.set_ylim(len(names) - 0.5, -0.7)
    ax.margins(x=0.16 if level else 0.3)  # Room for the remark over an outermost value.
    ax.locator_params(axis="x", nbins=6)
    quiet_frame(ax)


def _draw_row(ax: Axes, place: int, row: Row, size: float) -> None:
    colour, shape = (COLOURS[1], "s") if row.worse else (COLOURS[0], "o")
    if row.interval:
        ax.hlines(place, row.interval.low, row.interval.high, color=colour, linewidth=2)
    if row.value is not None:
        ax.plot([row.value], [place], marker=shape, markersize=0.75 * size, color=colour)
    ax.annotate(
        row.remark,
        (0.5 if row.value is None else row.value, place),
        xycoords=ax.get_yaxis_transform() if row.value is None else "data",
        xytext=(0, (-0.5 if row.value is None else 0.55) * size),
        textcoords="offset points",
        ha="center",
        va="bottom",
        size=size,
        bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.3},
        zorder=1.9,  # Over the grid and any line of reference, but under the data.
        **AS_TYPED,
    )
