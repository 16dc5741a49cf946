"""A score function of two classes, extended to many."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from itertools import permutations
from math import fsum
from typing import TypeAlias, TypeVar, overload

import numpy as np
from returns.result import Failure

from foldwise.columns.class_scores import ClassScores
from foldwise.columns.labels import Labels
from foldwise.columns.partition import split_by
from foldwise.metrics.core.definition import definition, refusal_of
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import (
    Metric,
    ScoreFunction,
    SummaryMetric,
    WeightedScoreFunction,
)
from foldwise.metrics.core.readers import Reader
from foldwise.metrics.core.sample import renumbered
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import KeptRows, keep_rows
from foldwise.metrics.core.traits import traits_of
from foldwise.metrics.scores.as_metrics import OfScores, with_positive
from foldwise.metrics.scores.positive_class import AwaitingPositive
from foldwise.metrics.scores.readers import (
    CLASS_SCORES,
    PROBABILITIES,
    ScoreRows,
    are_probabilities,
    read_plain_scores,
)
from foldwise.problems import PartFailed, TooLarge, Undefined
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Indices, Numbers
from foldwise.support.records import Applied

Kept: TypeAlias = KeptRows[Labels[object], ClassScores[object]]
ScoresMetric: TypeAlias = SummaryMetric[object, ClassScores[object]]

T = TypeVar("T")

_MOST_PAIRED_CLASSES = 1_000


@overload
def one_vs_rest(
    function: WeightedScoreFunction[T], *, by_support: bool = False
) -> ScoresMetric: ...
@overload
def one_vs_rest(
    function: ScoreFunction[T], *, by_support: bool = False
) -> Metric[object, ClassScores[object]]: ...
def one_vs_rest(function: OfScores, *, by_support: bool = False) -> ScoresMetric:
    """The mean of a score function over the classes in the truth, each against all the others.

    Each class counts equally, or with `by_support` in proportion to its rows. It fails where the
    function does, naming the class.

    >>> predicted = fw.class_scores([[3, 2, 1], [1, 3, 2], [2, 1, 3]], classes=[1, 2, 3]).unwrap()
    >>> fw.one_vs_rest(fw.roc_auc)([1, 2, 3], predicted)
    <Success: 1.0>
    """
    formula = Applied(_each_against_the_rest, (function, by_support))
    return _over_classes(function, formula)


@overload
def one_vs_one(function: WeightedScoreFunction[T]) -> ScoresMetric: ...
@overload
def one_vs_one(function: ScoreFunction[T]) -> Metric[object, ClassScores[object]]: ...
def one_vs_one(function: OfScores) -> ScoresMetric:
    """The mean of a score function over the ordered pairs of classes, on each pair's rows alone.

    With `roc_auc` this is Hand and Till's measure. It fails on one class, or more than 1,000.

    >>> predicted = fw.class_scores([[3, 2, 1], [1, 3, 2], [2, 1, 3]], classes=[1, 2, 3]).unwrap()
    >>> fw.one_vs_one(fw.roc_auc)([1, 2, 3], predicted)
    <Success: 1.0>
    """
    return _over_classes(function, Applied(_each_against_each, function))


def _over_classes(function: OfScores, formula: Callable[[Kept], Outcome[float]]) -> ScoresMetric:
    """Keep the rows, reading them as strictly as the function itself would."""
    kept: Summariser[object, object, ScoreRows, Kept]
    if isinstance(function, AwaitingPositive) and refusal_of(function.metric):
        return function.metric
    strict = isinstance(function, AwaitingPositive) and are_probabilities in function.checks
    kept = Summariser(Reader((PROBABILITIES if strict else CLASS_SCORES).source), keep_rows)
    return definition(name_of(function), kept, formula, traits_of(function))


def _each_against_the_rest(settings: tuple[OfScores, bool], rows: Kept) -> Outcome[float]:
    function, by_support = settings

    def mean(sample: ScoreRows) -> Outcome[float]:
        codes, classes = sample.actual.observed()
        support = np.bincount(codes, sample.weights) if by_support else None
        values = collect(_for_class(function, label, sample) for label in classes)
        return values.map(lambda each: float(np.average(each, weights=support)))

    return rows.joined().bind(mean)


def _each_against_each(function: OfScores, rows: Kept) -> Outcome[float]:
    def mean(sample: ScoreRows) -> Outcome[float]:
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
    function: OfScores, label: Hashable, sample: ScoreRows, rows: Indices | None = None
) -> Outcome[float]:
    metric = with_positive(function, label, read_plain_scores)

    def score(scores: Numbers) -> Outcome[float]:
        whole = sample.holding(sample.actual, scores)
        chosen = whole if rows is None else whole.take(rows)
        value = metric(chosen.actual, chosen.predicted, weights=chosen.weights)
        return value.alt(lambda problem: renumbered(chosen, problem))

    scores = sample.predicted.scores_for(label)
    return scores.bind(score).alt(lambda problem: PartFailed("class", label, problem))
