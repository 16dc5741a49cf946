"""Reading the truth and the prediction of a ranking, in each of the forms that they come in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length
from foldwise.columns.class_scores import ClassScores
from foldwise.columns.item_values import STAND_INS, ItemValues
from foldwise.columns.label_scores import LabelScores
from foldwise.columns.labels import Labels, agreement
from foldwise.columns.matrices import Matrix, read_matrix
from foldwise.columns.numbers import at_least
from foldwise.metrics.ranking.grade_matrices import read_scores, with_advice
from foldwise.metrics.ranking.items import Items, grades_of, is_matrix, read_judged, read_returned
from foldwise.metrics.ranking.lists import Lists, Queries, lists_of
from foldwise.problems import BadColumn, BadValue, shown
from foldwise.results import OK, Outcome, attempt
from foldwise.support.arrays import fits_float64

Truth: TypeAlias = Matrix | ItemValues | Items

_OTHER_QUERIES = BadColumn(
    "predicted",
    "and actual come from by_query() with different queries; to judge the queries of actual, give "
    "both items=, make rows = dict(zip(predicted.queries, predicted)) and pass "
    "[rows.get(query, {}) for query in actual.queries]",
)
_OTHER_ITEMS = BadColumn(
    "predicted",
    "and actual come from tables whose rows differ, or are in different orders; pass items= to "
    "both calls of by_query(), so that the items are matched by name",
)


def read_truth(argument: str, actual: object) -> Outcome[Truth]:
    """The grades, as they were given."""
    return _a_column(argument, actual).bind(
        lambda _: attempt(f"Reading {argument}", lambda: _truth(argument, actual))
    )


def read_queries(truth: Truth, predicted: object, min_grade: float | None) -> Outcome[Queries]:
    """The score and the grade of each item that was returned. What is not relevant has 0."""
    judged = _counted(_judged(truth), min_grade)
    skips = isinstance(predicted, ItemValues) and predicted.skips
    return Result.do(
        Queries(judged, _exact(scores), _counted(grades, min_grade), skips)
        for _ in _a_column("predicted", predicted)
        for listed in attempt("Reading predicted", lambda: _returned(truth, predicted))
        for scores, grades in Success(_unmasked(*listed))
    )


def _a_column(argument: str, values: object) -> Outcome[None]:
    if not isinstance(values, Mapping):
        return OK
    advice = (
        "give both a row for each query, as in list(judgements.values()) and "
        "[run.get(query, {}) for query in judgements]"
    )
    return Failure(BadColumn(argument, f"is a mapping, not a column; {advice}"))


def _truth(argument: str, actual: object) -> Outcome[Truth]:
    if isinstance(actual, ItemValues):
        return Success(actual)
    if is_matrix(actual):
        return read_matrix(argument, actual).alt(with_advice)
    return read_judged(argument, actual)


def _judged(truth: Truth) -> Lists:
    if isinstance(truth, Matrix):
        return lists_of(truth.values)
    return truth.lists if isinstance(truth, Items) else Lists(truth.starts, truth.values)


def _counted(grades: Lists, min_grade: float | None) -> Lists:
    values = grades.values
    if min_grade is None and values.min(initial=0) == 0:
        return grades
    return Lists(grades.starts, np.where(at_least(values, min_grade or 0), values, 0))


def _unmasked(scores: Lists, grades: Lists) -> tuple[Lists, Lists]:
    """An item whose score is minus infinity was not returned."""
    if scores.values.min(initial=0) > -np.inf:
        return scores, grades
    kept = scores.values > -np.inf
    return scores.where(kept), grades.where(kept)


def _returned(truth: Truth, predicted: object) -> Outcome[tuple[Lists, Lists]]:
    judged = _judged(truth)
    if isinstance(truth, Matrix):
        return read_scores(truth, predicted).map(lambda scores: (lists_of(scores), judged))
    if isinstance(truth, ItemValues) and isinstance(predicted, ItemValues):
        if not _same(truth.queries, predicted.queries):
            return Failure(_OTHER_QUERIES)
        if _in_step(truth, predicted):
            return Success((Lists(predicted.starts, predicted.values), judged))
        if truth.grades is not None or predicted.grades is not None:
            return Failure(_OTHER_ITEMS)
    known = truth if isinstance(truth, Items) else Items(list(truth), judged)
    return Result.do(
        (returned.lists, grades)
        for returned in _items(predicted)
        for _ in same_length(actual=len(judged), predicted=len(returned.lists))
        for _ in _among_places(truth, returned)
        for grades in grades_of(known, returned)
    )


def _in_step(truth: ItemValues, predicted: ItemValues) -> bool:
    """Whether each score stands at the same place as the grade of its item."""
    return (
        np.array_equal(truth.starts, predicted.starts)
        and _same(truth.items, predicted.items)
        and (predicted.grades is None or np.array_equal(truth.values, predicted.grades))
    )


def _same(first: Labels[object], second: Labels[object]) -> bool:
    if first.names is second.names and np.array_equal(first.keys, second.keys):
        return True
    return len(first) == len(second) and bool(agreement(first, second).all())


def _among_places(truth: Truth, returned: Items) -> Outcome[None]:
    """Items that have no names are known by their places, so any other id is a mistake."""
    if not isinstance(truth, ItemValues) or truth.grades is None:
        return OK
    for row, size in enumerate(np.diff(truth.starts).tolist()):
        others = set(returned.rows[row]).difference(range(-1, size))
        if strays := [it for it in others if not (isinstance(it, int) and it < STAND_INS)]:
            reason = f"has the item {shown(strays.pop())}, but those of actual have no names"
            return Failure(BadValue("predicted", row, f"{reason}; pass items= to by_query()"))
    return OK


def _items(predicted: object) -> Outcome[Items]:
    if isinstance(predicted, ClassScores | LabelScores):
        return Success(Items([predicted.classes] * len(predicted), lists_of(predicted.matrix)))
    return read_returned(predicted)


def _exact(scores: Lists) -> Lists:
    """Scores that float64 would round into ties are replaced by their ranks."""
    if fits_float64(scores.values):
        return scores
    return Lists(scores.starts, np.unique(scores.values, return_inverse=True)[1])
