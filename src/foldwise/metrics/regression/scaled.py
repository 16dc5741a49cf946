"""Errors on the scale of a naive forecast, which repeats the value from one season before."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Final

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column, Number
from foldwise.columns.labels import coded_alike
from foldwise.columns.numbers import read_numbers
from foldwise.columns.read_labels import read_labels
from foldwise.columns.times import index_times, read_times
from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.definition import Definition, definition, or_refusing
from foldwise.metrics.core.history import Known
from foldwise.metrics.core.means import count_mean, mean_shape, mean_value
from foldwise.metrics.core.one_pass import NUMBERS_IN_ONE_PASS
from foldwise.metrics.core.protocols import NumberMetric
from foldwise.metrics.core.readers import NumberRows, Reader, read_floats
from foldwise.metrics.core.recipes import with_recipe
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import LOSS, NOT_NEGATIVE
from foldwise.metrics.regression.errors import Loss, absolute_errors, squared_errors
from foldwise.metrics.regression.seasons import season_apart
from foldwise.problems import BadArgument, BadColumn, Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Array, Floats, Indices, Numbers
from foldwise.support.options import whole_number
from foldwise.support.records import Applied

_WITH_SCALE: Final = np.dtype([("value", np.float64), ("scale", np.float64)])

_NO_HISTORY = BadArgument(
    "history", "is needed outside cross-validation; pass the training series, oldest first"
)
_NO_TIMES = BadArgument(
    "A scaled error",
    "needs the time of each row; use the folds of rolling_origin() as they are, or pass "
    "context=RowContext(times=...) to evaluate()",
)
_TIMES_ALONE = BadArgument(
    "times", "are those of history; pass both, or in cross-validation neither"
)
_NO_SCALE = (
    "is in a series that gives no scale, as its training rows have no two a season apart or "
    "never change in a season; train on more, or give the series a weight of 0"
)


def mean_absolute_scaled_error(
    history: Column[Number] | None = None, *, season: int = 1, times: Column[object] | None = None
) -> NumberMetric:
    """MASE: the MAE, over the MAE within `history` of repeating the value `season` steps back.

    `history` is the training series, with its `times` or an index of dates, or else oldest first.
    Leave it out in cross-validation, and each row is scaled by the rows of its own series that
    its fold trained on; see `rolling_origin`. A missing time still counts as a step. It fails
    unless the history is longer than a season and changes from one season to the next.

    >>> fw.mean_absolute_scaled_error([1, 3, 5])([7, 9], [6, 10])
    <Success: 0.5>
    """
    scaled = _Scaled("mean_absolute_scaled_error", "MASE", absolute_errors, root=False)
    return scaled.by(history, season, times)


def root_mean_squared_scaled_error(
    history: Column[Number] | None = None, *, season: int = 1, times: Column[object] | None = None
) -> NumberMetric:
    """RMSSE: the root of the mean of error² over the naive forecast's mean squared error.

    It finds its scale, and fails, as `mean_absolute_scaled_error` does.

    >>> fw.root_mean_squared_scaled_error([1, 3, 5])([7, 9], [6, 16])
    <Success: 2.5>
    """
    scaled = _Scaled("root_mean_squared_scaled_error", "RMSSE", squared_errors, root=True)
    return scaled.by(history, season, times)


@dataclass(frozen=True)
class _Scaled:
    """The mean of a `loss` over that of the naive forecast, or the `root` of that."""

    name: str
    initials: str
    loss: Loss
    root: bool

    def by(self, history: Column[Number] | None, season: int, times: object) -> NumberMetric:
        # A recipe keeps a column's values and not its index, so it is given the times as read.
        known = index_times(history) if times is None else times
        moments = read_times("times", known).value_or(known)
        metric = self._made(history, season, times)
        return with_recipe(metric, self.name, history=history, season=season, times=moments)

    def _made(self, history: Column[Number] | None, season: int, times: object) -> NumberMetric:
        lag = whole_number("season", season, least=1)
        if history is None:
            by_fold = ensure(times is None, _TIMES_ALONE).bind(lambda _: lag)
            return or_refusing(by_fold.map(self._by_fold))
        return or_refusing(
            Result.do(
                self._by_scale(scale)
                for steps in lag
                for series in read_numbers("history", history)
                for moments in _times_of(history, times, len(series))
                for scale in self._scale_of(series, moments, steps)
            )
        )

    def _by_scale(self, scale: float) -> NumberMetric:
        return self._mean(NUMBERS_IN_ONE_PASS, Applied(_losses_over, (self.loss, scale)))

    def _by_fold(self, lag: int) -> NumberMetric:
        metric = self._mean(_SCALED_ROWS, Applied(_scaled_losses, self.loss))
        return replace(metric, view=Applied(_with_scales, (self.loss, lag)))

    def _mean(self, read: Reader[Number, Column[Number], NumberRows], losses: Loss) -> Definition:
        shape, formula = (
            mean_shape(losses, NOT_NEGATIVE, root=self.root),
            _root if self.root else mean_value,
        )
        return definition(self.name, Summariser(read, count_mean(losses), shape), formula, LOSS)

    def _scale_of(self, series: Numbers, times: Array, lag: int) -> Outcome[float]:
        def usable(errors: Floats) -> Outcome[float]:
            error = errors.item()
            reason = f"the naive forecast's error on history is {error:g}; use MAE"
            sound = ensure(0 < error < math.inf, Undefined(self.initials, reason))
            return sound.map(lambda _: error)

        one = np.zeros(len(series), np.intp)
        short = f"needs more than {lag} values, which is one season, and two that far apart in time"
        return Result.do(
            scale
            for pairs in season_apart(lag, times, one)
            for _ in ensure(len(pairs[0]), BadColumn("history", short))
            for scale in usable(_naive_errors(self.loss, series, pairs, one, 1))
        )


def _times_of(history: object, times: object, rows: int) -> Outcome[Array]:
    """The times that were given, or else the history's own, or else one step for each value."""
    known = index_times(history) if times is None else times
    if known is None:
        return Success(np.arange(rows))
    return Result.do(
        moments
        for moments in read_times("times", known)
        for _ in same_length(history=rows, times=len(moments))
        for _ in same_order(history=history, times=times)
    )


def _root(losses: Mean) -> float:
    return math.sqrt(losses.value)


def _losses_over(settings: tuple[Loss, float], actual: Numbers, predicted: Numbers) -> Floats:
    loss, scale = settings
    return loss(actual, predicted) / scale


def _scaled_losses(loss: Loss, actual: Array, predicted: Numbers) -> Floats:
    scales: Floats = actual["scale"]
    return loss(actual["value"], predicted) / scales


@np.errstate(all="ignore")
def _naive_errors(
    loss: Loss, values: Numbers, pairs: tuple[Indices, Indices], series: Indices, count: int
) -> Floats:
    """The naive forecast's mean loss on each series, or 0."""
    later, earlier = pairs
    losses, owners = loss(values[later], values[earlier]), series[later]
    return np.bincount(owners, losses, count) / np.maximum(np.bincount(owners, None, count), 1)


def _with_scales(settings: tuple[Loss, int], trained: Known, scored: Known) -> Outcome[Array]:
    """The truth of the scored rows, each with the scale of its series in the training rows."""
    loss, lag = settings

    def view(truth: Floats, scales: Floats) -> Array:
        viewed = np.empty(len(truth), _WITH_SCALE)
        viewed["value"], viewed["scale"] = truth, scales
        return viewed

    return Result.do(
        view(truth, _naive_errors(loss, past, pairs, before, after.max(initial=0) + 1)[after])
        for _ in ensure(trained.times is not None, _NO_TIMES)
        for past in read_floats("y", trained.y)
        for times in read_times("times", trained.times)
        for truth in read_floats("y", scored.y)
        for before, after in _series_of(trained, scored, len(past), len(truth))
        for pairs in season_apart(lag, times, before)
    )


def _series_of(trained: Known, scored: Known, *lengths: int) -> Outcome[list[Array]]:
    """A number for each row's series, on both sides. With no groups there is one series."""
    if trained.groups is None:
        return Success([np.zeros(length, np.intp) for length in lengths])
    return Result.do(
        [codes.astype(np.intp) for codes in coded_alike(before, after)[0]]
        for before in read_labels("groups", trained.groups)
        for after in read_labels("groups", scored.groups)
    )


@dataclass(frozen=True)
class _ScaledRows:
    """Reads what `_with_scales` made. Before any fold is cut, the truth is plain numbers."""

    def __call__(
        self, actual: object, predicted: object, weights: object
    ) -> Outcome[Sample[Array, Numbers]]:
        return ColumnPair(_read_viewed, read_numbers)(actual, predicted, weights)

    def accepts(self, argument: str, truth: object) -> Outcome[None]:
        return read_floats(argument, truth).map(lambda _: None)


def _read_viewed(_: str, actual: object) -> Outcome[Array]:
    if isinstance(actual, np.ndarray) and actual.dtype == _WITH_SCALE:
        return Success(actual)
    return Failure(_NO_HISTORY)


def _has_scale(rows: Sample[Array, Numbers]) -> Outcome[None]:
    scales = rows.actual["scale"]
    too_large = "is in a series whose changes are past float64's range; rescale it"
    return rows.forbid("actual", scales == 0, _NO_SCALE).bind(
        lambda _: rows.forbid("actual", np.isinf(scales), too_large)
    )


_SCALED_ROWS: Reader[Number, Column[Number], Sample[Array, Numbers]]
_SCALED_ROWS = Reader(_ScaledRows()).requiring(_has_scale)
