"""For speed: sort the scores themselves, with each row's label riding in the last bit.

Sorting is nearly all the cost of AUC, and `argsort`, which sorting.py uses, is several times slower
than `sort`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Final

import numpy as np
from numpy.typing import NDArray

from foldwise.metrics.scores.readers import Marked
from foldwise.metrics.scores.sorting import Ranked, without_ties
from foldwise.support.arrays import Mask, Numbers, blocks, fits_float64

_SIGN: Final = np.int64(-(2**63))
_ALL_BUT_TOP_EXPONENT_BIT: Final = np.int64(~(2**62))
_STRIDE: Final = 131_072  # Long enough that two threads seldom wait on each other for the GIL.
_WORTH_PACKING: Final = 2_000
_WORTH_A_THREAD: Final = 200_000


def rank_packed(rows: Marked) -> Ranked | None:
    """What `rank` gives, or `None` for rows that cannot be packed exactly or are too few."""
    if rows.weights is not None or len(rows) < _WORTH_PACKING or not fits_float64(rows.predicted):
        return None
    try:
        return _packed_rank(rows.actual, rows.predicted)
    except FloatingPointError:  # The scores span over 300 orders of magnitude.
        return None


def _packed_rank(is_positive: Mask, scores: Numbers) -> Ranked:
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
        in_halves(pack, len(keys))
        keys.partition(len(keys) // 2)
        in_halves(sort_and_unpack, len(keys))
    return without_ties(keys, labels, ~labels)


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


def in_halves(work: Callable[[slice], None], length: int) -> None:
    """Do each half on a thread of its own. NumPy lets go of the GIL while it works."""
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(work, slice(0, length // 2))
        work(slice(length // 2, length))
        first.result()
