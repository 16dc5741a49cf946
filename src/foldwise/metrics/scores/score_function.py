"""A score function, such as `roc_auc`, is a function from the positive label to a metric."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, Protocol, TypeAlias, cast

from returns.result import Success

from foldwise.columns.column import Column, Number
from foldwise.metrics.core.column_pair import ReadColumn
from foldwise.metrics.core.definition import Definition, definition, refusing
from foldwise.metrics.core.finite import Value
from foldwise.metrics.core.kinds import Kinds
from foldwise.metrics.core.names import name_of, named_after
from foldwise.metrics.core.readers import Check, Reader, T
from foldwise.metrics.core.shapes import Opaque, Shape
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import S, Tally, keep_rows
from foldwise.metrics.core.traits import Traits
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
from foldwise.problems import Problem
from foldwise.results import Outcome, problem_in
from foldwise.support.records import Applied

Needs: TypeAlias = Literal["order", "scores", "probabilities"]
"""What a function takes from the scores. If it is only their order, log odds may stand in."""

Shortcut: TypeAlias = Callable[[object, object, object], float | None]
"""For speed: the value straight from the truth, the scores and the positive label, or `None`."""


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
    """All the steps of a metric but its reader, which depends on the positive label."""

    name: str
    count: Callable[[Marked], Tally]
    formula: Callable[[Tally], Value]
    traits: Traits = field(default=Traits(), compare=False)
    needs: Needs = "scores"
    checks: tuple[Check[Marked], ...] = ()
    shape: Shape[Marked, Tally] = field(default=Opaque(), compare=False)
    kinds: Callable[[Marked], Kinds] | None = field(default=None, compare=False)
    shortcut: Shortcut | None = field(default=None, compare=False)
    refusal: Problem | None = None

    def __call__(
        self, actual: object, scores: object, *, positive: object, weights: object = None
    ) -> Outcome[float]:
        if self.shortcut and weights is None:
            value = self.shortcut(actual, scores, positive)
            if value is not None and self.traits.bounds[0] <= value <= self.traits.bounds[1]:
                return Success(value)
        given = _remembered if type(positive) in (bool, int, str) else _given
        return given(id(self), self, positive)(actual, scores, weights=weights)

    def given(self, positive: Hashable, read: ReadColumn[Scores]) -> Definition:
        """The metric for this label, of scores that are read in this way."""
        if self.needs == "order" and read is not read_plain_scores:
            read = Applied(read_rankable, read)
        elif self.needs == "probabilities" and read is read_class_scores:
            read = read_probabilities
        return self.on(marked_for(positive, read))

    def on(self, read: Reader[object, object, Marked]) -> Definition:
        """The metric of the rows that this reader marks."""
        if self.refusal is not None:
            return refusing(self.refusal)
        checks = (are_probabilities, *self.checks) if self.needs == "probabilities" else self.checks
        summariser = Summariser(read.requiring(*checks), self.count)
        return definition(self.name, summariser, self.formula, self.traits, self.shape, self.kinds)

    def __repr__(self) -> str:
        return f"<score function {self.name}>"

    def __hash__(self) -> int:
        return hash(self.name)


def _given(_identity: int, function: AwaitingPositive, positive: Hashable) -> Definition:
    return function.given(positive, read_plain_scores)


# Making a metric costs as much as scoring a thousand rows. The key has the function's identity,
# since two that are equal may declare different bounds.
_remembered = lru_cache(typed=True)(_given)


def score_function(
    count: Callable[[Marked], S],
    shape: Shape[Marked, S],
    traits: Traits,
    *,
    needs: Needs,
    checks: tuple[Check[Marked], ...] = (),
    kinds: Callable[[Marked], Kinds] | None = None,
    shortcut: Shortcut | None = None,
    name: str | None = None,
) -> Callable[[Callable[[S], Value]], BuiltInScoreFunction]:
    """`define_metric`, for a formula on a tally of rows that are marked as positive or not."""

    def define(formula: Callable[[S], Value]) -> BuiltInScoreFunction:
        # As in `definition`, the casts only hide S.
        last_step, hidden = (
            cast("Callable[[Tally], Value]", formula),
            cast("Shape[Marked, Tally]", shape),
        )
        made = AwaitingPositive(
            name or name_of(formula),
            count,
            last_step,
            traits,
            needs,
            checks,
            hidden,
            kinds,
            shortcut,
        )
        return made if name else named_after(formula, made)

    return define


def or_refusing_scores(made: Outcome[BuiltInScoreFunction]) -> BuiltInScoreFunction:
    """`or_refusing`, for a score function."""
    problem = problem_in(made)
    if problem is None:
        return made.unwrap()
    return AwaitingPositive("The metric", keep_rows, refusing(problem).formula, refusal=problem)
