"""The evidence that cross-validation leaves, and the questions that it can answer."""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, cast

import numpy as np
from returns.result import Result
from typing_extensions import TypeVar

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column
from foldwise.columns.partition import members_of
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import join_rows, take_rows
from foldwise.evaluation.display import evaluation_columns, evaluation_table
from foldwise.evaluation.experiment import fits_truth, unshared
from foldwise.evaluation.fold_result import FoldResult, to_keep
from foldwise.evaluation.pooling import in_row_order, once_each, pooled_score, score_of
from foldwise.evidence.blame import fold_by_fold
from foldwise.evidence.evidence import Entry, Evidence, facts_in
from foldwise.evidence.judged import Judged
from foldwise.evidence.training import Training
from foldwise.evidence.truth import Truth
from foldwise.inference.scored import Judge
from foldwise.metrics.core.protocols import Metric
from foldwise.problems import BadArgument, Undefined, shown
from foldwise.results import Outcome, collect, ensure, guarded, is_success
from foldwise.splits.folds import Fold, Folds
from foldwise.support.arrays import Floats, Indices, read_only
from foldwise.support.records import ArrayRecord, FrozenMapping
from foldwise.support.tables import Columns, Table

G = TypeVar("G")
T = TypeVar("T")
P = TypeVar("P")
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
class Evaluation(ArrayRecord, Judged, Generic[T_co, P_co]):
    """`results[i]` is what happened in `folds[i]`. Every method fails on an unknown metric name.

    A metric that fails in one fold spoils that metric's summaries, and no other's.
    """

    folds: Sequence[Fold]
    results: tuple[FoldResult[P_co], ...]
    _evidence: Evidence

    def scores(self, name: str, *, skip_failed: bool = False) -> Outcome[tuple[float, ...]]:
        """The score of each fold, or the first fold's failure unless you ask to skip those."""

        def gathered(scores: list[Outcome[float]]) -> Outcome[tuple[float, ...]]:
            standing = list(filter(is_success, scores)) if skip_failed else []
            return collect(standing or scores)

        return self._evidence.entry(name).map(self._evidence.by_fold).bind(gathered)

    def training_scores(self, name: str) -> Outcome[tuple[float, ...]]:
        """The score of each fold's model on its own training rows, if those were asked for."""
        problem = BadArgument("training_scores", f"of {shown(name)} were not asked of evaluate()")
        return Result.do(
            scores
            for _ in self._evidence.entry(name)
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
        return self._evidence.entry(name).map(lambda entry: entry.zero_over_zero)

    def out_of_fold(self) -> Outcome[HeldOut[T_co, P_co]]:
        """Each held-out row's prediction, in row order. It fails if a row was held out twice."""
        evidence = self._evidence
        order = np.argsort(evidence.tested)
        rows = read_only(evidence.tested[order])
        actual, weights = self._truth.at(rows)
        return Result.do(
            HeldOut(rows, unshared(actual), unshared(take_rows(joined, order)), weights)
            for _ in once_each(rows)
            for joined in join_rows([result.predicted for result in self.results])
        )

    def pooled(self, name: str) -> Outcome[float]:
        """The metric once, on all held-out rows. For AUC, this mixes different models' scores."""
        return pooled_score(self._evidence, name)

    def by_subgroup(self, name: str, subgroups: Column[G]) -> Outcome[Mapping[G, Outcome[float]]]:
        """The pooled score within each subgroup. `subgroups` has a label for every row of `y`."""
        evidence = self._evidence
        return Result.do(
            FrozenMapping(
                (label, score_of(held.take(part)))
                for label, part in members_of(labels.take(held.rows))
            )
            for held in in_row_order(evidence, name)
            for labels in read_labels("subgroups", subgroups)
            for _ in same_length(y=evidence.rows, subgroups=len(labels))
            for _ in same_order(y=evidence.order, subgroups=subgroups)
        )

    def with_metric(self, name: str, metric: Metric[T_co, P_co]) -> Outcome[Evaluation[T_co, P_co]]:
        """This evaluation with one more metric, scored on the kept predictions without training."""
        evidence, truth = self._evidence, self._truth

        def extended(_: None) -> Evaluation[T_co, P_co]:
            scores = evidence.rescored(evidence.entries[0], name, metric).scores
            results = tuple(
                replace(result, _scores=to_keep({**result._scores, name: score}))
                for result, score in zip(self.results, scores, strict=True)
            )
            entries = (*evidence.entries, *entries_of(results, {name: metric}))
            return Evaluation(self.folds, results, replace(evidence, entries=entries))

        unusable = BadArgument("name", f"must be text that names no metric yet, not {shown(name)}")
        return (
            ensure(isinstance(name, str) and name not in self.names, unusable)
            .bind(lambda _: fits_truth(metric, truth.y, weighted=truth.weights is not None))
            .map(extended)
        )

    def to_dict(self) -> Columns:
        """Columns for a pandas or polars `DataFrame`, with a row for each fold and metric."""
        return evaluation_columns(self._evidence, self.results)

    @property
    def _truth(self) -> Truth[T_co]:
        return cast("Truth[T_co]", self._evidence.truth)  # `evaluation_of` was given it so.

    def _tables(self) -> tuple[Table, ...]:
        return (evaluation_table(self._evidence, self.results),)


def evaluation_of(
    folds: Folds, results: tuple[FoldResult[P], ...], truth: Truth[T], metrics: Mapping[str, Judge]
) -> Evaluation[T, P]:
    """The evaluation that these folds' results make."""
    tests = tuple(each.test for each in results)
    training = Training(folds, tests, tuple(each._training_rows for each in results))
    evidence = Evidence(truth, entries_of(results, metrics), truth.y, training, facts_in(truth.y))
    return Evaluation(folds, results, evidence)


def entries_of(
    results: Sequence[FoldResult[object]], metrics: Mapping[str, Judge]
) -> tuple[Entry, ...]:
    """Each metric, with what it gave in every fold."""
    predicted = tuple(each.predicted for each in results)
    return tuple(
        Entry(name, metric, predicted, tuple(each._scores[name] for each in results))
        for name, metric in metrics.items()
    )
