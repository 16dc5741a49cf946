"""A score function of two classes, extended to many."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import permutations
from math import fsum
from typing import Any, TypeAlias, overload

import numpy as np
from returns.result import Failure

from foldwise.columns.class_scores import ClassScores
from foldwise.columns.labels import Labels
from foldwise.columns.partition import split_by
from foldwise.metrics.core.define import ScoresMetric
from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import Metric, ScoreFunction, WeightedScoreFunction
from foldwise.metrics.core.readers import CLASS_SCORES
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import KeptRows, keep_rows
from foldwise.metrics.scores.as_metrics import AnyScoreFunction, with_positive
from foldwise.problems import PartFailed, TooLarge, Undefined
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Indices
from foldwise.support.records import Applied

ScoreSample: TypeAlias = Sample[Labels[object], ClassScores[object]]
Kept: TypeAlias = KeptRows[Labels[object], ClassScores[object]]

_MOST_PAIRED_CLASSES = 1_000


@overload
def one_vs_rest(
    function: WeightedScoreFunction[Any], *, by_support: bool = False
) -> ScoresMetric: ...
@overload
def one_vs_rest(
    function: ScoreFunction[Any], *, by_support: bool = False
) -> Metric[object, ClassScores[object]]: ...
def one_vs_rest(function: AnyScoreFunction, *, by_support: bool = False) -> ScoresMetric:
    """The mean of a score function over the classes in the truth, each against all the others.

    Each class counts equally, or with `by_support` in proportion to its rows. It fails where the
    function does, naming the class.

    >>> predicted = fw.class_scores([[3, 2, 1], [1, 3, 2], [2, 1, 3]], classes=[1, 2, 3]).unwrap()
    >>> fw.one_vs_rest(fw.roc_auc)([1, 2, 3], predicted)
    <Success: 1.0>
    """
    formula = Applied(_each_against_the_rest, (function, by_support))
    return Measure(name_of(function), _kept(function), formula)


@overload
def one_vs_one(function: WeightedScoreFunction[Any]) -> ScoresMetric: ...
@overload
def one_vs_one(function: ScoreFunction[Any]) -> Metric[object, ClassScores[object]]: ...
def one_vs_one(function: AnyScoreFunction) -> ScoresMetric:
    """The mean of a score function over the ordered pairs of classes, on each pair's rows alone.

    With `roc_auc` this is Hand and Till's measure. It fails on one class, or more than 1,000.

    >>> predicted = fw.class_scores([[3, 2, 1], [1, 3, 2], [2, 1, 3]], classes=[1, 2, 3]).unwrap()
    >>> fw.one_vs_one(fw.roc_auc)([1, 2, 3], predicted)
    <Success: 1.0>
    """
    return Measure(name_of(function), _kept(function), Applied(_each_against_each, function))


def _kept(function: AnyScoreFunction) -> Summariser[Kept]:
    """Keep the rows, reading them as strictly as the function itself would."""
    own = with_positive(function, 0, CLASS_SCORES).summarise
    return Summariser(own.parse, keep_rows, settings=own.settings)


def _each_against_the_rest(settings: tuple[AnyScoreFunction, bool], rows: Kept) -> Outcome[float]:
    function, by_support = settings

    def mean(sample: ScoreSample) -> Outcome[float]:
        codes, classes = sample.actual.observed()
        support = np.bincount(codes, sample.weights) if by_support else None
        values = collect(_for_class(function, label, sample) for label in classes)
        return values.map(lambda each: float(np.average(each, weights=support)))

    return rows.joined().bind(mean)


def _each_against_each(function: AnyScoreFunction, rows: Kept) -> Outcome[float]:
    def mean(sample: ScoreSample) -> Outcome[float]:
        codes, classes = sample.actual.observed()
        if len(classes) < 2:
            return Failure(Undefined("One-vs-one", "actual has only one class, so it has no pairs"))
        if len(classes) > _MOST_PAIRED_CLASSES:
            return Failure(
                TooLarge("classes", len(classes), _MOST_PAIRED_CLASSES, "use one_vs_rest()")
            )
        members = split_by(codes)
        values = collect(
            _for_class(
                function, classes[one], sample, np.concatenate([members[one], members[other]])
            )
            for one, other in permutations(range(len(classes)), 2)
        )
        return values.map(lambda each: fsum(each) / len(each))

    return rows.joined().bind(mean)


def _for_class(
    function: AnyScoreFunction, label: Hashable, sample: ScoreSample, rows: Indices | None = None
) -> Outcome[float]:
    measure = with_positive(function, label, CLASS_SCORES)
    column = sample.predicted.scores_for(label).map(lambda s: sample.holding(sample.actual, s))
    chosen = column if rows is None else column.map(lambda whole: whole.take(rows))
    return (
        chosen.bind(measure.summarise.summary_of)
        .bind(measure.finish)
        .alt(lambda problem: PartFailed("class", label, problem))
    )
