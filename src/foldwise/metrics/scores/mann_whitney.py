"""For speed: AUC straight from two short NumPy arrays, as U / (positives * negatives).

On a thousand rows, reading and tallying cost several times as much as the sort. Whatever is not
plainly sound is left to them, so every failure is still theirs to word.
"""

from __future__ import annotations

import math
from typing import Final

import numpy as np

_MOST_ROWS: Final = 5_000


def auc_of_arrays(actual: object, scores: object, positive: object) -> float | None:
    """What `roc_auc` gives without weights, or `None` for input that it must read with care."""
    if not (
        type(actual) is np.ndarray
        and type(scores) is np.ndarray
        and _compares_exactly(actual.dtype.kind, positive)
        and scores.dtype.kind == "f"
        and actual.shape == scores.shape == (actual.size,)
        and actual.size <= _MOST_ROWS
    ):
        return None
    is_positive = actual == positive
    positives, negatives = scores.compress(is_positive), scores.compress(~is_positive)
    pairs = len(positives) * len(negatives)
    positives.sort()
    negatives.sort()
    # NaN sorts last, so the four ends show whether every score is finite.
    ends = (positives[0], positives[-1], negatives[0], negatives[-1]) if pairs else (math.nan,)
    if not all(map(math.isfinite, ends)):
        return None
    below_or_tied = negatives.searchsorted(positives) + negatives.searchsorted(positives, "right")
    losses = pairs - int(below_or_tied.sum()) / 2
    return max(1 - losses / len(positives) / len(negatives), 0.0)  # Rounded as `win_rate` is.


def _compares_exactly(kind: str, label: object) -> bool:
    """NumPy ignores a closing NUL in text, and cannot compare bools with a huge integer."""
    if type(label) is str:
        return kind == "U" and not label.endswith("\0")
    return (type(label) is int or type(label) is bool) and kind in "biu" and abs(label) < 2**31
