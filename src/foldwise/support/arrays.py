"""Names for the arrays that pass between modules, and the loops that keep them in cache."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

# Any: these keep the caller's dtype, to avoid a copy, and that is known only at run time.
Array: TypeAlias = NDArray[Any]
Numbers: TypeAlias = NDArray[Any]
"""Finite integers or floats, of any width."""

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

Scalar = TypeVar("Scalar", bound=np.generic)

BLOCK: Final = 32_768
"""Rows to work on at a time: a few float64 temporaries of this length fit in the L2 cache."""

EXACT_INTEGERS: Final = 2**53
"""float64 holds every whole number up to this one."""


def blocks(length: int, size: int = BLOCK) -> Iterator[slice]:
    """Consecutive slices that cover `length` rows."""
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def read_only(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """A view that cannot be written through. The array itself keeps its flags."""
    view = array.view()
    view.setflags(write=False)
    return view


def widened(numbers: Numbers) -> Floats:
    """The numbers in float64, copied only if they are in something else."""
    return numbers.astype(np.float64, copy=False)


def fits_float64(numbers: Numbers) -> bool:
    """Whether `widened` is sure to lose nothing."""
    if numbers.dtype.kind in "iu" and numbers.itemsize == 8 and numbers.size:
        return max(-int(numbers.min()), int(numbers.max())) <= EXACT_INTEGERS
    return numbers.itemsize <= 8 and numbers.dtype != object


def joined(parts: list[Numbers]) -> Numbers:
    """The parts end to end. NumPy alone would round large integers that meet floats."""
    parts = [part for part in parts if len(part)] or parts
    if all(_same_dtype(part, parts[0]) for part in parts):
        return np.concatenate(parts, dtype=parts[0].dtype)
    if all(map(fits_float64, parts)):
        return np.concatenate(parts, dtype=np.result_type(*parts).str)
    return np.concatenate([part.astype(object) for part in parts])


def _same_dtype(first: Array, second: Array) -> bool:
    """Metadata counts too, since it says how finely the numbers were stored."""
    return first.dtype == second.dtype and first.dtype.metadata == second.dtype.metadata


def first_true(mask: Mask) -> int | None:
    """The first position at which the mask holds, if there is one."""
    return int(mask.argmax()) if mask.any() else None


def totals_by(codes: Array, size: int, weights: Numbers | None = None) -> Numbers:
    """The count, or the total weight, of each code. Whole weights give whole totals."""
    totals = np.bincount(codes, weights, minlength=size)
    return totals if weights is None or weights.dtype.kind == "f" else totals.astype(np.int64)
