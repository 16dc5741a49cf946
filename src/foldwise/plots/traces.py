"""Drawing one curve, one for each fold, or either for each of several models."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from foldwise.plots.inputs import by_fold, by_name, drawable, problems_of
from foldwise.plots.legends import Entry, blank, described, entries_on
from foldwise.plots.styles import GREY, marker, style
from foldwise.plots.thinning import outline
from foldwise.problems import Problem, counted
from foldwise.results import Outcome, problem_in
from foldwise.support.arrays import Floats

C = TypeVar("C")

_MOST_MARKED = 50


@dataclass(frozen=True)
class Tracing(Generic[C]):
    """How a kind of curve becomes a line, and the name and formula of its area if it has one.

    `band` gives the place of each point across, and the two ends of its interval.
    """

    kind: type[C]
    points: Callable[[C], tuple[Floats, Floats]]
    drawstyle: Literal["default", "steps-pre", "steps-post"] = "default"
    marked: bool = False
    area: tuple[str, Callable[[C], float]] | None = None
    band: Callable[[C], tuple[Floats, Floats, Floats] | None] = lambda _: None

    def checked(self, curve: C) -> Outcome[C]:
        return drawable("curve", *self.points(curve)).map(lambda _: curve)


@dataclass(frozen=True)
class Traced(Generic[C]):
    """The curves that were drawn, their legend, and why any others were not."""

    series: list[tuple[Line2D, list[C]]]
    entries: list[Entry]
    problems: list[Problem]

    @property
    def curves(self) -> list[C]:
        return [curve for _, curves in self.series for curve in curves]


def trace(ax: Axes, given: object, tracing: Tracing[C]) -> Traced[C]:
    """Draw every curve that can be drawn. The folds of one model share its style."""
    named = by_name("curve", given)
    traced = Traced[C]([], [], problems_of(None, [named]))
    for number, (name, entry) in enumerate(named.value_or({}).items(), len(entries_on(ax))):
        folds = [each.bind(tracing.checked) for each in by_fold("curve", entry, tracing.kind)]
        curves = [each.unwrap() for each in folds if not problem_in(each)]
        lines = [_line(ax, curve, tracing, number, alone=len(folds) == 1) for curve in curves]
        handle = lines[0] if lines else blank()
        traced.series.extend((line, curves) for line in lines[:1])
        traced.entries.append(Entry(handle, described(name, _details(curves, len(folds), tracing))))
        traced.problems.extend(problems_of(name, folds))
    return traced


def reference(
    ax: Axes, across: Sequence[float], up: Sequence[float], meaning: str, colour: ColorType = GREY
) -> Entry:
    """A thin line to judge the curves against. A legend explains it only once."""
    (line,) = ax.plot(across, up, color=colour, linewidth=0.9, linestyle=(0, (6, 4)), zorder=1.8)
    return Entry(line, "" if meaning in (entry.text for entry in entries_on(ax)) else meaning)


def _line(ax: Axes, curve: C, tracing: Tracing[C], number: int, *, alone: bool) -> Line2D:
    across, up = outline(*tracing.points(curve))
    marked = len(across) <= (_MOST_MARKED if tracing.marked else 1)
    (line,) = ax.plot(
        across,
        up,
        drawstyle=tracing.drawstyle,
        marker=marker(number) if marked else "none",
        markersize=4.5,
        linewidth=1.8 if alone else 1.1,
        alpha=1 if alone else 0.65,
        **style(number),
    )
    # The bands of several folds would hide one another, and their spread shows the same thing.
    if alone and (band := tracing.band(curve)):
        if marked:
            ax.vlines(*band, color=line.get_color(), linewidth=1.1, alpha=0.6)
        else:
            ax.fill_between(*band, color=line.get_color(), linewidth=0, alpha=0.15)
    return line


def _details(curves: list[C], folds: int, tracing: Tracing[C]) -> list[str]:
    if len(curves) < folds:
        # No mean of the others: it would pass for the mean of them all.
        return [f"{folds - len(curves)} of {folds} folds failed" if folds > 1 else "failed"]
    count = [counted(folds, "fold")] if folds > 1 else []
    if tracing.area is None:
        return count
    name, area = tracing.area
    return [*count, f"{'mean ' if count else ''}{name} {statistics.fmean(map(area, curves)):.3f}"]
