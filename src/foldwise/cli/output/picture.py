"""`--plot FILE.png`: the panels side by side in one file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Final, TypeAlias

from returns.result import Result

from foldwise.cli.extras import installed
from foldwise.problems import Custom
from foldwise.results import Outcome, attempt, collect, ensure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Panel: TypeAlias = Callable[["Axes"], Outcome[object]]

_FORMATS: Final = (".png", ".svg", ".pdf")


def can_draw(path: Path) -> Outcome[None]:
    """What can be checked before the work is done."""
    misnamed = Custom(f"--plot needs a name ending in .png, .svg or .pdf, not {str(path)!r}.")
    homeless = Custom(f"--plot cannot write in {str(path.parent)!r}, which is not a folder.")
    return Result.do(
        None
        for _ in ensure(path.suffix.lower() in _FORMATS, misnamed)
        for _ in ensure(path.parent.is_dir(), homeless)
        for _ in installed("plots", "--plot")
    )


def draw(panels: Sequence[Panel], path: Path, classes: int) -> Outcome[None]:
    """Write the picture, two panels to a row, with room for a confusion table of these classes."""
    from matplotlib.figure import Figure

    across, down = min(len(panels), 2), (len(panels) + 1) // 2
    scale = min(max(classes / 9, 1), 4)
    figure = Figure(figsize=(6 * scale * across, 4.8 * scale * down), layout="constrained")
    drawn = (panel(figure.add_subplot(down, across, at + 1)) for at, panel in enumerate(panels))
    saved = attempt("--plot", lambda: collect(drawn).map(lambda _: figure.savefig(path, dpi=150)))
    return saved.alt(lambda problem: Custom(f"Cannot draw {str(path)!r}: {problem}"))
