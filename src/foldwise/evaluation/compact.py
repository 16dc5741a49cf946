"""Finished folds in less memory, while they wait for the others.

The peak of a run is its last fit, on top of all that the earlier folds left. Row positions and
whole-number labels take eight bytes each, and nearly always fit in one.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar, cast

import numpy as np

from foldwise.columns.labels import Labels
from foldwise.evaluation.fold_result import FoldResult
from foldwise.support.arrays import BLOCK, Array, read_only

P = TypeVar("P")


def parked(result: FoldResult[P]) -> Callable[[], FoldResult[P]]:
    """A function that gives an equal result back."""
    if len(result.test) < BLOCK:
        return lambda: result
    steps, predicted = _narrowed(np.diff(result.test, prepend=0)), _parked(result.predicted)
    rest = replace(result, test=np.empty(0, np.intp), predicted=cast("P", None))  # Put back below.
    return lambda: replace(rest, test=read_only(np.cumsum(steps())), predicted=predicted())


def _parked(predicted: P) -> Callable[[], P]:
    if not isinstance(predicted, Labels) or predicted.keys.dtype.kind not in "iu":
        return lambda: predicted
    keys, names = _narrowed(predicted.keys), predicted.names
    return lambda: cast("P", Labels(keys(), names))  # P is Labels here.


def _narrowed(numbers: Array) -> Callable[[], Array]:
    narrowest = np.min_scalar_type(numbers.max()) if numbers.min() >= 0 else numbers.dtype
    return partial(numbers.astype(narrowest, copy=False).astype, numbers.dtype)
