"""A score function, such as `roc_auc`, is a metric that waits to be told the positive label."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Protocol

from foldwise.columns.column import Column, Number
from foldwise.metrics.core.column_pair import ReadColumn
from foldwise.metrics.core.definition import (
    Definition,
    definition,
    reading_with,
    refusal_of,
    refusing,
)
from foldwise.metrics.core.finite import Value
from foldwise.metrics.core.names import name_of, named_after
from foldwise.metrics.core.readers import Check, Reader, T
from foldwise.metrics.core.shapes import OfRanks, Shape
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import S, Tally
from foldwise.metrics.core.traits import Bounds, Traits
from foldwise.metrics.scores.readers import (
    Marked,
    Scores,
    are_probabilities,
    marked_for,
    read_class_scores,
    read_plain_scores,
    read_probabilities,
    read_rankable,
)
from foldwise.results import Outcome, problem_in
from foldwise.support.options import Goal
from foldwise.support.records import Applied


class BuiltInScoreFunction(Protocol):
    """A `WeightedScoreFunction` for labels of any type."""

    def __call__(
        self,
        actual: Column[T],
        scores: Column[Number],
        *,
        positive: T,
        weights: Column[float] | None = None,
    ) -> Outcome[float]: ...


@dataclass(frozen=True, repr=False)
class AwaitingPositive:
    """`metric` is defined for the label `True`, on rows that pass `checks`."""

    metric: Definition
    checks: tuple[Check[Marked], ...] = ()

    def __call__(
        self, actual: object, scores: object, *, positive: object, weights: object = None
    ) -> Outcome[float]:
        return self.given(positive, read_plain_scores)(actual, scores, weights=weights)

    def given(self, positive: Hashable, read: ReadColumn[Scores]) -> Definition:
        """The metric for this label."""
        return self.behind(marked_for(positive, self.reading(read)))

    def behind(self, reader: Reader[object, object, Marked]) -> Definition:
        """The same metric with another reader. One that has a bad setting stays as it is."""
        if refusal_of(self.metric):
            return self.metric
        return reading_with(self.metric, reader.requiring(*self.checks))

    def reading(self, read: ReadColumn[Scores]) -> ReadColumn[Scores]:
        """How to read scores by class: as probabilities, if the checks ask for those."""
        if self.only_compares and read is not read_plain_scores:
            return Applied(read_rankable, read)
        needs_them = read is read_class_scores and are_probabilities in self.checks
        return read_probabilities if needs_them else read

    @property
    def only_compares(self) -> bool:
        """Whether nothing but the order of the scores matters."""
        return not self.checks and isinstance(self.metric.shape, OfRanks)

    @property
    def name(self) -> str:
        return self.metric.name

    @property
    def traits(self) -> Traits:
        return self.metric.traits

    @property
    def formula(self) -> Callable[[Tally], Value]:
        return self.metric.formula

    def __repr__(self) -> str:
        return f"<score function {self.name}>"


def score_function(
    summariser: Summariser[object, object, Marked, S],
    *,
    goal: Goal | None,
    bounds: Bounds,
    name: str | None = None,
    shape: Shape[Marked] | None = None,
) -> Callable[[Callable[[S], Value]], BuiltInScoreFunction]:
    """`define_metric`, for a formula on a tally of `MARKED` rows."""

    def define(formula: Callable[[S], Value]) -> BuiltInScoreFunction:
        traits = Traits(goal, bounds)
        metric = definition(name or name_of(formula), summariser, formula, traits, shape)
        made = AwaitingPositive(metric, summariser.read.checks)
        return made if name else named_after(formula, made)

    return define


def or_refusing_scores(made: Outcome[BuiltInScoreFunction]) -> BuiltInScoreFunction:
    """`or_refusing`, for a score function."""
    problem = problem_in(made)
    return made.unwrap() if problem is None else AwaitingPositive(refusing(problem))
