"""A metric together with its data, ready to be scored again and again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.class_scores import ClassScores
from foldwise.columns.column import Column
from foldwise.columns.labels import Labels
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import count_rows, take_rows
from foldwise.inference.sampling import Sampling
from foldwise.metrics.core.column_pair import ReadColumn
from foldwise.metrics.core.definition import Definition, definition
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.readers import NUMBERS, NumberRows
from foldwise.metrics.core.sample import Rows, Sample
from foldwise.metrics.core.scoring import definition_of, same_step, score_one, usable
from foldwise.metrics.core.shapes import Shape
from foldwise.metrics.core.summary import Summariser, as_part, opened
from foldwise.metrics.core.tallies import KeptRows, Tally
from foldwise.metrics.core.traits import Bounds, traits_of
from foldwise.metrics.scores.as_metrics import with_positive
from foldwise.metrics.scores.readers import Scores, read_class_scores, read_plain_scores
from foldwise.problems import BadArgument, EmptyInput
from foldwise.results import OK, Outcome, collect, ensure, guarded
from foldwise.support.arrays import Floats, Indices, Numbers
from foldwise.support.options import needs_keyword, takes_keyword
from foldwise.training.fitting import some_weights

Judge: TypeAlias = Callable[..., Outcome[float]]
"""Any metric or score function. The public signatures have tied it to its columns."""


@dataclass(frozen=True, eq=False)
class Subject:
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
    def shape(self) -> Shape[Rows]:
        return self.definition.shape

    @property
    def bounds(self) -> Bounds:
        return self.definition.traits.bounds

    @property
    def is_plain(self) -> bool:
        return self.tally is None

    def is_same_as(self, other: Subject) -> bool:
        """Whether the metric can be seen to have read the very same rows."""
        scored_alike = not self.is_plain and self.estimate == other.estimate
        return scored_alike and same_step(self.sample, other.sample)

    def score(self, sample: Rows) -> Outcome[Score]:
        """The metric on some rows of the sample, which may be repeated or weighted anew."""
        with np.errstate(all="ignore"):
            tally = guarded(self.definition.name, lambda: self.definition.summarise.count(sample))
        return tally.bind(self.definition.apply)

    def score_columns(self, actual: Column[object], predicted: object) -> Outcome[Score]:
        """The metric on other columns that stand for the sample's rows, with the rows' weights."""
        return score_one(self.metric, actual, predicted, self.sample.weights, within=self.actual)

    def strata(self) -> Outcome[Indices]:
        """The true classes of the rows that count, numbered, if they are large enough to keep."""
        return read_labels("actual", self.actual).map(self._numbered).bind(_roomy)

    def groups(self, groups: object) -> Outcome[Indices]:
        """The groups of the rows that count, numbered."""
        return read_groups(groups, actual=self.actual).map(self._numbered)

    def sampling(self, groups: object) -> Outcome[Sampling]:
        """The weights of the rows that count, and their groups if there are any."""
        codes = OK if groups is None else self.groups(groups)
        return codes.map(lambda numbered: Sampling(self.sample.weights, numbered))

    def _numbered(self, labels: Labels[object]) -> Indices:
        return labels.take(self.rows).observed()[0]


def read_groups(groups: object, **truth: object) -> Outcome[Labels[object]]:
    """A group for each row of the truth, which is passed under its own name."""
    return Result.do(
        labels
        for labels in read_labels("groups", groups)
        for lengths in collect(count_rows(name, column) for name, column in truth.items())
        for _ in same_length(**dict(zip(truth, lengths, strict=True)), groups=len(labels))
        for _ in same_order(**truth, groups=groups)
    )


def subject_of(
    function: Judge,
    actual: Column[object],
    predicted: object,
    positive: object,
    weights: object,
    *,
    within: object = None,
) -> Outcome[Subject]:
    """Check everything once, and score the data as it stands.

    If these rows are only a part, such as a subgroup, `within` is the truth of the whole data.
    """
    return Result.do(
        Subject(*steps, metric, actual, predicted, rows)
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
        for steps in _steps(metric, actual, predicted, checked, rows, within)
    )


def _steps(
    metric: Judge,
    actual: Column[object],
    predicted: object,
    weights: Floats | None,
    rows: Indices,
    within: object,
) -> Outcome[tuple[Definition, Rows, Tally | None, Score]]:
    own = definition_of(metric, actual, predicted, weights)
    if own is None:
        sample = Sample(rows, rows, None if weights is None else weights.take(rows))
        estimate = score_one(metric, actual, predicted, weights, within=within)
        steps = _plain(metric, actual, predicted, actual if within is None else within)
        return estimate.map(lambda score: (steps, sample, None, score))
    return Result.do(
        (own, sample, tally, score)
        for sample in own.summarise.read(actual, predicted, weights)
        for summary in own.summarise._summary_of(sample)
        for tally in opened(summary if within is None else as_part(summary), own.summarise)
        for score in own.apply(tally)
    )


def _plain(metric: Judge, actual: Column[object], predicted: object, whole: object) -> Definition:
    """A plain function, as a formula on the positions of some rows."""

    def at(positions: NumberRows) -> Outcome[Score]:
        truth, guess = take_rows(actual, positions.actual), take_rows(predicted, positions.actual)
        return score_one(metric, truth, guess, positions.weights, within=whole)

    def formula(kept: KeptRows[Numbers, Numbers]) -> Outcome[Score]:
        return kept.joined().bind(at)

    summariser = Summariser(NUMBERS, lambda positions: KeptRows((positions,)))
    return definition(name_of(metric), summariser, formula, traits_of(metric))


def _as_metric(function: Judge, predicted: object, positive: object) -> Outcome[Judge]:
    if positive is None:
        problem = BadArgument("positive", "is needed, to say which label the scores are for")
        return Failure(problem) if needs_keyword(function, "positive") else Success(function)
    if not takes_keyword(function, "positive"):
        reason = "goes with a function such as roc_auc; give a rate to classification_metric()"
        return Failure(BadArgument("positive", reason))
    read: ReadColumn[Scores]
    read = read_class_scores if isinstance(predicted, ClassScores) else read_plain_scores
    return Success(with_positive(function, positive, read))


def _roomy(classes: Indices) -> Outcome[Indices]:
    """Each stratum takes a row's worth of variance away, so many small ones take most of it."""
    count = int(classes.max()) + 1
    reason = f"needs five or more rows a class on average, not {len(classes)} rows in {count}"
    roomy = count <= max(2, len(classes) / 5)
    return Success(classes) if roomy else Failure(BadArgument("stratified", reason))
