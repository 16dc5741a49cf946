"""How series are told apart, with or without colour vision."""

from __future__ import annotations

from typing import Final, TypedDict

from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar

from foldwise.plots.canvas import makes_room
from foldwise.plots.text import AS_TYPED, SMALL

# Okabe and Ito's palette, less the yellow, which is faint on white.
COLOURS: Final = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY: Final = "#777777"

_DASHES = ((), (4, 1.5), (1, 1), (5, 1.2, 1, 1.2), (8, 2), (3, 1, 1, 1, 1, 1))
_MARKERS = "os^DvP"

# The counts share no factor, so cycling both at once reaches every pair before repeating one.
MOST_SERIES: Final = len(COLOURS) * len(_DASHES)


class Style(TypedDict):
    color: str
    linestyle: tuple[float, tuple[float, ...]]


def style(number: int) -> Style:
    """The colour and dashes of a series. Neighbours differ in both."""
    return Style(
        color=COLOURS[number % len(COLOURS)], linestyle=(0, _DASHES[number % len(_DASHES)])
    )


def marker(number: int) -> str:
    """The shape of a series' points."""
    return _MARKERS[number % len(_MARKERS)]


def quiet_frame(ax: Axes) -> None:
    """A faint grid behind the data, and no box round it."""
    ax.grid(True, color=GREY, alpha=0.18, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)


def colour_bar(ax: Axes, colours: ScalarMappable, meaning: str) -> Colorbar:
    """A key to the colours. With no layout to make room for it, it takes some from the axes."""
    beside = ax.inset_axes((1.03, 0, 0.035, 1)) if makes_room(ax) else None
    bar = ax.figure.colorbar(colours, ax=ax, cax=beside)
    bar.set_label(meaning, size=SMALL, **AS_TYPED)
    bar.minorticks_off()
    bar.ax.tick_params(labelsize=SMALL)
    bar.ax.spines[:].set_visible(False)
    for text in (bar.ax.yaxis.get_offset_text(), *bar.ax.get_yticklabels()):
        text.set_usetex(False)
    return bar
