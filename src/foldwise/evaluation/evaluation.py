"""The evidence that cross-validation leaves, and the questions that it can answer."""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import starmap
from typing import Any, Generic

import numpy as np
from returns.result import Failure, Result, Success
from typing_extensions import TypeVar

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column
from foldwise.columns.partition import members_of
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import join_rows, take_rows
from foldwise.estimates import NO_INTERVALS, Interval
from foldwise.evaluation.absent import Absent
from foldwise.evaluation.display import evaluation_columns, evaluation_table
from foldwise.evaluation.experiment import Data, fits_truth, fold_by_fold, unshared
from foldwise.evaluation.fold_result import FoldResult, to_keep, value_of
from foldwise.evaluation.predictions import prediction_columns
from foldwise.metrics.core.definition import view_of
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.traits import Traits, traits_of
from foldwise.problems import BadArgument, Undefined, shown
from foldwise.results import Outcome, collect, ensure, guarded, is_success
from foldwise.splits.folds import Fold, Folds
from foldwise.support.arrays import Floats, Indices, first_true, read_only
from foldwise.support.options import one_of
from foldwise.support.records import ArrayRecord, FrozenMapping
from foldwise.support.tables import Table, Tabular
from foldwise.training.types import RowContext

G = TypeVar("G")
T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
P_co = TypeVar("P_co", covariant=True, default=Column[T_co])

_OWN_NAMES = Undefined(
    "One score of all the folds' rows",
    "each fold's model names its clusters in its own way; use the mean over the folds",
)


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
    _data: Data[None, T_co] = field(compare=False)
    _metrics: Mapping[str, Metric[T_co, P_co]] = field(compare=False)
    _intervals: Mapping[str, Outcome[Interval]] = field(default_factory=FrozenMapping)

    @property
    def names(self) -> tuple[str, ...]:
        """The metrics."""
        return tuple(self._metrics)

    def scores(self, name: str, *, skip_failed: bool = False) -> Outcome[tuple[float, ...]]:
        """The score of each fold, or the first fold's failure unless you ask to skip those."""

        def gathered(scores: list[Outcome[float]]) -> Outcome[tuple[float, ...]]:
            standing = list(filter(is_success, scores)) if skip_failed else []
            return collect(standing or scores)

        return self._known(name).bind(lambda _: gathered(self._by_fold(name)))

    def training_scores(self, name: str) -> Outcome[tuple[float, ...]]:
        """The score of each fold's model on its own training rows, if those were asked for."""
        problem = BadArgument("training_scores", f"of {shown(name)} were not asked of evaluate()")
        return Result.do(
            scores
            for _ in self._known(name)
            for _ in ensure(name in self.results[0].training_scores, problem)
            for scores in collect(fold_by_fold(lambda it: it.training_scores[name], self.results))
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
        return self._held_out(take_rows(self._truth, self._tested()[1]))

    def predictions(self) -> Outcome[dict[str, list[Any]]]:  # Any: as for `to_dict`.
        """Columns for a data frame, with a row for each time that a fold held a row out.

        They are `fold`, `row`, `actual` and `predicted`, then `weight` if the scores were
        weighted, and `score_<class>` for each class if the model gave class scores. It fails if
        the predictions are records of your own, which have no rows.

        >>> folds, metrics = fw.k_fold_sequential(2, 2).unwrap(), {"worst": fw.max_error}
        >>> fw.evaluate(fw.predict_mean, [[0]] * 2, [1, 3], folds, metrics).unwrap().predictions()
        <Success: {'fold': [0, 1], 'row': [0, 1], 'actual': [1, 3], 'predicted': [3.0, 1.0]}>
        """
        numbers, rows = self._tested()
        parts = [result.predicted for result in self.results]
        return prediction_columns(numbers, rows, *self._data.truth(rows), parts)

    def pooled(self, name: str) -> Outcome[float]:
        """The metric once, on all held-out rows. For AUC, this mixes different models' scores."""
        return Result.do(
            score.value
            for metric in self._metric(name)
            for held in self._actual(name).bind(self._held_out)
            for score in self._data.score(metric, held.rows, held.actual, held.predicted)
        )

    def by_subgroup(self, name: str, subgroups: Column[G]) -> Outcome[Mapping[G, Outcome[float]]]:
        """The pooled score within each subgroup. `subgroups` has a label for every row of `y`."""

        def score(
            metric: Metric[T_co, P_co], held: HeldOut[T_co, P_co], part: Indices
        ) -> Outcome[float]:
            actual, predicted = take_rows(held.actual, part), take_rows(held.predicted, part)
            return value_of(self._data.score(metric, held.rows[part], actual, predicted))

        return Result.do(
            FrozenMapping(
                (label, score(metric, held, part))
                for label, part in members_of(labels.take(held.rows))
            )
            for metric in self._metric(name)
            for labels in read_labels("subgroups", subgroups)
            for _ in same_length(y=self._n_rows(), subgroups=len(labels))
            for _ in same_order(y=self._data.y, subgroups=subgroups)
            for held in self._actual(name).bind(self._held_out)
        )

    def with_metric(self, name: str, metric: Metric[T_co, P_co]) -> Outcome[Evaluation[T_co, P_co]]:
        """This evaluation with one more metric, scored on the kept predictions without training."""

        def rescored(number: int, result: FoldResult[P_co]) -> FoldResult[P_co]:
            trained = partial(self._trained, number)
            added = self._data.scores({name: metric}, result.test, result.predicted, trained)
            return replace(result, _scores=to_keep({**result._scores, **added}))

        unusable = BadArgument("name", f"must be text that names no metric yet, not {shown(name)}")
        return Result.do(
            replace(
                self,
                results=tuple(starmap(rescored, enumerate(self.results))),
                _metrics=FrozenMapping({**self._metrics, name: metric}),
            )
            for _ in ensure(isinstance(name, str) and name not in self.names, unusable)
            for _ in fits_truth(metric, self._data.y, weighted=self._data.weights is not None)
        )

    def to_dict(self) -> dict[str, list[Any]]:  # Any: data frames take columns of any type.
        """Columns for a pandas or polars `DataFrame`, with a row for each fold and metric."""
        return evaluation_columns(self)

    def __repr__(self) -> str:
        return str(self)

    def _tables(self) -> tuple[Table, ...]:
        return (evaluation_table(self),)

    @property
    def _truth(self) -> Column[T_co]:
        return self._data.y

    @property
    def _weights(self) -> Floats | None:
        return self._data.weights

    @property
    def _groups(self) -> Column[object] | None:
        """The context's groups or, numbered, those that the folds were made of."""
        given = (self._data.context or RowContext()).groups
        return self.folds.grouping if given is None and isinstance(self.folds, Folds) else given

    @property
    def _times(self) -> Column[object] | None:
        return (self._data.context or RowContext()).times

    def _n_rows(self) -> int:
        return self._data.n_rows

    def _tested(self) -> tuple[Indices, Indices]:
        """The fold and the row, for each time that a row was held out, fold by fold."""
        tests = [result.test for result in self.results]
        return np.repeat(np.arange(len(tests)), list(map(len, tests))), np.concatenate(tests)

    def _predicted(self) -> Outcome[P_co]:
        """The prediction for each of the rows of `_tested`."""
        return join_rows([result.predicted for result in self.results])

    def _by_fold(self, name: str) -> list[Outcome[float]]:
        return list(fold_by_fold(lambda result: value_of(result._scores[name]), self.results))

    def _known(self, name: str) -> Outcome[None]:
        return one_of("name", name, self.names)

    def _traits(self, name: str) -> Outcome[Traits]:
        return self._known(name).map(lambda _: traits_of(self._metrics[name]))

    def _metric(self, name: str) -> Outcome[Metric[T_co, P_co]]:
        """The metric itself, which a loaded evaluation has only if it was given."""
        held = self._known(name).map(lambda _: self._metrics[name])
        return held.bind(lambda it: Failure(it.problem) if isinstance(it, Absent) else Success(it))

    def _saved_interval(self, name: str, level: float) -> Interval | None:
        """If it was loaded without this metric, any interval of that level which came with it."""
        metric = self._metrics[name]
        if not isinstance(metric, Absent):
            return None
        saved = (metric.interval, self.interval(name).value_or(None))
        return next((each for each in saved if each and each.level == level), None)

    def _rescored(self, name: str, metric: Metric[T_co, P_co]) -> Outcome[Evaluation[T_co, P_co]]:
        """The same predictions under this one metric, whatever had its name before."""
        return replace(self, _metrics=FrozenMapping()).with_metric(name, metric)

    def _trained(self, number: int) -> Indices:
        return self.folds[number].train

    def _actual(self, name: str) -> Outcome[Column[T_co]]:
        """The truth that a metric is handed, for each of the rows of `_tested`."""
        if len(self.results) > 1 and not traits_of(self._metrics[name]).pools:
            return Failure(_OWN_NAMES)
        if view_of(self._metrics[name]) is None:
            return Success(take_rows(self._truth, self._tested()[1]))
        return collect(
            self._data.actual(self._metrics[name], result.test, partial(self._trained, number))
            for number, result in enumerate(self.results)
        ).bind(join_rows)

    def _held_out(self, actual: Column[T]) -> Outcome[HeldOut[T, P_co]]:
        """The predictions, and a truth for each of the rows of `_tested`, in row order."""
        _, tested = self._tested()
        order = np.argsort(tested)
        rows = read_only(tested[order])
        twice = first_true(rows[1:] == rows[:-1])
        if twice is not None:
            reason = f"row {rows[twice]} is held out more than once; use the mean over the folds"
            return Failure(Undefined("One prediction for each row", reason))
        truth, weights = unshared(take_rows(actual, order)), self._data.weights_at(rows)
        return self._predicted().map(
            lambda joined: HeldOut(rows, truth, unshared(take_rows(joined, order)), weights)
        )
