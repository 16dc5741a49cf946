"""Built-in metrics of one score a row, which wait to be told the positive label."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from returns.result import Success

from foldwise.columns.class_scores import ClassScores
from foldwise.columns.column import Column, Number
from foldwise.columns.labels import Labels
from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.evidence import Positive
from foldwise.metrics.core.finite import Verdict
from foldwise.metrics.core.names import Named, named_after
from foldwise.metrics.core.readers import CLASS_SCORES, PLAIN_SCORES, PROBABILITIES
from foldwise.metrics.core.sample import Parser, Sample
from foldwise.metrics.core.summary import Summariser, Tally
from foldwise.results import OK, Outcome, collect
from foldwise.support.arrays import Mask, Numbers
from foldwise.support.records import Applied

T = TypeVar("T")

Marked: TypeAlias = Sample[Mask, Numbers]
"""For each row, whether it is positive, and its score."""

Check: TypeAlias = Callable[[Marked], Outcome[None]]
Scored: TypeAlias = Sample[Labels[object], Numbers | ClassScores[object]]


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
class ScoreMeasure(Named, Generic[Tally]):
    """The stages of a `Measure`, short of the positive label. `checks` vet the scores."""

    name: str
    count: Callable[[Marked], Tally]
    formula: Callable[[Tally], Verdict]
    checks: tuple[Check, ...] = ()
    settings: Outcome[None] = OK

    def __call__(
        self, actual: object, scores: object, *, positive: object, weights: object = None
    ) -> Outcome[float]:
        return self.measure(positive, PLAIN_SCORES)(actual, scores, weights=weights)

    def measure(self, positive: Hashable, parser: Parser[Any, Any]) -> Measure[Tally]:
        if parser is CLASS_SCORES and are_probabilities in self.checks:
            parser = PROBABILITIES  # Raw scores that happen to lie within 0 to 1 are still raw.
        summariser = marked_summariser(self.count, positive, parser, self.checks, self.settings)
        return Measure(self.name, summariser, self.formula)

    def __repr__(self) -> str:
        return f"<score function {self.name}>"


def score_function(
    count: Callable[[Marked], Tally], *checks: Check
) -> Callable[[Callable[[Tally], Verdict]], BuiltInScoreFunction]:
    """Turn a formula on a tally of scores into a function of (actual, scores, positive)."""
    return lambda formula: named_after(
        formula, ScoreMeasure(formula.__name__, count, formula, checks)
    )


def marked_summariser(
    count: Callable[[Marked], Tally],
    positive: Hashable,
    parser: Parser[Any, Any] = PLAIN_SCORES,  # Any: of plain scores or of class scores.
    checks: tuple[Check, ...] = (),
    settings: Outcome[None] = OK,
) -> Summariser[Tally]:
    """A summariser that narrows the labels to "is positive" and the scores to that class's."""
    narrow = Applied(marked, (positive, checks))
    return Summariser(parser, count, narrow, Positive(positive), settings)


def marked(settings: tuple[Hashable, tuple[Check, ...]], sample: Scored) -> Outcome[Marked]:
    """The sample as seen by one class, if it passes the checks."""
    positive, checks = settings
    rows = scores_of(positive, sample).map(
        lambda scores: sample.holding(sample.actual.matches(positive), scores)
    )
    return rows.bind(lambda made: collect(check(made) for check in checks).map(lambda _: made))


def scores_of(positive: Hashable, sample: Scored) -> Outcome[Numbers]:
    """The positive class's column of scores."""
    if isinstance(sample.predicted, ClassScores):
        return sample.predicted.scores_for(positive)
    return Success(sample.predicted)


def are_probabilities(sample: Marked) -> Outcome[None]:
    """Fail on a score outside 0 to 1."""
    reason = "is outside 0 to 1, so it is no probability; use a ranking metric such as roc_auc"
    return sample.forbid("scores", (sample.predicted < 0) | (sample.predicted > 1), reason)
