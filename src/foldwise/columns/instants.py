"""Dates and durations as exact numbers, whichever library spelled them and in whatever unit."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

import numpy as np

from foldwise.support.arrays import Array

_SECOND = 10**18
_ATTOSECONDS: dict[str, int] = {
    "W": 604_800 * _SECOND,
    "D": 86_400 * _SECOND,
    "h": 3_600 * _SECOND,
    "m": 60 * _SECOND,
    **{unit: 1000**power for power, unit in enumerate(("as", "fs", "ps", "ns", "us", "ms", "s"))},
}
_TIMES = (date, timedelta, np.datetime64, np.timedelta64)
_EPOCH = date(1970, 1, 1)
_IN_UTC = {"zone": "UTC"}


class Instant(NamedTuple):
    """A distance from the start of 1970, or the length of a duration."""

    kind: str
    attoseconds: int


def instant_of(value: object) -> Instant | None:
    """What a date or a duration stands for. A day is its midnight."""
    if not isinstance(value, _TIMES):
        return None
    if isinstance(value, date | np.datetime64):
        zoned = getattr(value, "tzinfo", None) is not None
        return Instant("a date with a time zone" if zoned else "a date", _since_1970(value))
    length = attoseconds_in(value)
    return None if length is None else Instant("a timedelta64 or timedelta", length)


def _since_1970(moment: date | np.datetime64) -> int:
    if type(moment) is date:  # The commonest spelling, and NumPy is slow to read it.
        return (moment - _EPOCH).days * _ATTOSECONDS["D"]
    even = in_even_unit(np.asarray(as_datetime64(moment)))
    return int(even.view(np.int64)) * tick_length(even.dtype)


def as_datetime64(moment: date | np.datetime64) -> np.datetime64:
    """A date as NumPy holds it: in UTC, if it has a time zone."""
    if hasattr(moment, "to_datetime64"):  # A pandas Timestamp, which may have nanoseconds.
        return np.datetime64(moment.to_datetime64())
    if isinstance(moment, datetime) and (offset := moment.utcoffset()) is not None:
        return np.datetime64(moment.replace(tzinfo=None)) - np.timedelta64(offset)
    return np.datetime64(moment)


def attoseconds_in(duration: object) -> int | None:
    """The length of a time span, if it has one: a month or a year has not."""
    if isinstance(duration, timedelta) and hasattr(duration, "to_timedelta64"):
        duration = duration.to_timedelta64()  # A pandas Timedelta, which may have nanoseconds.
    if isinstance(duration, timedelta):
        return duration // timedelta(microseconds=1) * _ATTOSECONDS["us"]
    if isinstance(duration, np.timedelta64) and np.datetime_data(duration.dtype)[0] in _ATTOSECONDS:
        return int(duration.astype(np.int64)) * tick_length(duration.dtype)
    return None


def in_even_unit(dates: Array) -> Array:
    """The dates in a unit of constant length, which months and years are not."""
    even = np.datetime_data(dates.dtype)[0] in _ATTOSECONDS
    return dates if even else dates.astype("datetime64[D]")


def tick_length(dtype: np.dtype[np.datetime64 | np.timedelta64]) -> int:
    """The attoseconds in one unit of an even dtype."""
    unit, multiple = np.datetime_data(dtype)
    return _ATTOSECONDS[unit] * multiple


def in_utc(dates: Array) -> Array:
    """The same dates, marked as having had a time zone, for which NumPy has no place."""
    return dates.view(np.dtype(dates.dtype.str, metadata=_IN_UTC))


def with_zone(dates: Array, source: Array) -> Sequence[object]:
    """Dates from `source` as scalars: Python's, in UTC, if that was marked and they can hold it."""
    if source.dtype.metadata != _IN_UTC:
        return list(dates)
    coarse = dates.astype("datetime64[us]")
    moments = coarse.tolist()
    if not (coarse == dates).all() or not all(isinstance(each, datetime) for each in moments):
        return list(dates)
    return [moment.replace(tzinfo=UTC) for moment in moments]
