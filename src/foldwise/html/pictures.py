"""A plot as a picture inside the page."""

from __future__ import annotations

import base64
import io
import threading
import warnings
from collections.abc import Callable

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes

from foldwise.html.parts import Picture
from foldwise.plots.canvas import axes_for, inches, resize

# Small enough that the text can still be read when a phone shrinks it.
_WIDTH, _HEIGHT = 4.7, 3.7
_PIXELS_PER_INCH = 96
_MOST_VECTOR_POINTS = 2_000

# The browser draws the text, so any script shows. The salt makes the same picture each time.
_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "foldwise", "axes.titlesize": 11}
# matplotlib's settings and the warning filters are the process's, and each context puts back what
# it found. Two at once would undo each other's, and leave ours behind.
_ONE_AT_A_TIME = threading.RLock()


def picture(description: str, draw: Callable[[Axes], object]) -> Picture:
    """What `draw` puts on new axes, as SVG. The caller's matplotlib style has no effect on it."""
    saved = io.BytesIO()
    with _ONE_AT_A_TIME, style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Glyph .* missing from font|Matplotlib currently does not"
        )
        ax = axes_for(None)
        resize(ax, _WIDTH, _HEIGHT)
        draw(ax)
        _bound_size(ax)
        ax.figure.canvas.figure.savefig(saved, format="svg", dpi=110, metadata={"Date": None})
    source = f"data:image/svg+xml;base64,{base64.b64encode(saved.getvalue()).decode()}"
    return Picture(source, description, round(inches(ax)[0] * _PIXELS_PER_INCH))


def _bound_size(ax: Axes) -> None:
    """Many points become pixels, whose cost does not grow with the data."""
    points = sum(np.size(line.get_xdata()) for line in ax.lines)
    points += 4 * sum(np.size(dots.get_offsets()) // 2 for dots in ax.collections)
    for drawn in (*ax.lines, *ax.collections):
        drawn.set_rasterized(points > _MOST_VECTOR_POINTS)
