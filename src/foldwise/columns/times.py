"""Columns of moments in time, and the durations that are measured along them.

NumPy's sums of dates and of integers wrap round in silence, so durations are exact fractions.
"""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, timedelta
from fractions import Fraction
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.cells import Cells, Dictionary, is_missing, missing_at, no_gaps, read_cells
from foldwise.columns.containers import is_from
from foldwise.columns.encoding import encode
from foldwise.columns.instants import as_datetime64, attoseconds_in, in_even_unit, tick_length
from foldwise.columns.numbers import parse_numbers
from foldwise.problems import BadArgument, BadColumn, BadValue, shown
from foldwise.results import Outcome, attempt, ensure
from foldwise.support.arrays import Array, Indices, first_true, widened
from foldwise.support.options import real_number

Duration: TypeAlias = float | timedelta | np.timedelta64
"""A number if the times are numbers, and a time span if they are dates."""


def read_times(argument: str, values: object) -> Outcome[Array]:
    """Numbers, or dates and times as `datetime64`. Those with a time zone are read in UTC."""
    return read_cells(argument, values, lambda cells: _parse(argument, cells))


def index_times(column: object) -> object:
    """The dates or periods by which a pandas column is indexed, as dates, or else `None`."""
    index: Any = getattr(column, "index", None)  # Any: pandas is optional.
    if is_from(index, "pandas", "PeriodIndex"):
        return index.to_timestamp()
    return index if is_from(index, "pandas", "DatetimeIndex") else None


def ticks(times: Array) -> Array:
    """The times as plain numbers: dates count in their own unit."""
    return times.astype(np.int64) if times.dtype.kind == "M" else times


def time_ranks(times: Array) -> Indices:
    """Each row's place among the distinct times, earliest first."""
    return encode(ticks(times))[0]


def on_one_scale(starts: Array, ends: Array) -> Outcome[tuple[Array, Array]]:
    """Copies of two columns of times, in one dtype."""
    if (starts.dtype.kind == "M") != (ends.dtype.kind == "M"):
        return Failure(BadColumn("ends", "and starts must both be dates, or both be numbers"))
    problem = BadColumn("ends", "and starts do not fit in one unit; give them the same dtype")
    return _in_one_dtype([starts, ends], problem).map(lambda both: (both[0], both[1]))


def read_duration(argument: str, duration: Duration | None, times: Array) -> Outcome[Fraction]:
    """A duration of 0 or more, in the `ticks` of these times. `None` is no time at all."""
    if duration is None or (isinstance(duration, int) and duration == 0):
        return Success(Fraction(0))
    if times.dtype.kind != "M":
        return _as_number(argument, duration)
    length = attoseconds_in(duration)
    if length is not None and length >= 0:
        return Success(Fraction(length, tick_length(times.dtype)))
    reason = f"must be a timedelta of 0 or more, as the times are dates, not {shown(duration)}"
    return Failure(BadArgument(argument, reason))


def _as_number(argument: str, duration: object) -> Outcome[Fraction]:
    wanted = "a number of 0 or more, as the times are numbers"
    return real_number(argument, duration, wanted, lambda number: number >= 0).map(
        lambda number: Fraction(int(duration) if isinstance(duration, Integral) else number)
    )


def _in_one_dtype(parts: Sequence[Array], problem: BadColumn) -> Outcome[list[Array]]:
    """Fail where the finer unit cannot reach a date, as nanoseconds cannot the year 9999."""

    def convert() -> Outcome[list[Array]]:
        common = np.result_type(*{part.dtype for part in parts})
        made = [part.astype(common) for part in parts]
        pairs = zip(made, parts, strict=True)
        intact = all(np.array_equal(new.astype(old.dtype), old) for new, old in pairs)
        return ensure(intact, problem).map(lambda _: made)

    with np.errstate(invalid="ignore"):
        return attempt("Converting the times", convert).alt(lambda _: problem)


def _parse(argument: str, cells: Cells) -> Outcome[Array]:
    if isinstance(cells, Dictionary):
        # Only a fault is worth a walk over the rows, to name the first that has it.
        return (
            _parse(argument, cells.values)
            .map(lambda distinct: distinct.take(cells.codes))
            .lash(lambda _: _parse(argument, [cells.values[code] for code in cells.codes.tolist()]))
        )
    if isinstance(cells, np.ndarray) and cells.dtype.kind == "M":
        return no_gaps(argument, np.isnat(cells)).map(lambda _: in_even_unit(cells))
    if len(cells) and isinstance(cells[0], date | np.datetime64 | str):
        return _from_dates(argument, list(cells)).bind(lambda dates: _parse(argument, dates))
    return parse_numbers(argument, cells).map(
        lambda numbers: widened(numbers) if numbers.dtype.kind == "f" else numbers
    )


def _from_dates(argument: str, cells: Sequence[object]) -> Outcome[Array]:
    for row, cell in enumerate(cells):
        if is_missing(cell):
            return Failure(missing_at(argument, row))
        if not isinstance(cell, date | np.datetime64):
            reason = f"is {shown(cell)}, not a date or a number; parse the column as dates first"
            return Failure(BadValue(argument, row, reason))
    zoned = np.array([getattr(cell, "tzinfo", None) is not None for cell in cells])
    odd_one = first_true(zoned != zoned[0])
    if odd_one is not None:
        reason = "differs from row 0 in having a time zone; give all of them one, or none"
        return Failure(BadValue(argument, odd_one, reason))
    instants = [as_datetime64(cell) for cell in cells if isinstance(cell, date | np.datetime64)]
    if len({instant.dtype for instant in instants}) == 1:
        return Success(np.array(instants))
    problem = BadColumn(argument, "has dates that do not fit in one unit; give them all the same")
    return _in_one_dtype([np.array([each]) for each in instants], problem).map(np.concatenate)
