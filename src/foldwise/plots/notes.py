"""Saying, on the axes, what could not be drawn."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.axes import Axes

from foldwise.plots.canvas import POINTS_PER_INCH, inches, makes_room, resize, room
from foldwise.plots.fonts import with_fonts
from foldwise.plots.text import AS_TYPED, LARGEST, LINE_HEIGHT, SMALL, paragraph
from foldwise.problems import Problem

_INK = "#8B2500"
_MOST_NOTES = 3


def annotated(ax: Axes, notes: Sequence[Problem | str]) -> Axes:
    """Write the notes under the picture, or in its place if nothing was drawn.

    Every plot ends here, so this is where its text is given the fonts that it needs.
    """
    sentences = list(dict.fromkeys(map(str, notes)))
    if len(sentences) > _MOST_NOTES + 1:
        sentences[_MOST_NOTES:] = [f"And {len(sentences) - _MOST_NOTES:,} more."]
    if sentences:
        (_footnote if ax.has_data() else _instead)(ax, sentences)
    with_fonts(ax.figure)
    return ax


def _instead(ax: Axes, sentences: list[str]) -> None:
    ax.set_axis_off()
    text = _lines(ax, sentences, LARGEST)
    ax.text(
        0.5,
        0.5,
        text,
        transform=ax.transAxes,
        ha="center",
        va="center",
        size=LARGEST,
        color=_INK,
        **AS_TYPED,
    )


def _footnote(ax: Axes, sentences: list[str]) -> None:
    text = _lines(ax, sentences, SMALL)
    across, up = inches(ax)
    resize(ax, across, up + len(text.splitlines()) * SMALL * LINE_HEIGHT / POINTS_PER_INCH)
    # With no layout there is no room underneath, and a note over the picture beats a lost one.
    anchor, height = (ax.xaxis.label, 0) if makes_room(ax) else (ax, 1)
    ax.annotate(
        text,
        (0.5, height),
        xycoords=anchor,
        xytext=(0, -8),
        textcoords="offset points",
        ha="center",
        va="top",
        multialignment="left",
        size=SMALL,
        color=_INK,
        zorder=6,
        bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.85},
        **AS_TYPED,
    )


def _lines(ax: Axes, sentences: list[str], size: float) -> str:
    width = min(room(ax)[0], 380)
    return "\n".join(paragraph(sentence, width, size) for sentence in sentences)
