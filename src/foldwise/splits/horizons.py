"""How far ahead of its fold's training rows each test row lies."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.calendars import places_or_ranks
from foldwise.columns.times import read_times
from foldwise.problems import BadArgument, FoldFailed, Undefined
from foldwise.results import Outcome, collect
from foldwise.splits.folds import Fold
from foldwise.support.arrays import Array, Indices

_NO_TIMES = BadArgument(
    "The horizon",
    "needs the time of each row; use the folds of rolling_origin() as they are, or pass "
    "context=RowContext(times=...) to evaluate()",
)
_NOT_AHEAD = Undefined("The horizon", "the fold tests a row that is not after all it trains on")


def horizons(folds: Sequence[Fold], times: object) -> Outcome[Indices]:
    """For each test row, fold by fold, how many steps it lies past the training rows."""
    if times is None:
        return Failure(_NO_TIMES)
    return read_times("times", times).bind(lambda read: _ahead(folds, read))


def _ahead(folds: Sequence[Fold], times: Array) -> Outcome[Indices]:
    places = places_or_ranks(times)

    def of_fold(number: int, fold: Fold) -> Outcome[Indices]:
        steps = places[fold.test] - places[fold.train].max()
        problem = FoldFailed(number, len(folds), _NOT_AHEAD)
        return Success(steps) if steps.min() > 0 else Failure(problem)

    return collect(of_fold(*each) for each in enumerate(folds)).map(np.concatenate)
