"""The calendar that a column of times keeps, so that a missing time still counts as a step.

A step is the usual distance between neighbouring times, give or take a fifth, as months and the
days on which clocks change need. What the times always pass over, as business days do the
weekend, is no part of their calendar.
"""

from __future__ import annotations

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.instants import tick_length
from foldwise.columns.numbers import difference
from foldwise.columns.times import ticks
from foldwise.problems import BadColumn
from foldwise.results import Outcome
from foldwise.support.arrays import Array, Floats, Indices, Mask, first_true

_SLACK = 0.2
_MOST_STEPS = 2**31
_DAY = tick_length(np.dtype("datetime64[D]"))


def calendar_places(times: Array, season: int = 1) -> Outcome[Indices]:
    """How many steps each time lies after the first. It fails if the times keep no calendar.

    With a `season` of exactly a day or a week, nights and weekends count as steps too.
    """
    distinct, ranks = np.unique(times, return_inverse=True)
    if len(distinct) < 2:
        return Success(ranks)
    moments = _as_dates(distinct)
    with np.errstate(all="ignore"):
        distances = _distances(moments)
        step = _usual(distances)
        whole = np.rint(distances / step)
        even = (abs(distances / step - whole) <= _SLACK) & (whole >= 1) & (whole < _MOST_STEPS)
    odd = first_true(~even)
    if odd is not None:
        reason = (
            f"goes from {distinct[odd]} to {distinct[odd + 1]}, which is no whole number of its "
            "usual steps, so a season cannot be counted; number the periods, and pass those"
        )
        return Failure(BadColumn("times", reason))
    places, cycles = _from_steps(whole.astype(np.intp)), _cycles(moments, step)
    if cycles and season not in cycles and places[-1] >= len(places):
        places = _while_open(places, cycles[-1], _closed(moments, places, cycles))
    return Success(places[ranks])


def places_or_ranks(times: Array) -> Indices:
    """As `calendar_places`, but where times come as they please, each is a step after the last."""
    places = calendar_places(times).value_or(None)
    return np.unique(times, return_inverse=True)[1] if places is None else places


def _from_steps(steps: Indices) -> Indices:
    return np.concatenate([[0], np.cumsum(steps)])


def _as_dates(times: Array) -> Array:
    """Numbers such as 20240131 as the dates that they spell. Any other times stay as they are."""
    if not _have_years(times, 10_000):
        return times
    codes = times.astype(np.int64)
    month, day = codes // 100 % 100, codes % 100
    months = ((codes // 10_000 - 1970) * 12 + month - 1).astype("datetime64[M]")
    dates: Array = months + (day - 1).astype("timedelta64[D]")
    real = (month >= 1) & (month <= 12) & (dates.astype(months.dtype) == months)
    return dates if real.all() else times


def _have_years(times: Array, base: int) -> bool:
    """Whether sorted times could each be a year, followed by the digits of a number below base."""
    if times.dtype.kind == "M" or not 1800 * base <= float(times[0]) <= float(times[-1]):
        return False
    return float(times[-1]) < 2200 * base and bool((times == np.rint(times)).all())


def _distances(times: Array) -> Floats:
    """From each time to the next. Quarter 20241 follows 20234, and 202401 a last month or week."""
    for base, in_a_year, most in ((10, 4, 4), (100, 12, 12), (100, 52, 53)):
        if _have_years(times, base):
            year, part = np.divmod(times.astype(np.float64), base)
            if part.min() >= 1 and part.max() <= most:
                apart: Floats = np.diff(year) * np.maximum(part[:-1], in_a_year) + np.diff(part)
                return apart
    return difference(ticks(times)[1:], ticks(times)[:-1])


def _usual(distances: Floats) -> float:
    """The mean of the single steps, which the lower quartile is among even if most are missing."""
    single = np.quantile(distances, 0.25, method="lower")
    return float(np.mean(distances, where=abs(distances / single - 1) < 0.5))


def _cycles(times: Array, step: float) -> tuple[int, ...]:
    """The steps in a day and in a week, if whole. Numbers that go up by 1 may count days."""
    if times.dtype.kind != "M":
        return (7,) if step == 1 else ()
    in_a_day = _DAY / tick_length(times.dtype) / step
    whole = round(in_a_day)
    fits = 1 <= whole <= 86_400 and abs(in_a_day / whole - 1) < 0.02
    return () if not fits else (7,) if whole == 1 else (whole, 7 * whole)


def _closed(times: Array, places: Indices, cycles: tuple[int, ...]) -> Mask:
    """The steps of the week that have no time, though their turn in a cycle came round twice."""
    week = np.arange(cycles[-1])
    closed = np.zeros(len(week), bool)
    for cycle in cycles:
        unused = np.bincount(places % cycle, minlength=cycle) == 0
        closed |= unused[week % cycle] & (week % cycle + cycle <= places[-1])
    if times.dtype.kind == "M" and np.is_busday(days := times.astype("datetime64[D]")).all():
        closed |= ~np.is_busday(days[0] + week) if cycles == (7,) else False
    return closed


def _while_open(places: Indices, cycle: int, closed: Mask) -> Indices:
    """The places, counted without the closed steps of each cycle."""
    turns, within = np.divmod(places, cycle)
    steps = np.diff(turns * np.count_nonzero(~closed) + np.cumsum(~closed)[within])
    over_a_break = steps < np.diff(places)
    if over_a_break.any():
        # Opening hours move in UTC as the clocks change, so the usual break is one step.
        steps[over_a_break] -= np.quantile(steps[over_a_break], 0.1, method="lower") - 1
    return _from_steps(np.maximum(steps, 1))
