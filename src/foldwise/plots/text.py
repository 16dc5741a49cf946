"""Text that is drawn as typed: neither mathtext nor TeX gets to read it."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import Final, TypedDict

from matplotlib.axes import Axes
from matplotlib.axis import Axis

from foldwise.problems import printable
from foldwise.support.tables import label_text


class _Literal(TypedDict):
    parse_math: bool
    usetex: bool


AS_TYPED: Final = _Literal(parse_math=False, usetex=False)

# The size of text in points, and of a typical character as a multiple of that.
LARGEST, SMALL, SMALLEST = 10.0, 8.5, 4.0
CHARACTER_WIDTH, LINE_HEIGHT = 0.58, 1.3

_ONE_LINE, _TWO_LINES = 32, 90


def caption(label: object) -> str:
    """A label on one line, or on two if it is long. One too long for two loses its middle."""
    text = printable(label_text(label))
    if len(text) <= _ONE_LINE:
        return text
    if len(text) > _TWO_LINES:
        return f"{text[: _TWO_LINES // 2]}…\n…{text[-_TWO_LINES // 2 :]}"
    middle = len(text) // 2
    breaks = [place + 1 for place, each in enumerate(text) if each in " _-/"]
    near = [place for place in breaks if abs(place - middle) <= middle // 2]
    cut = min(near, key=lambda place: abs(place - middle), default=middle)
    return f"{text[:cut].removesuffix(' ')}\n{text[cut:]}"


def extent(captions: Sequence[str]) -> tuple[float, float]:
    """About the width and height of a box that holds any one caption, in multiples of its size."""
    split = [each.split("\n") for each in captions]
    longest = max(len(line) for lines in split for line in lines)
    return CHARACTER_WIDTH * longest, LINE_HEIGHT * max(map(len, split))


def paragraph(sentence: str, points: float, size: float) -> str:
    """The sentence, broken into lines about this many points wide."""
    characters = max(int(points / (size * CHARACTER_WIDTH)), 20)
    return textwrap.fill(printable(sentence), characters, max_lines=8, placeholder=" …")


def name_axes(ax: Axes, title: str, across: str, up: str) -> None:
    """Set the title and the two axis labels."""
    ax.set_axis_on()
    ax.set_title(title, **AS_TYPED)
    ax.set_xlabel(across, **AS_TYPED)
    ax.set_ylabel(up, **AS_TYPED)
    for axis in (ax.xaxis, ax.yaxis):
        # So that the numbers match the rest. Ticks made later copy this from the first.
        for text in (axis.get_offset_text(), *(tick.label1 for tick in axis.majorTicks)):
            text.set_usetex(False)


def name_ticks(axis: Axis, captions: Sequence[str], size: float) -> None:
    """Put a caption at 0, 1, 2 and so on. Fixed ticks are never remade, so they stay as typed."""
    axis.set_ticks(range(len(captions)), captions, fontsize=size, **AS_TYPED)
    axis.set_ticks([], minor=True)
    axis.set_tick_params(length=0)
