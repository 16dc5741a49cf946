"""What one fold leaves behind, and how its predictions are scored."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from foldwise.evidence.truth import value_of
from foldwise.metrics.core.finite import Score
from foldwise.problems import Problem
from foldwise.results import Outcome
from foldwise.support.arrays import Indices
from foldwise.support.records import ArrayRecord, FrozenMapping
from foldwise.training.predictors import Choice
from foldwise.training.types import Predictor

P_co = TypeVar("P_co", covariant=True)

Scores = Mapping[str, Outcome[Score]]


@dataclass(frozen=True, eq=False)
class FoldResult(ArrayRecord, Generic[P_co]):
    """One fold's test rows, what was predicted for them, and how that scored.

    The training rows are in `Evaluation.folds`. `choices` holds what `best_of` and
    `tune_threshold` chose. `predictor` and `training_scores` are kept only on request.
    """

    test: Indices
    predicted: P_co
    choices: tuple[Choice, ...]
    fit_seconds: float = field(compare=False)
    predict_seconds: float = field(compare=False)
    predictor: Predictor[Any, P_co] | None = field(compare=False)  # Any: the features' type.
    _scores: Scores
    _training_scores: Scores
    _training_rows: int = field(default=0, repr=False)
    _reused: bool = field(default=False, compare=False, repr=False)

    @property
    def scores(self) -> Mapping[str, Outcome[float]]:
        return _values(self._scores)

    @property
    def training_scores(self) -> Mapping[str, Outcome[float]]:
        return _values(self._training_scores)


def to_keep(scores: Scores) -> Scores:
    """The same scores, frozen and holding on to nothing large."""
    return FrozenMapping({name: score.alt(_without_frames) for name, score in scores.items()})


def _without_frames(problem: Problem) -> Problem:
    """A live traceback would keep the fold's model and rows. `Raised` has it as text."""
    pending: list[BaseException | None] = [problem]
    seen = {id(sys.exception())}  # One that the caller is handling is not ours to change.
    while pending:
        error = pending.pop()
        if error is not None and id(error) not in seen:
            seen.add(id(error))
            pending += [error.with_traceback(None).__cause__, error.__context__]
    return problem


def _values(scores: Scores) -> Mapping[str, Outcome[float]]:
    return FrozenMapping({name: value_of(score) for name, score in scores.items()})


def reused_in(results: Iterable[FoldResult[object]]) -> int:
    """How many of these folds came from a checkpoint."""
    return sum(each._reused for each in results)
