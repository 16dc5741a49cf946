"""The confusion heat map."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from returns.result import Result

from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.table import ConfusionTable
from foldwise.plots.canvas import POINTS_PER_INCH, axes_for, enlarge, room
from foldwise.plots.inputs import drawable, opened
from foldwise.plots.notes import annotated
from foldwise.plots.styles import colour_bar
from foldwise.plots.text import AS_TYPED, LARGEST, SMALLEST, caption, extent, name_axes, name_ticks
from foldwise.problems import BadArgument, EmptyInput, TooLarge
from foldwise.results import Outcome, ensure, problem_in
from foldwise.support.arrays import Floats
from foldwise.support.tables import amount

T = TypeVar("T")

_MOST_CLASSES = 60
_MOST_WITH_ZEROS = 5


def confusion(table: ConfusionTable[T] | ConfusionMatrix, *, ax: Axes | None = None) -> Axes:
    """A heat map of up to 60 classes, with a row for each actual class.

    A cell shows its count, if that fits. Its colour is its share of the row, so that the mistakes
    on a rare class stand out as much as those on a common one.

    >>> table = fw.confusion_table(["cat", "cat", "dog"], ["cat", "dog", "dog"]).unwrap()
    >>> [text.get_text() for text in plots.confusion(table).texts]
    ['1', '1', '0', '1']
    """
    ax = axes_for(ax)
    read = Result.do(
        (names, counts) for names, counts in _read(table) for _ in drawable("table", counts)
    )
    if problem := problem_in(read):
        return annotated(ax, [problem])
    _draw(ax, *read.unwrap())
    return annotated(ax, [])


def _read(given: object) -> Outcome[tuple[list[str], Floats]]:
    if isinstance(given, ConfusionMatrix):
        rows = [
            [given.true_positive, given.false_negative],
            [given.false_positive, given.true_negative],
        ]
        unsound = BadArgument("table", "has a count that is negative or not finite")
        sound = ensure(all(0 <= cell < np.inf for cell in given.cells), unsound)
        return sound.map(lambda _: (["positive", "negative"], np.array(rows, float)))
    return Result.do(
        (list(map(caption, table.classes)), counts.astype(float))
        for table in opened("table", given, ConfusionTable, "ConfusionTable or ConfusionMatrix")
        for _ in _legible(len(table.classes))
        for counts in table.to_array()
    )


def _legible(classes: int) -> Outcome[None]:
    advice = "print the table, which lists the commonest confusions"
    many = TooLarge("classes", classes, _MOST_CLASSES, advice)
    return ensure(0 < classes <= _MOST_CLASSES, many if classes else EmptyInput("table"))


def _draw(ax: Axes, names: Sequence[str], counts: Floats) -> None:
    totals = counts.sum(axis=1, keepdims=True)
    shares = counts / np.where(totals > 0, totals, 1)
    wide, tall = extent(names)
    side = len(names) * (0.38 if len(names) <= 30 else 0.26) + wide * LARGEST / POINTS_PER_INCH
    enlarge(ax, side + 2, side + 1.3)
    # The cells and their labels share the shorter side.
    available = min(room(ax))
    size = float(np.clip(available / (len(names) * tall + wide), SMALLEST, LARGEST))
    cell = max(available - wide * size, available / 3) / len(names)

    image = ax.imshow(
        shares, cmap="Blues", vmin=0, vmax=1, origin="upper", aspect="auto", interpolation="nearest"
    )
    name_axes(ax, "Confusion", "predicted", "actual")
    name_ticks(ax.xaxis, names, size)
    name_ticks(ax.yaxis, names, size)
    if (wide + 0.5) * size > cell:
        _turn_labels(ax, slanted=cell > 1.5 * tall * size)
    ax.grid(False)
    ax.spines[:].set_visible(False)
    # `is_latex` only stops the formatter from escaping the sign for TeX, which we never use.
    colour_bar(ax, image, "share of the actual class").formatter = PercentFormatter(
        1, is_latex=True
    )
    _write_counts(ax, counts, shares, cell)


def _turn_labels(ax: Axes, *, slanted: bool) -> None:
    for label in ax.get_xticklabels():
        label.set(rotation=45 if slanted else 90, rotation_mode="anchor", ha="right", va="center")


def _write_counts(ax: Axes, counts: Floats, shares: Floats, cell: float) -> None:
    """In a large table the zeros are left blank, so that the mistakes can be found."""
    written = np.argwhere((counts != 0) | (len(counts) <= _MOST_WITH_ZEROS))
    texts = [_count_text(counts[row, column]) for row, column in written]
    size = min(LARGEST + 1, cell / (extent(["00", *texts])[0] * 1.1 + 0.3))
    if size < SMALLEST:
        return
    for (row, column), text in zip(written, texts, strict=True):
        ink = "white" if shares[row, column] > 0.65 else "black"
        ax.text(
            column,
            row,
            text,
            ha="center",
            va="center",
            size=size,
            color=ink,
            in_layout=False,
            **AS_TYPED,
        )


def _count_text(count: float) -> str:
    """A total of weights is cut to three figures, or to a whole number if that has more."""
    return amount(round(count) if count >= 100 else float(f"{count:.3g}"))
