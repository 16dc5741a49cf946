"""A score function of two classes, extended to many."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import permutations
from math import fsum
from typing import TypeAlias, TypeVar, overload

import numpy as np
from returns.result import Failure, Result

from foldwise.columns.class_scores import ClassScores
from foldwise.columns.labels import Labels
from foldwise.columns.partition import split_by
from foldwise.metrics.core.definition import definition, or_refusing, refusing
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.parts import Part, parts_shape
from foldwise.metrics.core.protocols import (
    Metric,
    ScoreFunction,
    SummaryMetric,
    WeightedScoreFunction,
)
from foldwise.metrics.core.recipes import recorded
from foldwise.metrics.core.sample import Rows, renumbered
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import KeptRows, keep_rows, on_rows
from foldwise.metrics.core.traits import traits_of
from foldwise.metrics.scores.as_metrics import OfScores, with_positive
from foldwise.metrics.scores.each_class import (
    ByClass,
    ClassRows,
    Truth,
    against_each,
    against_the_rest,
    all_pairs,
    by_class,
    classes_in,
    has_class,
    pooled,
)
from foldwise.metrics.scores.readers import (
    read_plain_scores,
    with_rankable,
)
from foldwise.metrics.scores.score_function import AwaitingPositive
from foldwise.problems import BadArgument, BadColumn, PartFailed, TooLarge, Undefined
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import Indices, Numbers
from foldwise.support.options import flag
from foldwise.support.records import Applied

ScoresMetric: TypeAlias = SummaryMetric[object, ClassScores[object]]

T = TypeVar("T")

_MOST_PAIRED_CLASSES = 1_000


@overload
def one_vs_rest(
    function: WeightedScoreFunction[T], *, by_support: bool = False, micro: bool = False
) -> ScoresMetric: ...
@overload
def one_vs_rest(
    function: ScoreFunction[T], *, by_support: bool = False, micro: bool = False
) -> Metric[object, ClassScores[object]]: ...
@recorded
def one_vs_rest(
    function: OfScores, *, by_support: bool = False, micro: bool = False
) -> ScoresMetric:
    """The mean of a score function over the classes in the truth, each against all the others.

    Each class counts equally, or with `by_support` in proportion to its rows. `micro` instead
    scores all pairs of a row and a class together, once. The truth may be sets of labels. It fails
    where the function does, naming the class.

    >>> predicted = fw.class_scores([[3, 2, 1], [1, 3, 2], [2, 1, 3]], classes=[1, 2, 3]).unwrap()
    >>> fw.one_vs_rest(fw.roc_auc)([1, 2, 3], predicted)
    <Success: 1.0>
    """

    def over_classes() -> ScoresMetric:
        if micro:
            return _over_classes(function, Applied(_all_pairs, function), Applied(pooled, function))
        settings = function, by_support
        mean, parts = Applied(_each_against_the_rest, settings), Applied(against_the_rest, settings)
        return _over_classes(function, mean, parts)

    both = BadArgument("by_support", "cannot go with micro, which has no mean over classes")
    made: Outcome[ScoresMetric] = Result.do(
        over_classes()
        for _ in flag("by_support", by_support)
        for _ in flag("micro", micro)
        for _ in ensure(not (micro and by_support), both)
    )
    return or_refusing(made)


@overload
def one_vs_one(function: WeightedScoreFunction[T]) -> ScoresMetric: ...
@overload
def one_vs_one(function: ScoreFunction[T]) -> Metric[object, ClassScores[object]]: ...
@recorded
def one_vs_one(function: OfScores) -> ScoresMetric:
    """The mean of a score function over the ordered pairs of classes, on each pair's rows alone.

    With `roc_auc` this is Hand and Till's measure. It fails on one class, or more than 1,000.

    >>> predicted = fw.class_scores([[3, 2, 1], [1, 3, 2], [2, 1, 3]], classes=[1, 2, 3]).unwrap()
    >>> fw.one_vs_one(fw.roc_auc)([1, 2, 3], predicted)
    <Success: 1.0>
    """
    return _over_classes(
        function, Applied(_each_against_each, function), Applied(against_each, function)
    )


def _over_classes(
    function: OfScores,
    formula: Callable[[ClassRows], Outcome[float]],
    parts: Callable[[ClassRows], Iterable[Part]],
) -> ScoresMetric:
    """Keep the rows, reading them as strictly as the function itself would."""
    if isinstance(function, AwaitingPositive) and function.refusal is not None:
        return refusing(function.refusal)
    needs = function.needs if isinstance(function, AwaitingPositive) else "scores"
    kept: Summariser[object, object, ClassRows, KeptRows[Truth, ByClass]]
    read = by_class(probabilities=needs == "probabilities")
    kept = Summariser(read.then(with_rankable) if needs == "order" else read, keep_rows)
    return definition(
        name_of(function), kept, Applied(on_rows, formula), traits_of(function), parts_shape(parts)
    )


def _each_against_the_rest(settings: tuple[OfScores, bool], rows: ClassRows) -> Outcome[float]:
    function, by_support = settings
    classes = classes_in(rows.actual)
    support = [rows.total(has_class(rows.actual, each)) for each in classes] if by_support else None
    return Result.do(
        float(np.average(values, weights=support))
        for _ in ensure(classes, Undefined("The average", "no row has any label to average over"))
        for values in collect(_for_class(function, label, rows) for label in classes)
    )


def _all_pairs(function: OfScores, rows: ClassRows) -> Outcome[float]:
    return all_pairs(rows).bind(lambda marked: _scored(function, marked))


def _each_against_each(function: OfScores, rows: ClassRows) -> Outcome[float]:
    if not isinstance(rows.actual, Labels):
        return Failure(BadColumn("actual", "holds sets of labels; use one_vs_rest()"))
    codes, classes = rows.actual.observed()
    if len(classes) < 2:
        return Failure(Undefined("One-vs-one", "actual has only one class, so it has no pairs"))
    if len(classes) > _MOST_PAIRED_CLASSES:
        return Failure(TooLarge("classes", len(classes), _MOST_PAIRED_CLASSES, "use one_vs_rest()"))
    members = split_by(codes)
    values = collect(
        _for_class(function, classes[one], rows, np.concatenate([members[one], members[other]]))
        for one, other in permutations(range(len(classes)), 2)
    )
    return values.map(lambda each: fsum(each) / len(each))


def _for_class(
    function: OfScores, label: Hashable, rows: ClassRows, among: Indices | None = None
) -> Outcome[float]:
    def score(scores: Numbers) -> Outcome[float]:
        whole = rows.holding(rows.actual, scores)
        chosen = whole if among is None else whole.take(among)
        if isinstance(chosen.actual, Labels):
            return _scored(function, chosen, label)
        return _scored(function, chosen.holding(has_class(chosen.actual, label), chosen.predicted))

    scores = rows.predicted.scores_for(label)
    return scores.bind(score).alt(lambda problem: PartFailed("class", label, problem))


def _scored(function: OfScores, rows: Rows, positive: Hashable = True) -> Outcome[float]:
    metric = with_positive(function, positive, read_plain_scores)
    value = metric(rows.actual, rows.predicted, weights=rows.weights)
    return value.alt(lambda problem: renumbered(rows, problem))
