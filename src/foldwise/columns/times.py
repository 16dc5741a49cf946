"""Columns of moments in time, and the durations that are measured along them."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.arrays import Array, first_true
from foldwise.columns.containers import (
    Cells,
    Dictionary,
    is_missing,
    missing_at,
    no_gaps,
    read_cells,
)
from foldwise.columns.numbers import parse_numbers
from foldwise.options import real_number
from foldwise.problems import BadArgument, BadValue, shown
from foldwise.results import Outcome

Duration: TypeAlias = float | timedelta | np.timedelta64
"""A number if the times are numbers, and a time span if they are dates."""


def read_times(argument: str, values: object) -> Outcome[Array]:
    """Numbers, or dates and times as `datetime64`. Those with a time zone are read in UTC."""
    return read_cells(argument, values, lambda cells: _parse(argument, cells))


def read_duration(argument: str, duration: Duration | None, times: Array) -> Outcome[Array]:
    """A duration of 0 or more that can be added to these times. `None` is no time at all."""
    if times.dtype.kind != "M":
        wanted = "a number of 0 or more, as the times are numbers"
        length = real_number(argument, duration or 0, wanted, lambda number: number >= 0)
        return length.map(lambda number: np.array(int(number) if _is_whole(number) else number))
    if duration is None or (isinstance(duration, int) and duration == 0):
        return Success(np.array(0, "timedelta64[D]"))
    if isinstance(duration, timedelta | np.timedelta64):
        span = np.timedelta64(duration)
        if np.datetime_data(span.dtype)[0] not in ("Y", "M", "generic") and span.astype(int) >= 0:
            return Success(np.array(span))
    reason = f"must be a timedelta of 0 or more, as the times are dates, not {shown(duration)}"
    return Failure(BadArgument(argument, reason))


def _is_whole(number: float) -> bool:
    return number.is_integer() and number < 2**62


def _parse(argument: str, cells: Cells) -> Outcome[Array]:
    if isinstance(cells, Dictionary):
        return _parse(argument, [cells.values[code] for code in cells.codes.tolist()])
    if isinstance(cells, np.ndarray) and cells.dtype.kind == "M":
        return no_gaps(argument, np.isnat(cells)).map(lambda _: cells)
    if len(cells) and isinstance(cells[0], date | np.datetime64 | str):
        return _from_dates(argument, list(cells))
    # Narrow and unsigned integers would wrap when a gap is taken from them.
    return parse_numbers(argument, cells).map(
        lambda numbers: numbers.astype(np.float64 if numbers.dtype.kind == "f" else np.int64)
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
    return Success(np.array([_instant(cell) for cell in cells]))


def _instant(moment: object) -> np.datetime64:
    if hasattr(moment, "to_datetime64"):  # A pandas Timestamp, which may have nanoseconds.
        moment = moment.to_datetime64()
    if isinstance(moment, datetime) and moment.tzinfo is not None:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return np.datetime64(moment) if isinstance(moment, date) else np.array(moment)[()]  # type: ignore[return-value]  # It is a datetime64 by now.
