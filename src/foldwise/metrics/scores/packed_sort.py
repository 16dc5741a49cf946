"""For speed: sort the scores themselves, with each row's label riding in the last bit.

Sorting is nearly all the cost of AUC, and `argsort`, which counts.py uses, is several times slower
than `sort`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from foldwise.metrics.scores.readers import Marked
from foldwise.support.arrays import Mask, Numbers, blocks, fits_float64

Sorted: TypeAlias = tuple[Numbers, Numbers, Numbers]
"""Scores in descending order, and what each counts for as a positive and as a negative."""

WORTH_PACKING: Final = 2_000

_SIGN: Final = np.int64(-(2**63))
_ALL_BUT_TOP_EXPONENT_BIT: Final = np.int64(~(2**62))
_STRIDE: Final = 131_072  # Long enough that two threads seldom wait on each other for the GIL.
_WORTH_A_THREAD: Final = 200_000


def sort_packed(rows: Marked) -> Sorted | None:
    """What `sort_rows` gives, or `None` for rows that cannot be packed exactly."""
    if rows.weights is not None or not fits_float64(rows.predicted):
        return None
    try:
        return _sorted(rows.actual, rows.predicted)
    except FloatingPointError:  # The scores span over 300 orders of magnitude.
        return None


def _sorted(is_positive: Mask, scores: Numbers) -> Sorted:
    # Scaling by a power of two is exact. Below 1, a float's top exponent bit is always 0, which
    # leaves room to shift in the label. The minus sign makes the ascending sort descend.
    largest = max(abs(float(scores.min())), abs(float(scores.max())))
    scale = -math.ldexp(1.0, -max(math.frexp(largest)[1], 0))
    keys, labels = np.empty(len(scores), np.float64), np.empty(len(scores), bool)
    bits = keys.view(np.int64)

    def pack(half: slice) -> None:
        _pack(scores[half], is_positive[half], scale, bits[half])

    def sort_and_unpack(half: slice) -> None:
        keys[half].sort()
        _unpack(bits[half], scale, labels[half])

    if len(keys) < _WORTH_A_THREAD:
        pack(slice(None))
        sort_and_unpack(slice(None))
    else:
        on_two_threads(pack, len(keys))
        keys.partition(len(keys) // 2)
        on_two_threads(sort_and_unpack, len(keys))
    return keys, labels, ~labels


def _pack(scores: Numbers, is_positive: Mask, scale: float, bits: NDArray[np.int64]) -> None:
    for rows in blocks(len(bits), _STRIDE):
        block, as_floats = bits[rows], bits[rows].view(np.float64)
        with np.errstate(under="raise"):
            np.multiply(scores[rows], scale, out=as_floats, dtype=np.float64)
        as_floats += 0.0  # -0.0 becomes 0.0, to tie with it.
        block += block & ~_SIGN
        block |= is_positive[rows]


def _unpack(bits: NDArray[np.int64], scale: float, labels: Mask) -> None:
    for rows in blocks(len(bits), _STRIDE):
        block, as_floats = bits[rows], bits[rows].view(np.float64)
        np.bitwise_and(block.astype(np.uint8), 1, out=labels[rows].view(np.uint8))
        block >>= 1
        block &= _ALL_BUT_TOP_EXPONENT_BIT
        as_floats /= scale
        as_floats += 0.0


def on_two_threads(work: Callable[[slice], None], length: int) -> None:
    """Do each half on a thread of its own. NumPy lets go of the GIL while it works."""
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(work, slice(0, length // 2))
        work(slice(length // 2, length))
        first.result()
