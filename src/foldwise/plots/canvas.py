"""Axes to draw on, made without pyplot, and the room that they offer."""

from __future__ import annotations

import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure

WIDTH, HEIGHT = 5.6, 4.4
POINTS_PER_INCH = 72


class _ShownFigure(Figure):
    """IPython learns to show a figure only when pyplot makes one, so this one shows itself."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


class _ShownAxes(Axes):
    """Axes that show their figure when they are the last value of a notebook cell."""

    def _repr_png_(self) -> bytes | None:
        figure = self.figure
        return figure._repr_png_() if isinstance(figure, _ShownFigure) else None


def axes_for(ax: Axes | None) -> Axes:
    """The caller's axes, or new ones in a figure that nothing else refers to."""
    if ax is not None:
        return ax
    figure = _ShownFigure(figsize=(WIDTH, HEIGHT), layout="constrained")
    return figure.add_subplot(axes_class=_ShownAxes)


def resize(ax: Axes, width: float, height: float) -> None:
    """Set the size of our own figure, in inches. The caller's figure keeps its size."""
    if isinstance(figure := ax.figure, _ShownFigure):
        figure.set_size_inches(width, height)


def inches(ax: Axes) -> tuple[float, float]:
    """The width and height of the figure."""
    width, height = ax.figure.canvas.figure.get_size_inches()
    return float(width), float(height)


def enlarge(ax: Axes, width: float = WIDTH, height: float = HEIGHT) -> None:
    """Make our own figure at least this many inches."""
    resize(ax, max(width, inches(ax)[0]), max(height, inches(ax)[1]))


def room(ax: Axes) -> tuple[float, float]:
    """The width and height of the axes in points, before a layout takes some for labels."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    scale = POINTS_PER_INCH / ax.figure.dpi
    return box.width * scale, box.height * scale


def makes_room(ax: Axes) -> bool:
    """Whether a layout will keep what lies outside the axes from falling off the figure."""
    return ax.figure.canvas.figure.get_layout_engine() is not None
