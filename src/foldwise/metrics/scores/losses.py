"""Losses on the probability, or the margin, that a model gave the positive class."""

from __future__ import annotations

from typing import TypeVar

import numpy as np

from foldwise.columns.column import Column, Number
from foldwise.metrics.core.definition import definition
from foldwise.metrics.core.means import mean_of_rows, mean_value
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import NOT_NEGATIVE, UNIT, Bounds, Traits
from foldwise.metrics.scores.positive_class import (
    AwaitingPositive,
    BuiltInScoreFunction,
    or_refusing_scores,
    score_function,
)
from foldwise.metrics.scores.readers import MARKED, MARKED_PROBABILITIES, Marked
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Mask, Numbers, widened
from foldwise.support.options import real_number
from foldwise.support.records import Applied

T = TypeVar("T")

CERTAIN_AND_WRONG = (
    "gives the true class a probability of 0, so the log loss is infinite; "
    "pass clip=, such as 1e-15, to bound it"
)


def read_clip(clip: float) -> Outcome[float]:
    """How far probabilities are kept from 0 and 1."""
    return real_number("clip", clip, "above 0 and below 0.5", lambda number: 0 < number < 0.5)


def clipped_bounds(clip: float) -> Bounds:
    """The least and the greatest loss that a row can have once it is clipped."""
    return float(-np.log1p(-clip)), float(-np.log(clip))


def clipped(clip: float, surprises: Floats) -> Floats:
    """Clipping the losses, not the probabilities, stays exact where `1 - clip` would round to 1."""
    return np.clip(surprises, *clipped_bounds(clip))


def _surprises(is_positive: Mask, probabilities: Numbers) -> Floats:
    chances = widened(probabilities)
    return 0.0 - np.where(is_positive, np.log(chances), np.log1p(-chances))


def _clipped_surprises(clip: float, is_positive: Mask, probabilities: Numbers) -> Floats:
    return clipped(clip, _surprises(is_positive, probabilities))


def _never_certain_and_wrong(rows: Marked) -> Outcome[None]:
    return rows.forbid("scores", rows.predicted == ~rows.actual, CERTAIN_AND_WRONG)


class _LogLoss(AwaitingPositive):
    """The mean of -ln(the probability given to the true class).

    It fails on a score outside 0 to 1, and on a row that is certain and wrong unless you pass
    `clip`, which keeps probabilities that far from 0 and 1. To clip in `probability_metric` or
    `bootstrap`, give them `log_loss.clipped(clip)`.

    >>> round(fw.log_loss(["y", "n"], [0.9, 0.1], positive="y").unwrap(), 5)
    0.10536
    """

    def clipped(self, clip: float) -> BuiltInScoreFunction:
        """The log loss with this `clip`."""
        return or_refusing_scores(read_clip(clip).map(_clipped_log_loss))

    def __call__(  # type: ignore[override]  # Narrowed from `object` to what users may pass.
        self,
        actual: Column[T],
        scores: Column[Number],
        *,
        positive: T,
        weights: Column[float] | None = None,
        clip: float | None = None,
    ) -> Outcome[float]:
        if clip is None:
            return super().__call__(actual, scores, positive=positive, weights=weights)
        return self.clipped(clip)(actual, scores, positive=positive, weights=weights)


def _clipped_log_loss(clip: float) -> BuiltInScoreFunction:
    bounds = clipped_bounds(clip)
    surprises = mean_of_rows(MARKED_PROBABILITIES, Applied(_clipped_surprises, clip), bounds)
    return score_function(surprises, goal="minimise", bounds=bounds, name="log_loss")(mean_value)


_SURPRISES = mean_of_rows(
    MARKED_PROBABILITIES.requiring(_never_certain_and_wrong), _surprises, NOT_NEGATIVE
)
log_loss = _LogLoss(
    definition("log_loss", _SURPRISES, mean_value, Traits("minimise", NOT_NEGATIVE)),
    _SURPRISES.read.checks,
)


def _squared_misses(is_positive: Mask, probabilities: Numbers) -> Floats:
    return np.square(widened(probabilities) - is_positive)


@score_function(
    mean_of_rows(MARKED_PROBABILITIES, _squared_misses, UNIT), goal="minimise", bounds=UNIT
)
def brier_score(squared_miss: Mean) -> float:
    """The mean of (probability - outcome)², the outcome being 0 or 1. It fails outside 0 to 1.

    >>> fw.brier_score([1, 0], [0.5, 0.0], positive=1)
    <Success: 0.125>
    """
    return squared_miss.value


def _shortfalls(is_positive: Mask, decisions: Numbers) -> Floats:
    return np.maximum(1 - np.where(is_positive, 1.0, -1.0) * widened(decisions), 0)


@score_function(
    mean_of_rows(MARKED, _shortfalls, NOT_NEGATIVE), goal="minimise", bounds=NOT_NEGATIVE
)
def hinge_loss(shortfall: Mean) -> float:
    """The mean of max(0, 1 - sign * decision value), where the sign is +1 for a positive row.

    >>> fw.hinge_loss([1, 0], [2.0, -0.5], positive=1)
    <Success: 0.25>
    """
    return shortfall.value
