"""A metric together with its data, ready to be scored again and again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.class_scores import ClassScores
from foldwise.columns.column import Column
from foldwise.columns.listing import same_cells
from foldwise.columns.rows import count_rows, take_rows
from foldwise.metrics.core.column_pair import ReadColumn
from foldwise.metrics.core.definition import Definition, definition
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.influence import Influence
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.readers import NUMBERS, NumberRows
from foldwise.metrics.core.sample import Rows, Sample
from foldwise.metrics.core.scoring import same_step, score_one, usable
from foldwise.metrics.core.shapes import Opaque, Smooth
from foldwise.metrics.core.summary import Summariser, as_part, opened
from foldwise.metrics.core.tallies import KeptRows, Tally
from foldwise.metrics.core.traits import Bounds, traits_of
from foldwise.metrics.scores.as_metrics import with_positive
from foldwise.metrics.scores.readers import Scores, read_class_scores, read_plain_scores
from foldwise.problems import (
    BadArgument,
    BadColumn,
    BadLabel,
    BadValue,
    EmptyInput,
    LengthMismatch,
    Problem,
)
from foldwise.results import Outcome, ensure, guarded
from foldwise.support.arrays import Floats, Indices, Mask, Numbers
from foldwise.support.options import needs_keyword, takes_keyword
from foldwise.training.fitting import some_weights

Judge: TypeAlias = Callable[..., Outcome[float]]
"""Any metric or score function, once a public signature has checked it against its columns."""


@dataclass(frozen=True, eq=False)
class Scored:
    """A metric's `definition`, the `sample` that it has read, and its `tally` and value there.

    `rows` are the positions of the sample among the columns as given: those of some weight. A
    plain function hides its steps, so its sample holds only those positions.
    """

    definition: Definition
    sample: Rows
    tally: Tally | None
    estimate: Score
    metric: Judge
    actual: Column[object]
    predicted: object
    rows: Indices

    @property
    def bounds(self) -> Bounds:
        return self.definition.traits.bounds

    @property
    def is_plain(self) -> bool:
        return self.tally is None

    @cached_property
    @np.errstate(all="ignore")
    def influence(self) -> Influence | None:
        if self.tally is None:
            return None
        return self.definition.influence(self.sample, self.tally, self.estimate.value)

    @property
    def classes(self) -> Sequence[Mask]:
        """The sets of rows of which the score needs enough in each."""
        shape = self.definition.shape
        if isinstance(shape, Opaque) and shape.classes:
            return shape.classes(self.sample)
        return self.influence.classes if self.influence else ()

    @property
    def is_resampled(self) -> bool:
        return isinstance(self.definition.shape, Smooth | Opaque) and self.influence is None

    def is_same_as(self, other: Scored) -> bool:
        """Equal scores are not enough: two models can be wrong on as many rows, but on others."""
        both = self.predicted, other.predicted
        return self.estimate == other.estimate and (same_step(*both) or same_cells(*both))

    def score(self, sample: Rows) -> Outcome[Score]:
        """The metric on some rows of the sample, which may be repeated or weighted anew."""
        with np.errstate(all="ignore"):
            tally = guarded(self.definition.name, lambda: self.definition.summarise.count(sample))
        return tally.bind(self.definition.apply)

    def score_columns(self, actual: Column[object], predicted: object) -> Outcome[Score]:
        """The metric on other columns that stand for the sample's rows, with the rows' weights."""
        return score_one(self.metric, actual, predicted, self.sample.weights, is_part=True)


def scored_on(
    function: Judge,
    actual: Column[object],
    predicted: object,
    positive: object,
    weights: object,
    *,
    is_part: bool = False,
) -> Outcome[Scored]:
    """Check everything once, and score the data as it stands.

    Rows that are only a part, such as a subgroup, may lack the positive label.
    """
    return Result.do(
        Scored(*steps, metric, actual, predicted, rows)
        for metric in _as_metric(function, predicted, positive)
        for _ in usable(metric, weighted=weights is not None)
        for length in count_rows("actual", actual)
        for predictions in count_rows("predicted", predicted)
        for checked in some_weights(weights)
        for _ in same_length(
            actual=length, predicted=predictions, weights=None if checked is None else len(checked)
        )
        for _ in same_order(actual=actual, predicted=predicted, weights=weights)
        for _ in ensure(length, EmptyInput("actual"))
        for rows in Success(np.arange(length) if checked is None else np.flatnonzero(checked))
        for steps in _steps(metric, actual, predicted, checked, rows, is_part)
    )


def _steps(
    metric: Judge,
    actual: Column[object],
    predicted: object,
    weights: Floats | None,
    rows: Indices,
    is_part: bool,
) -> Outcome[tuple[Definition, Rows, Tally | None, Score]]:
    if not isinstance(metric, Definition):
        sample = Sample(rows, rows, None if weights is None else weights.take(rows))
        estimate = score_one(metric, actual, predicted, weights, is_part=is_part)
        steps = _plain(metric, actual, predicted)
        return estimate.map(lambda score: (steps, sample, None, score))
    return Result.do(
        (metric, sample, tally, score)
        for sample in metric.summarise.read(actual, predicted, weights)
        for summary in metric.summarise._summary_of(sample)
        for tally in opened(as_part(summary) if is_part else summary, metric.summarise)
        for score in metric.apply(tally)
    )


def _plain(metric: Judge, actual: Column[object], predicted: object) -> Definition:
    """A plain function, as a formula on the positions of some rows."""

    def at(positions: NumberRows) -> Outcome[Score]:
        truth, guess = take_rows(actual, positions.actual), take_rows(predicted, positions.actual)
        return score_one(metric, truth, guess, positions.weights)

    def formula(kept: KeptRows[Numbers, Numbers]) -> Outcome[Score]:
        return kept.joined().bind(at)

    summariser = Summariser(NUMBERS, lambda positions: KeptRows((positions,)))
    return definition(name_of(metric), summariser, formula, traits_of(metric), Opaque())


def _as_metric(function: Judge, predicted: object, positive: object) -> Outcome[Judge]:
    if positive is None and isinstance(function, Definition):
        return Success(function)
    if positive is None:
        problem = BadArgument("positive", "is needed, to say which label the scores are for")
        return Failure(problem) if needs_keyword(function, "positive") else Success(function)
    if not takes_keyword(function, "positive"):
        reason = "goes with a function such as roc_auc; give a rate to classification_metric()"
        return Failure(BadArgument("positive", reason))
    read: ReadColumn[Scores]
    read = read_class_scores if isinstance(predicted, ClassScores) else read_plain_scores
    return Success(with_positive(function, positive, read))


def renamed(argument: str, *blamed: str) -> Callable[[Problem], Problem]:
    """A metric blames its own arguments, by default the prediction; give the caller's name."""
    blamed = blamed or ("predicted", "scores")

    def rename(problem: Problem) -> Problem:
        if isinstance(problem, LengthMismatch) and problem.reference in blamed:
            return replace(problem, reference=argument)
        named = BadColumn | BadLabel | BadValue | LengthMismatch | EmptyInput
        if isinstance(problem, named) and problem.argument in blamed:
            return replace(problem, argument=argument)
        return problem

    return rename
