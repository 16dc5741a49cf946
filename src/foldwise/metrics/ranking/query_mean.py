"""From a value for each query to a metric: their mean."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from typing import Any, Final, Literal, TypeAlias, get_args

import numpy as np
from returns.result import Result

from foldwise.columns.class_scores import ClassScores
from foldwise.columns.column import Column, Number
from foldwise.metrics.core.column_pair import TruthFirst
from foldwise.metrics.core.means import row_mean, second_column
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.ratios import skipping_mean
from foldwise.metrics.core.readers import NumberRows, Reader
from foldwise.metrics.core.traits import UNIT, Traits
from foldwise.metrics.ranking.lists import Lists, Queries, for_each
from foldwise.metrics.ranking.readers import Truth, read_queries, read_truth
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Floats, Mask, Numbers
from foldwise.support.options import one_of, real_number
from foldwise.support.records import Applied

# Any: a mapping's type of key is invariant, so nothing else admits both text and integers.
Relevance: TypeAlias = Set[object] | Mapping[Any, Number] | Column[object]
Returned: TypeAlias = Mapping[Any, Number] | Column[object]
RankingMetric: TypeAlias = SummaryMetric[Relevance, Column[Returned] | ClassScores[object]]
IfNoneRelevant: TypeAlias = Literal["fail", "skip", "zero"]

OfQueries: TypeAlias = Callable[[Queries, Floats], Floats]
"""A value for each query, given also how many relevant items each has."""

HIGHER_TO_ONE: Final = Traits("maximise", UNIT)
_NONE_RELEVANT = (
    'has no relevant item; pass if_none_relevant="skip" to leave such queries out, or "zero" to '
    "count them as 0"
)
_PAST_RANGE = "has grades whose gain is past float64's range; use smaller ones, or a linear gain"


def query_mean(
    name: str,
    formula: OfQueries,
    if_none_relevant: str,
    min_grade: float | None,
    traits: Traits = HIGHER_TO_ONE,
    choices: tuple[str, ...] = get_args(IfNoneRelevant),
    fault: str = _PAST_RANGE,
) -> Outcome[RankingMetric]:
    """The mean of `formula`. `fault` says what it means for that to give no finite number."""

    def made() -> RankingMetric:
        steps = _Steps(formula, if_none_relevant, min_grade, traits, fault)
        read: Reader[Relevance, object, NumberRows]
        read = Reader(TruthFirst(read_truth, Applied(_valued, steps))).then(
            Applied(_checked, steps)
        )
        if if_none_relevant == "skip":
            return skipping_mean(name, read, second_column, _has_relevant, traits)
        return row_mean(name, read, second_column, traits)

    return Result.do(
        made()
        for _ in one_of("if_none_relevant", if_none_relevant, choices)
        for _ in (
            OK
            if min_grade is None
            else real_number("min_grade", min_grade, "above 0", lambda grade: grade > 0)
        )
    )


def relevant_in(grades: Lists) -> Floats:
    """How many of each query's grades are above 0."""
    return for_each(grades, lambda some: np.count_nonzero(grades.matrix(some, 0) > 0, axis=1))


@dataclass(frozen=True)
class _Steps:
    formula: OfQueries
    if_none_relevant: str
    min_grade: float | None
    traits: Traits
    fault: str


def _valued(steps: _Steps, truth: Truth, predicted: object) -> Outcome[tuple[Numbers, Numbers]]:
    """Each query becomes two numbers: its count of relevant items, and its value."""

    def of(queries: Queries) -> tuple[Numbers, Numbers]:
        relevant = relevant_in(queries.judged)
        otherwise = float(steps.if_none_relevant == "one")
        return relevant, np.where(relevant > 0, steps.formula(queries, relevant), otherwise)

    return read_queries(truth, predicted, steps.min_grade).map(of)


def _checked(steps: _Steps, rows: NumberRows) -> Outcome[NumberRows]:
    needs_one = steps.if_none_relevant == "fail"
    return Result.do(
        rows.holding(rows.actual, rows.predicted.clip(*steps.traits.bounds))  # Of rounding.
        for _ in (rows.forbid("actual", rows.actual == 0, _NONE_RELEVANT) if needs_one else OK)
        for _ in rows.forbid("actual", ~np.isfinite(rows.predicted), steps.fault)
    )


def _has_relevant(relevant: Numbers, _: Numbers) -> Mask:
    return relevant > 0
