"""The evidence that cross-validation leaves, and the questions that it can answer."""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic

import numpy as np
from returns.result import Failure, Result
from typing_extensions import TypeVar

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column
from foldwise.columns.partition import members_of
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import count_rows, join_rows, take_rows
from foldwise.estimates import NO_INTERVALS, Interval
from foldwise.evaluation.display import evaluation_columns, evaluation_table
from foldwise.evaluation.experiment import Data, fits_truth, in_fold
from foldwise.evaluation.fold_result import FoldResult, scores_on
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.scoring import AnyMetric
from foldwise.problems import BadArgument, Undefined, shown
from foldwise.results import Outcome, collect, ensure, guarded, problem_in
from foldwise.splits.folds import Fold
from foldwise.support.arrays import Floats, Indices, first_true, read_only
from foldwise.support.options import one_of
from foldwise.support.records import ArrayRecord, FrozenMapping
from foldwise.support.tables import Table, Tabular

G = TypeVar("G")
T_co = TypeVar("T_co", covariant=True)
P_co = TypeVar("P_co", covariant=True, default=Column[T_co])


@dataclass(frozen=True, eq=False)
class HeldOut(ArrayRecord, Generic[T_co, P_co]):
    """The rows that were held out, ascending, with their truth, prediction and scoring weights."""

    rows: Indices
    actual: Column[T_co]
    predicted: P_co
    weights: Floats | None


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(ArrayRecord, Tabular, Generic[T_co, P_co]):
    """`results[i]` is what happened in `folds[i]`. Every method fails on an unknown metric name.

    A metric that fails in one fold spoils that metric's summaries, and no other's.
    """

    folds: Sequence[Fold]
    results: tuple[FoldResult[P_co], ...]
    _data: Data = field(compare=False)
    _metrics: Mapping[str, AnyMetric] = field(compare=False)
    _intervals: Mapping[str, Outcome[Interval]] = field(default_factory=FrozenMapping)

    @property
    def names(self) -> tuple[str, ...]:
        """The metrics."""
        return tuple(self._metrics)

    def scores(self, name: str, *, skip_failed: bool = False) -> Outcome[tuple[float, ...]]:
        """The score of each fold, or the first fold's failure unless you ask to skip those."""
        return self._known(name).bind(
            lambda _: self._gathered([result.scores[name] for result in self.results], skip_failed)
        )

    def training_scores(self, name: str) -> Outcome[tuple[float, ...]]:
        """The score of each fold's model on its own training rows, if those were asked for."""
        problem = BadArgument("training_scores", f"of {shown(name)} were not asked of evaluate()")
        return Result.do(
            scores
            for _ in self._known(name)
            for _ in ensure(name in self.results[0].training_scores, problem)
            for scores in self._gathered([each.training_scores[name] for each in self.results])
        )

    def mean(self, name: str, *, skip_failed: bool = False) -> Outcome[float]:
        """The plain mean of the fold scores."""
        return self.scores(name, skip_failed=skip_failed).map(statistics.mean)

    def spread(self, name: str, *, skip_failed: bool = False) -> Outcome[float]:
        """The sample standard deviation of the fold scores. It is no measure of uncertainty."""
        lone = Undefined("The spread", "it needs the scores of two or more folds")
        return Result.do(
            deviation
            for scores in self.scores(name, skip_failed=skip_failed)
            for _ in ensure(len(scores) > 1, lone)
            for deviation in guarded("The spread", partial(statistics.stdev, scores))
        )

    def minimum(self, name: str, *, skip_failed: bool = False) -> Outcome[float]:
        """The lowest fold score."""
        return self.scores(name, skip_failed=skip_failed).map(min)

    def maximum(self, name: str, *, skip_failed: bool = False) -> Outcome[float]:
        """The highest fold score."""
        return self.scores(name, skip_failed=skip_failed).map(max)

    def zero_over_zero(self, name: str) -> Outcome[int]:
        """In how many folds a rate was 0/0 and counted as 0. If any, prefer `pooled`."""
        scores = (result._scores[name].value_or(None) for result in self.results)
        return self._known(name).map(lambda _: sum(bool(s and s.zero_over_zero) for s in scores))

    def interval(self, name: str) -> Outcome[Interval]:
        """The interval that `with_intervals` attached to the mean."""
        return self._known(name).bind(lambda _: self._intervals.get(name, Failure(NO_INTERVALS)))

    def out_of_fold(self) -> Outcome[HeldOut[T_co, P_co]]:
        """Each held-out row's prediction, in row order. It fails if a row was held out twice."""
        tested = np.concatenate([result.test for result in self.results])
        order = np.argsort(tested)
        rows = read_only(tested[order])
        twice = first_true(rows[1:] == rows[:-1])
        if twice is not None:
            reason = f"row {rows[twice]} is held out more than once; use the mean over the folds"
            return Failure(Undefined("One prediction for each row", reason))
        actual, weights = self._data.truth(rows)
        joined = join_rows([result.predicted for result in self.results])
        return joined.map(lambda all: HeldOut(rows, actual, take_rows(all, order), weights))

    def pooled(self, name: str) -> Outcome[float]:
        """The metric once, on all held-out rows. For AUC, this mixes different models' scores."""
        return (
            self._known(name)
            .bind(lambda _: self.out_of_fold())
            .bind(lambda held: self._score(name, held.rows, held.predicted))
        )

    def by_subgroup(self, name: str, subgroups: Column[G]) -> Outcome[Mapping[G, Outcome[float]]]:
        """The pooled score within each subgroup. `subgroups` has a label for every row of `y`."""
        return Result.do(
            FrozenMapping(
                (label, self._score(name, held.rows[part], take_rows(held.predicted, part)))
                for label, part in members_of(labels.take(held.rows))
            )
            for _ in self._known(name)
            for labels in read_labels("subgroups", subgroups)
            for _ in same_length(y=self._n_rows(), subgroups=len(labels))
            for _ in same_order(y=self._data.y, subgroups=subgroups)
            for held in self.out_of_fold()
        )

    def with_metric(self, name: str, metric: Metric[T_co, P_co]) -> Outcome[Evaluation[T_co, P_co]]:
        """This evaluation with one more metric, scored on the kept predictions without training."""

        def rescored(result: FoldResult[P_co]) -> FoldResult[P_co]:
            added = scores_on({name: metric}, self._data, result.test, result.predicted)
            return replace(result, _scores=FrozenMapping({**result._scores, **added}))

        unusable = BadArgument("name", f"must be text that names no metric yet, not {shown(name)}")
        return Result.do(
            replace(
                self,
                results=tuple(map(rescored, self.results)),
                _metrics=FrozenMapping({**self._metrics, name: metric}),
            )
            for _ in ensure(isinstance(name, str) and name not in self.names, unusable)
            for _ in fits_truth(metric, self._data.y, weighted=self._data.weights is not None)
        )

    def to_dict(self) -> dict[str, list[Any]]:  # Any: data frames take columns of any type.
        """Columns for a pandas or polars `DataFrame`, with a row for each fold and metric."""
        return evaluation_columns(self.results)

    def __repr__(self) -> str:
        return str(self)

    def _tables(self) -> tuple[Table, ...]:
        return (evaluation_table(self, self._n_rows(), self._intervals),)

    def _n_rows(self) -> int:
        return count_rows("y", self._data.y).value_or(0)  # A sparse matrix has no len().

    def _known(self, name: str) -> Outcome[None]:
        return one_of("name", name, self.names)

    def _score(self, name: str, rows: Indices, predicted: object) -> Outcome[float]:
        scores = scores_on({name: self._metrics[name]}, self._data, rows, predicted)
        return scores[name].map(lambda score: score.value)

    def _gathered(
        self, scores: list[Outcome[float]], skip_failed: bool = False
    ) -> Outcome[tuple[float, ...]]:
        named = [score.alt(in_fold(number, len(scores))) for number, score in enumerate(scores)]
        standing = [score for score in named if not problem_in(score)] if skip_failed else []
        return collect(standing or named)
