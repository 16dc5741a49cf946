"""For speed: the checks of faults.py where each row is tested once, and otherwise trained on.

No fold is built, so leave-one-out costs no more than five folds do.
"""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from foldwise.columns.encoding import first_rows
from foldwise.support.arrays import Array, Indices, Mask

_Found: TypeAlias = tuple[Mask, tuple[int, ...]]


def shared_rows(codes: Indices, tested_in: Array, among: Mask) -> _Found:
    return _with_folds(_in_several(codes, tested_in) & among, tested_in)


def untrained_rows(codes: Indices, tested_in: Array) -> _Found:
    return _with_folds(~_in_several(codes, tested_in), tested_in)


def later_rows(times: Array, tested_in: Array) -> _Found:
    """Only the earliest and the latest rows matter, and those next to them in another fold."""
    if np.ptp(tested_in) == 0:
        return np.zeros(len(times), bool), ()
    first, last = tested_in == tested_in[times.argmin()], tested_in == tested_in[times.argmax()]
    late = np.where(first, times > times[~first].min(), times > times.min())
    early = np.where(last, times < times[~last].max(), times < times.max())
    return late, _with_folds(early, tested_in)[1]


def _in_several(codes: Indices, tested_in: Array) -> Mask:
    """Whether each row's code is found in more than one fold."""
    elsewhere = tested_in != tested_in[first_rows(codes, codes.max() + 1)[codes]]
    return np.bincount(codes, elsewhere)[codes] > 0


def _with_folds(marked: Mask, tested_in: Array) -> _Found:
    return marked, tuple(np.flatnonzero(np.bincount(tested_in[marked])).tolist())
