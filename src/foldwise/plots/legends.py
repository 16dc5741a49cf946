"""A legend that shows names as typed, and stays off the data when it is large."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from foldwise.plots.canvas import POINTS_PER_INCH, WIDTH, enlarge, makes_room, room
from foldwise.plots.text import AS_TYPED, LINE_HEIGHT, SMALL, SMALLEST, caption, extent

Corner: TypeAlias = Literal["best", "lower right"]

_MOST_LINES_INSIDE, _MOST_LINES_A_COLUMN = 6, 22
_HANDLE = 3.0


class Entry(NamedTuple):
    handle: Artist
    text: str


def blank() -> Line2D:
    """The handle of a series that could not be drawn, which still has its place in the legend."""
    return Line2D([], [], linestyle="none")


def described(name: object, details: Sequence[str]) -> str:
    """What the legend says of a series: "tree (AUC 0.912)". A lone series has no name."""
    said = ", ".join(details)
    if name is None:
        return said
    return f"{caption(name)} ({said})" if said else caption(name)


def entries_on(ax: Axes) -> list[Entry]:
    """What an earlier call put in the legend, so that drawing again adds to it."""
    if (legend := ax.get_legend()) is None:
        return []
    pairs = zip(legend.legend_handles, legend.get_texts(), strict=True)
    return [Entry(handle, text.get_text()) for handle, text in pairs if handle is not None]


def add_legend(ax: Axes, entries: Sequence[Entry], corner: Corner = "best") -> None:
    """Add the entries that have something to say."""
    shown = [entry for entry in (*entries_on(ax), *entries) if entry.text]
    if not shown:
        return
    handles, texts = [entry.handle for entry in shown], [entry.text for entry in shown]
    lines = sum(text.count("\n") + 1 for text in texts)
    columns = math.ceil(lines / _MOST_LINES_A_COLUMN)
    width = columns * (extent(texts)[0] + _HANDLE + 2)
    large = lines > _MOST_LINES_INSIDE or width * SMALL > 0.8 * room(ax)[0]
    beside = large and makes_room(ax)
    if beside:
        enlarge(ax, width=WIDTH + width * SMALL / POINTS_PER_INCH)
    across, up = room(ax)
    fitting = min((0.7 if beside else 0.9) * across / width, up / (lines / columns * LINE_HEIGHT))
    # The texts go in afterwards: matplotlib would drop one that starts with an underscore.
    legend = ax.legend(
        handles,
        ["-"] * len(shown),
        ncols=columns,
        handlelength=_HANDLE,
        labelspacing=0.35,
        fontsize=max(min(SMALL, fitting), SMALLEST),
        edgecolor="0.85",
        loc="upper left" if beside else corner,
        bbox_to_anchor=(1, 1) if beside else None,
    )
    for drawn, text in zip(legend.get_texts(), texts, strict=True):
        drawn.set(text=text, **AS_TYPED)
