"""Pairing each row of a series with the row one season before it, by time and not by position."""

from __future__ import annotations

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.calendars import calendar_places, places_or_ranks
from foldwise.problems import BadColumn
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Array, Indices, first_true


def season_apart(season: int, times: Array, series: Indices) -> Outcome[tuple[Indices, Indices]]:
    """The rows that have a row of their own series one season before, and those earlier rows."""
    order = np.lexsort((times, series))
    moments, owners = times[order], series[order]
    twice = first_true((owners[1:] == owners[:-1]) & (moments[1:] == moments[:-1]))
    if twice is not None:
        reason = (
            f"has two rows of one series at {moments[twice]}; name each row's series, with "
            "series= in rolling_origin() or groups= in the RowContext"
        )
        return Failure(BadColumn("times", reason))

    def paired(places: Indices) -> tuple[Indices, Indices]:
        span = int(places.max(initial=0)) + 1
        keys = owners * 2 * span + places  # Sorted, and too far apart for two series to meet.
        wanted = keys - min(season, span)
        earlier = np.searchsorted(keys, wanted)
        found = keys[earlier] == wanted
        return order[found], order[earlier[found]]

    return _places(season, moments, owners).map(paired)


def _places(season: int, times: Array, series: Indices) -> Outcome[Indices]:
    """Each row's position on the shared calendar, or on its own series' if that is sparser."""
    shared = calendar_places(times, season).value_or(np.zeros(len(times), np.intp))
    in_step = (np.diff(shared) == 1) & (series[1:] == series[:-1])
    apart = np.flatnonzero(~np.isin(series, series[1:][in_step]))

    def own(rows: Indices) -> Outcome[Indices]:
        if season == 1:  # The last value is known however the times fall.
            return Success(places_or_ranks(times[rows]))
        return calendar_places(times[rows], season)

    def with_own(each: tuple[Indices, ...]) -> Indices:
        places = shared.copy()
        places[apart] = np.concatenate(each)
        return places

    return collect(map(own, np.split(apart, np.flatnonzero(np.diff(series[apart])) + 1))).map(
        with_own
    )
