"""Fewer points that make the same picture."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from foldwise.support.arrays import Floats, Indices

_COLUMNS = 2_000
_CELLS_ACROSS, _CELLS_UP = 200, 150


def outline(across: Floats, up: Floats) -> tuple[Floats, Floats]:
    """Of a line that never turns back, each thin column's first, last, lowest and highest point.

    A column is narrower than a pixel, and those four fix all that the line covers within it.
    """
    if len(across) <= 4 * _COLUMNS:
        return across, up
    starts = np.flatnonzero(np.diff(_slots(across, _COLUMNS))) + 1
    kept = np.unique(
        [
            (start, start + up[start:end].argmin(), start + up[start:end].argmax(), end - 1)
            for start, end in pairwise([0, *starts.tolist(), len(across)])
        ]
    )
    return across[kept], up[kept]


def crowds(across: Floats, up: Floats) -> tuple[Indices, Indices]:
    """A row from each occupied cell of a fine grid, and how many rows share it, fewest first."""
    cells = _slots(across, _CELLS_ACROSS) * _CELLS_UP + _slots(up, _CELLS_UP)
    _, rows, counts = np.unique(cells, return_index=True, return_counts=True)
    order = np.argsort(counts, kind="stable")
    return rows[order], counts[order]


def _slots(values: Floats, count: int) -> Indices:
    """Which of `count` equal parts of their range each value lies in."""
    shares = (values - values.min()) / (np.ptp(values) or 1.0)
    slots: Indices = np.minimum((shares * count).astype(np.intp), count - 1)
    return slots
