"""`--plot FILE.png`: the panels side by side in one file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from foldwise.problems import Custom
from foldwise.results import Outcome, attempt, collect

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Panel: TypeAlias = Callable[["Axes"], Outcome[object]]


def draw(panels: Sequence[Panel], path: Path, classes: int) -> Outcome[None]:
    """Write the picture, two panels to a row, with room for a confusion table of these classes."""
    from matplotlib.figure import Figure

    across, down = min(len(panels), 2), (len(panels) + 1) // 2
    scale = min(max(classes / 9, 1), 4)
    figure = Figure(figsize=(6 * scale * across, 4.8 * scale * down), layout="constrained")
    drawn = (panel(figure.add_subplot(down, across, at + 1)) for at, panel in enumerate(panels))
    saved = attempt("--plot", lambda: collect(drawn).map(lambda _: figure.savefig(path, dpi=150)))
    return saved.alt(lambda problem: Custom(f"Cannot draw {str(path)!r}: {problem}"))
