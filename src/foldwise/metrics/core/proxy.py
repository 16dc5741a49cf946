"""The mean of true marks that only a random few items have, helped by a proxy that all have.

This is prediction-powered inference (PPI++), which surveys know as the regression estimator:
mean(marks) + slope (mean(proxy) - mean(proxy of the marked items)). The slope is fitted, so a
useless proxy drops out.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.cells import is_missing
from foldwise.columns.containers import native
from foldwise.columns.listing import cells_of
from foldwise.columns.numbers import read_numbers
from foldwise.columns.rows import count_rows
from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.definition import Definition, definition
from foldwise.metrics.core.influence import (
    Influence,
    effective_count,
    influence_from,
    row_at_bounds,
)
from foldwise.metrics.core.readers import Reader, Source
from foldwise.metrics.core.sample import Sample, weights_of
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import KeptRows, Tally, keep_rows
from foldwise.metrics.core.traits import Bounds, Traits
from foldwise.problems import BadColumn, Undefined
from foldwise.results import Outcome, ensure, guarded
from foldwise.support.arrays import Floats, Numbers
from foldwise.support.records import Applied

FEWEST_MARKS = 12

# Luck puts a random few so many standard errors from the rest about once in a thousand times.
_PLAINLY = 3.5

_Rows: TypeAlias = Sample[Numbers, Floats]


def beside_proxy(argument: str, marks: object, proxy: object) -> Outcome[Floats]:
    """A table of two columns: the marks, with NaN for a gap, and the proxy."""
    return Result.do(
        np.column_stack([np.where(gaps, np.nan, filled), judged])
        for rows in count_rows(argument, marks)
        for cells in guarded(argument, lambda: cells_of(native(marks)))
        for gaps in Success(list(map(is_missing, cells)))
        for filled in read_numbers(
            argument, [0 if gap else it for it, gap in zip(cells, gaps, strict=True)]
        )
        for judged in read_numbers("proxy", proxy)
        for _ in same_length(**{argument: rows}, proxy=len(judged))
        for _ in same_order(**{argument: marks}, proxy=proxy)
    )


def corrected_mean(traits: Traits) -> Definition:
    """The metric whose predictions are a table from `beside_proxy`."""
    source: Source[_Rows] = ColumnPair(read_numbers, _as_table)
    read: Reader[object, object, _Rows] = Reader(source).requiring(_marked_at_random)
    formula, shape = Applied(_estimate, traits.bounds), Smooth(Applied(_influence, traits.bounds))
    return definition("corrected mean", Summariser(read, keep_rows), formula, traits, shape)


@dataclass(frozen=True, eq=False)
class _Fit:
    """`of_all` and `of_marked` are each row's share of all the weight, and of the marked rows'."""

    of_all: Floats
    of_marked: Floats
    proxy: Floats
    residuals: Floats
    slope: float

    @property
    def mean(self) -> float:
        return float(self.of_marked @ self.residuals + self.slope * (self.of_all @ self.proxy))


def _fitted(rows: _Rows) -> _Fit:
    (marks, proxy), weights = rows.predicted.T, weights_of(rows)
    marked, marks = ~np.isnan(marks), np.nan_to_num(marks)
    of_all, of_marked = weights / weights.sum(), weights * marked / (weights @ marked)
    covariance = of_marked @ ((marks - of_marked @ marks) * (proxy - of_marked @ proxy))
    variance = of_all @ (proxy - of_all @ proxy) ** 2 * len(rows) / (len(rows) - 1)
    # As in PPI++, the unmarked rows' proxy gets a weight from 0 to 1.
    unmarked = of_all @ ~marked
    slope = float(np.clip(covariance / variance, 0, 1 / unmarked)) if variance and unmarked else 0.0
    return _Fit(of_all, of_marked, proxy, marks - slope * proxy, slope)


def _estimate(bounds: Bounds, kept: KeptRows[Numbers, Floats]) -> Outcome[float]:
    return kept.joined().map(lambda rows: float(np.clip(_fitted(rows).mean, *bounds)))


def _influence(bounds: Bounds, rows: _Rows, _: Tally, mean: float) -> Influence:
    """A marked row pulls by its residual, and every row by its proxy.

    n / (n - 4) allows for a slope and a variance that both come from n marks. Half of one more
    marked row is allowed for at each bound of the residual.
    """
    fit = _fitted(rows)
    count, residual = effective_count(fit.of_marked), float(fit.of_marked @ fit.residuals)
    by_mark = (fit.residuals - residual) * fit.of_marked * math.sqrt(count / max(count - 4, 1))
    by_proxy = fit.slope * (fit.proxy - fit.of_all @ fit.proxy) * fit.of_all
    reach = bounds[0] - fit.slope * fit.proxy.max(), bounds[1] - fit.slope * fit.proxy.min()
    made = influence_from(by_mark + by_proxy, row_at_bounds(residual, reach, 2 * count))
    return replace(made, classes=(fit.of_marked > 0,))


def _marked_at_random(rows: _Rows) -> Outcome[None]:
    """The marked items' proxies must lie neither to one side of the rest, nor in their middle."""
    marks, proxy = rows.predicted.T
    marked, ordered = ~np.isnan(marks), np.sort(proxy)
    count = int(marked.sum())
    if count < FEWEST_MARKS:
        reason = f"{count} true marks cannot correct a proxy; mark {FEWEST_MARKS} or more at random"
        return Failure(Undefined("The mean", reason))
    ranks = ordered.searchsorted(proxy, "left") + ordered.searchsorted(proxy, "right") - len(rows)
    luck = math.sqrt((1 / count - 1 / len(rows)) * len(rows) / (len(rows) - 1))
    # Half a row's worth is taken off, as a continuity correction.
    stands_out = any(
        abs(each[marked].mean() - each.mean()) - np.ptp(each) / (2 * count)
        > _PLAINLY * each.std() * luck
        for each in (ranks, np.abs(ranks))
    )
    reason = (
        "the items with true marks were not picked at random, since their proxies are unlike the "
        "others'; mark a random sample of all the items"
    )
    return ensure(not stands_out, Undefined("The mean", reason))


def _as_table(argument: str, table: object) -> Outcome[Floats]:
    if isinstance(table, np.ndarray) and table.shape[1:] == (2,) and table.dtype == np.float64:
        return Success(table)
    return Failure(BadColumn(argument, "must be marks beside their proxy"))
