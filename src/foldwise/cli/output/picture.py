"""`--plot FILE.png`: the panels side by side in one file."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from foldwise.problems import Custom
from foldwise.results import Outcome, attempt, collect

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Panel: TypeAlias = Callable[["Axes"], Outcome[object]]


def draw(panels: Sequence[Panel], path: Path, classes: int) -> Outcome[None]:
    """Write the picture, two panels to a row, with room for a confusion table of these classes."""
    from matplotlib.figure import Figure

    across, down = min(len(panels), 2), (len(panels) + 1) // 2
    scale = min(max(classes / 9, 1), 4)
    figure = Figure(figsize=(6 * scale * across, 4.8 * scale * down), layout="constrained")
    drawn = (panel(figure.add_subplot(down, across, at + 1)) for at, panel in enumerate(panels))
    saved = attempt("--plot", lambda: collect(drawn).map(lambda _: _save(figure, path)))
    return saved.alt(lambda problem: Custom(f"Cannot draw {str(path)!r}: {problem}"))


def _save(figure: Figure, path: Path) -> None:
    """With one warning that says what to do, where matplotlib would give one for each letter."""
    from foldwise.plots.fonts import with_fonts

    if lacking := with_fonts(figure):
        advice = "install one that has, such as a Noto font, or use --report"
        warnings.warn(
            f"No font has {lacking[:10]!r}, so --plot draws boxes; {advice}.", stacklevel=1
        )
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Glyph .* missing from font|Matplotlib currently does not"
        )
        figure.savefig(path, dpi=150)
