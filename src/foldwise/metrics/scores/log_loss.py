"""The log loss of two classes: how surprised a model is by the truth."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from returns.result import Result, Success

from foldwise.columns.column import Column, Number
from foldwise.columns.labels import place_of
from foldwise.columns.logits import LogProbabilities
from foldwise.metrics.core.column_pair import ColumnPair, ReadColumn
from foldwise.metrics.core.definition import Definition
from foldwise.metrics.core.labels_seen import NamedLabel
from foldwise.metrics.core.means import (
    count_mean,
    mean_shape,
    mean_value,
    one_surprise,
    row_mean,
    second_column,
)
from foldwise.metrics.core.readers import Reader, any_labels
from foldwise.metrics.core.recipes import built_in, with_recipe
from foldwise.metrics.core.traits import LOSS, Bounds, Traits
from foldwise.metrics.scores.readers import (
    Marked,
    ScoreRows,
    Scores,
    read_plain_scores,
    read_probabilities,
)
from foldwise.metrics.scores.score_function import (
    AwaitingPositive,
    BuiltInScoreFunction,
    or_refusing_scores,
    score_function,
)
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Mask, Numbers, widened
from foldwise.support.options import real_number
from foldwise.support.records import Applied

T = TypeVar("T")

CERTAIN_AND_WRONG = (
    "gives the true class a probability of 0, so the log loss is infinite; "
    "pass clip=, such as 1e-15, to bound it, or use its .clipped(1e-15) as the metric"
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


def _exact_surprises(settings: tuple[Hashable, float | None], rows: ScoreRows) -> Outcome[Marked]:
    """Whether each row is positive, and in place of its score its loss."""
    (positive, clip), predicted = settings, rows.predicted
    is_positive, place = rows.actual.matches(positive), place_of(positive, predicted.classes)
    if isinstance(predicted, LogProbabilities) and place is not None:
        rest = np.logaddexp.reduce(np.delete(predicted.logs, place, axis=1), axis=1)
        losses: Outcome[Floats] = Success(
            np.maximum(-np.where(is_positive, predicted.logs[:, place], rest), 0)
        )
    else:
        losses = predicted.scores_for(positive).map(lambda own: _surprises(is_positive, own))
    return Result.do(
        rows.holding(is_positive, bounded)
        for bounded in losses.map(lambda each: each if clip is None else clipped(clip, each))
        for _ in rows.forbid("scores", np.isinf(bounded), CERTAIN_AND_WRONG)
    )


@dataclass(frozen=True, repr=False)
class _LogLoss(AwaitingPositive):
    """The mean of -ln(the probability given to the true class).

    It fails on a score outside 0 to 1, and on a row that is certain and wrong unless you pass
    `clip`, which keeps probabilities that far from 0 and 1. To clip in `probability_metric` or
    `compare`, give them `log_loss.clipped(clip)`.

    >>> round(fw.log_loss(["y", "n"], [0.9, 0.1], positive="y").unwrap(), 5)
    0.10536
    """

    clip: float | None = None

    def given(self, positive: Hashable, read: ReadColumn[Scores]) -> Definition:
        """`Probabilities` are read by the logarithms that `from_logits` keeps exact."""
        if read is read_plain_scores:
            return super().given(positive, read)
        by_class: Reader[object, object, ScoreRows]
        by_class = Reader(ColumnPair(any_labels, read_probabilities, named=(NamedLabel(positive),)))
        valued = by_class.then(Applied(_exact_surprises, (positive, self.clip)))
        return row_mean(self.name, valued, second_column, self.traits, one_surprise)

    def clipped(self, clip: float) -> BuiltInScoreFunction:
        """The log loss with this `clip`."""
        made = or_refusing_scores(read_clip(clip).map(_log_loss))
        return with_recipe(made, self.name, clip=clip)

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


def _log_loss(clip: float | None) -> _LogLoss:
    traits = LOSS if clip is None else Traits("minimise", clipped_bounds(clip))
    losses = _surprises if clip is None else Applied(_clipped_surprises, clip)
    checks = (_never_certain_and_wrong,) if clip is None else ()
    shape = mean_shape(losses, traits.bounds, one_surprise)
    define = score_function(
        count_mean(losses), shape, traits, needs="probabilities", checks=checks, name="log_loss"
    )
    return _LogLoss(**vars(define(mean_value)), clip=clip)


log_loss = built_in(_log_loss(None))
