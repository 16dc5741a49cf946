"""Columns of finite numbers, kept in the caller's dtype."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import cast

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.boxes import types_of
from foldwise.columns.cells import Cells, Dictionary, is_missing, missing_at, read_cells
from foldwise.columns.labels import plain
from foldwise.problems import BadValue, Problem, shown
from foldwise.results import OK, Outcome
from foldwise.support.arrays import (
    EXACT_INTEGERS,
    Array,
    Floats,
    Mask,
    Numbers,
    first_true,
    fits_float64,
    widened,
)
from foldwise.support.options import real_number
from foldwise.support.precision import at_precision_of

NUMBER_TYPES = (Real, Decimal, np.bool_)


def read_numbers(argument: str, values: object, *, masked: bool = False) -> Outcome[Numbers]:
    """A column as a flat array of finite numbers, copied only if it has to be.

    Scores that may be `masked` may also be minus infinity.
    """
    return read_cells(argument, values, lambda cells: parse_numbers(argument, cells, masked))


def read_numbers_on_trust(argument: str, values: object) -> Outcome[Numbers]:
    """As `read_numbers`, but an array of floats is not searched for NaN or infinity."""

    def parse(cells: Cells) -> Outcome[Numbers]:
        is_floats = isinstance(cells, np.ndarray) and cells.dtype.kind == "f"
        return Success(np.asarray(cells)) if is_floats else parse_numbers(argument, cells)

    return read_cells(argument, values, parse)


def parse_numbers(argument: str, cells: Cells, masked: bool = False) -> Outcome[Numbers]:
    """An opened column as finite numbers."""
    if isinstance(cells, Dictionary):
        return parse_numbers(
            argument, [cells.values[code] for code in cells.codes.tolist()], masked
        )
    if not isinstance(cells, np.ndarray):
        return _from_objects(argument, cells).bind(lambda array: _finite(argument, array, masked))
    if cells.dtype.kind not in "biuf":
        return Failure(_not_a_number(argument, 0, cells[0])) if len(cells) else Success(np.empty(0))
    return _finite(argument, cells.view(np.uint8) if cells.dtype == bool else cells, masked)


def read_threshold(threshold: float | None) -> Outcome[float | None]:
    """A finite threshold, left as it is so that a large integer stays exact, or `None`."""
    number = cast("float", plain(threshold))  # It may have come as a tensor; it is checked next.
    return OK if threshold is None else real_number("threshold", number).map(lambda _: number)


def at_least(scores: Numbers, threshold: float | None) -> Mask:
    """Which scores reach the threshold. None reach `None`.

    As in `scores >= 0.7`, a float is taken at the precision of the scores. An integer is exact.
    """
    if threshold is None:
        return np.zeros(len(scores), bool)
    exact = int(threshold) if isinstance(threshold, Integral) else threshold
    if scores.dtype.kind in "iu":
        return scores >= math.ceil(exact)
    if not fits_float64(scores):
        return np.asarray(scores >= exact)
    if isinstance(exact, float):
        return widened(scores) >= at_precision_of(scores, np.array(exact))
    nearest = float(exact)
    return widened(scores) > nearest if nearest < exact else widened(scores) >= nearest


def difference(first: Numbers, second: Numbers) -> Floats:
    """`first - second` in float64, without wrapping, and exact for integers past 2**53 too."""
    if fits_float64(first) and fits_float64(second):
        return np.subtract(first, second, dtype=np.float64)
    (first_high, first_low), (second_high, second_low) = _halves(first), _halves(second)
    return (first_high - second_high) + (first_low - second_low)


def _halves(numbers: Numbers) -> tuple[Floats, Floats]:
    """Two float64 arrays that add up to the numbers exactly."""
    if fits_float64(numbers):
        return widened(numbers), np.zeros(1)
    low = numbers - widened(numbers) if numbers.dtype.kind == "f" else numbers % 2048
    return widened(numbers - low), widened(low)


def _finite(argument: str, array: Array, masked: bool) -> Outcome[Numbers]:
    if array.dtype.kind != "f":
        return Success(array)
    with np.errstate(all="ignore"):
        # A finite sum proves every term finite, in one pass and with no temporary array.
        if math.isfinite(array.sum()):
            return Success(array)
    row = first_true(~(array < np.inf if masked else np.isfinite(array)))
    if row is None:
        return Success(array)
    if np.isnan(array[row]):
        return Failure(missing_at(argument, row))
    return Failure(BadValue(argument, row, "is infinite; replace it, or drop that row"))


def _from_objects(argument: str, cells: Sequence[object]) -> Outcome[Array]:
    types = types_of(cells)
    strays = {each for each in types if not is_number_type(each)}
    if strays:
        row = next(row for row, cell in enumerate(cells) if type(cell) in strays or cell != cell)
        return Failure(_not_a_number(argument, row, cells[row]))
    whole = {each for each in types if issubclass(each, Integral | np.bool_)}
    if types in ({np.float16}, {np.float32}):
        return Success(np.array(cells))
    if not whole:
        return Success(np.array(cells, np.longdouble if np.longdouble in types else np.float64))
    # NumPy's own scalars would overflow in their narrow types, and warn.
    narrow = any(issubclass(each, np.generic) for each in types)
    objects = np.array(list(map(plain, cells)) if narrow else cells, dtype=object)
    if whole == types:
        for dtype in (np.int64, np.uint64):
            if (
                np.iinfo(dtype).min <= int(objects.min())
                and int(objects.max()) <= np.iinfo(dtype).max
            ):
                return Success(objects.astype(dtype))
    return _as_floats(argument, objects)


def is_number_type(kind: type) -> bool:
    """NumPy registers its durations as integers, which they are not."""
    return issubclass(kind, NUMBER_TYPES) and not issubclass(kind, np.timedelta64)


def _as_floats(argument: str, objects: Array) -> Outcome[Array]:
    with np.errstate(invalid="ignore"):
        large = np.flatnonzero(np.abs(objects) > EXACT_INTEGERS)
    for row in large.tolist():
        if isinstance(objects[row], Integral) and not _is_a_float(int(objects[row])):
            reason = "is an integer that float64 would round; convert the column yourself"
            return Failure(BadValue(argument, row, reason))
    return Success(objects.astype(np.float64))


def _is_a_float(number: int) -> bool:
    return number.bit_length() < 1024 and float(number) == number


def _not_a_number(argument: str, row: int, cell: object) -> Problem:
    if is_missing(cell):
        return missing_at(argument, row)
    value = str(cell) if isinstance(cell, np.str_) else cell
    return BadValue(argument, row, f"is {shown(value)}, not a real number; convert the column")
