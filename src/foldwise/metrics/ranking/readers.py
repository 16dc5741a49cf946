"""Reading the truth and the prediction of a ranking, in each of the forms that they come in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length
from foldwise.columns.class_scores import ClassScores
from foldwise.columns.item_values import ItemValues
from foldwise.columns.label_scores import LabelScores
from foldwise.columns.labels import Labels, agreement
from foldwise.columns.matching import read_matching
from foldwise.columns.matrices import Matrix, read_matrix
from foldwise.columns.runs import owner
from foldwise.metrics.ranking.items import Items, grades_of, is_matrix, read_judged, read_returned
from foldwise.metrics.ranking.lists import Lists, Queries, lists_of
from foldwise.problems import BadColumn, BadValue, Problem, shown
from foldwise.results import OK, Outcome, attempt
from foldwise.support.arrays import first_true, fits_float64

Truth: TypeAlias = Matrix | ItemValues | Items

_OTHER_QUERIES = BadColumn("predicted", "and actual come from by_query() with different queries")


def read_truth(argument: str, actual: object) -> Outcome[Truth]:
    """Grades of 0 or more."""
    return Result.do(
        truth
        for _ in _a_column(argument, actual)
        for truth in attempt(f"Reading {argument}", lambda: _truth(argument, actual))
        for _ in _not_negative(argument, _judged(truth))
    )


def read_queries(truth: Truth, predicted: object) -> Outcome[Queries]:
    """The score and the grade of each item that was returned."""
    return Result.do(
        Queries(_judged(truth), _exact(scores), grades)
        for _ in _a_column("predicted", predicted)
        for scores, grades in attempt("Reading predicted", lambda: _returned(truth, predicted))
    )


def _a_column(argument: str, values: object) -> Outcome[None]:
    if not isinstance(values, Mapping):
        return OK
    advice = "give it a row for each query, as in [run.get(query, {}) for query in judgements]"
    return Failure(BadColumn(argument, f"is a mapping, not a column; {advice}"))


def _truth(argument: str, actual: object) -> Outcome[Truth]:
    if isinstance(actual, ItemValues):
        return Success(actual)
    if is_matrix(actual):
        return read_matrix(argument, actual).alt(_with_advice)
    return read_judged(argument, actual)


def _with_advice(problem: Problem) -> Problem:
    """Rows that make no matrix, or no matching one, were most likely meant as numbered items."""
    if isinstance(problem, BadColumn) or (
        isinstance(problem, BadValue) and "one length" in problem.reason
    ):
        advice = (
            "rows of numbers in the truth are a matrix of grades, so put relevant items in a set"
        )
        return replace(problem, reason=f"{problem.reason}; {advice}")
    return problem


def _judged(truth: Truth) -> Lists:
    if isinstance(truth, Matrix):
        return lists_of(truth.values)
    return truth.lists if isinstance(truth, Items) else Lists(truth.starts, truth.values)


def _not_negative(argument: str, grades: Lists) -> Outcome[None]:
    position = first_true(grades.values < 0)
    if position is None:
        return OK
    reason = f"has the grade {shown(grades.values.item(position))}; give 0 to what is not relevant"
    return Failure(BadValue(argument, owner(grades.starts, position), reason))


def _returned(truth: Truth, predicted: object) -> Outcome[tuple[Lists, Lists]]:
    judged = _judged(truth)
    if isinstance(truth, Matrix):
        matrix = read_matching(truth, predicted).alt(_with_advice)
        return matrix.map(lambda scores: (lists_of(scores), judged))
    if isinstance(truth, ItemValues) and isinstance(predicted, ItemValues):
        if not _same(truth.queries, predicted.queries):
            return Failure(_OTHER_QUERIES)
        if np.array_equal(truth.starts, predicted.starts) and _same(truth.items, predicted.items):
            return Success((Lists(predicted.starts, predicted.values), judged))
    known = truth if isinstance(truth, Items) else Items(list(truth), judged)
    return Result.do(
        (returned.lists, grades)
        for returned in _items(predicted)
        for _ in same_length(actual=len(judged), predicted=len(returned.lists))
        for grades in grades_of(known, returned)
    )


def _same(first: Labels[object], second: Labels[object]) -> bool:
    return first is second or (len(first) == len(second) and bool(agreement(first, second).all()))


def _items(predicted: object) -> Outcome[Items]:
    if isinstance(predicted, ClassScores | LabelScores):
        return Success(Items([predicted.classes] * len(predicted), lists_of(predicted.matrix)))
    return read_returned(predicted)


def _exact(scores: Lists) -> Lists:
    """Scores that float64 would round into ties are replaced by their ranks."""
    if fits_float64(scores.values):
        return scores
    return Lists(scores.starts, np.unique(scores.values, return_inverse=True)[1])
