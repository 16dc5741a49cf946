"""A metric is a formula on a tally of checked rows: formula(count(read(actual, predicted)))."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Never, cast

from returns.result import Failure, Result

from foldwise.metrics.core.finite import Score, Value, judged
from foldwise.metrics.core.history import View
from foldwise.metrics.core.influence import Influence
from foldwise.metrics.core.kinds import Kinds
from foldwise.metrics.core.names import name_of, named_after
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.readers import P, Reader, T
from foldwise.metrics.core.sample import R, Rows
from foldwise.metrics.core.shapes import Extreme, Median, Opaque, Shape, Smooth
from foldwise.metrics.core.summary import Sealed, Summariser, Summary, opened, sealed
from foldwise.metrics.core.sums import influence_of_sums
from foldwise.metrics.core.tallies import S, Tally, keep_rows
from foldwise.metrics.core.traits import UNBOUNDED, Bounds, Traits, read_traits
from foldwise.problems import Problem, printable
from foldwise.results import Outcome, problem_in
from foldwise.support.options import Goal, flag
from foldwise.support.records import Applied


@dataclass(frozen=True, repr=False)
class Definition:
    """The steps of a metric and what it declares. Users see it as a `SummaryMetric`.

    `kinds` is only for speed. A metric with a `view` is handed what that makes of the truth.
    """

    name: str
    summarise: Sealed
    formula: Callable[[Tally], Value]
    traits: Traits = field(default=Traits(), compare=False)
    shape: Shape[Rows, Tally] = field(default=Opaque(), compare=False)
    kinds: Callable[[Rows], Kinds] | None = field(default=None, compare=False)
    view: View | None = None

    def __call__(
        self, actual: object, predicted: object, *, weights: object = None
    ) -> Outcome[float]:
        return self.summarise(actual, predicted, weights=weights).bind(self.finish)

    def finish(self, summary: Summary, /) -> Outcome[float]:
        return opened(summary, self.summarise).bind(self.apply).map(lambda score: score.value)

    def apply(self, tally: Tally) -> Outcome[Score]:
        score = judged(self.name, lambda: self.formula(tally))
        return score.bind(lambda finite: self.traits.admitting(self.name, finite))

    def influence(self, rows: Rows, tally: Tally, value: float) -> Influence | None:
        match self.shape:
            case Smooth(influence):
                return influence(rows, tally, value)
            case Median() | Extreme() | Opaque():
                return None

    def __repr__(self) -> str:
        return f"<metric {printable(self.name)}>"


def define_metric(
    summariser: Summariser[T, P, R, S],
    *,
    goal: Goal | None,
    bounds: Bounds = UNBOUNDED,
    name: str | None = None,
    pools: bool = True,
    shape: Shape[R, S] | None = None,
) -> Callable[[Callable[[S], Value]], SummaryMetric[T, P]]:
    """Turn a formula on a tally into a metric, as the built-in ones are made.

    `goal` says which way is better, or is `None` if neither is, and `bounds` gives the range. The
    formula may return a `Result`. The metric fails if it raises, or its value is not finite or is
    out of range. A tally that is an array of `rows.total(...)` sums gets its interval in closed
    form, and any other is resampled. `shape` is how a built-in metric gives its own influence.
    `pools=False` says that the predictions of different folds cannot be scored together.

    >>> def sums(rows):
    ...     return np.array([rows.total(rows.predicted), rows.total(rows.actual)])
    >>> @fw.define_metric(fw.Summariser(fw.FLOATS, sums), goal=None)
    ... def volume_ratio(totals):
    ...     return totals[0] / totals[1]
    >>> volume_ratio([1, 3], [2, 4])
    <Success: 1.5>
    """

    def define(formula: Callable[[S], Value]) -> SummaryMetric[T, P]:
        made: Outcome[Definition] = Result.do(
            definition(name or name_of(formula), summariser, formula, traits, shape)
            for _ in flag("pools", pools)
            for traits in read_traits(goal, bounds).map(lambda it: replace(it, pools=pools))
        )
        return or_refusing(made if name else made.map(lambda each: named_after(formula, each)))

    return define


def definition(
    name: str,
    summariser: Summariser[T, P, R, S],
    formula: Callable[[S], Value],
    traits: Traits,
    shape: Shape[R, S] | None = None,
    kinds: Callable[[R], Kinds] | None = None,
) -> Definition:
    """Seal steps that the type checker has seen to fit. As in `sealed`, the casts hide R and S."""
    of_sums: Shape[R, S] = Smooth(Applied(influence_of_sums, (summariser.count, formula)))
    return Definition(
        name,
        sealed(summariser),
        cast("Callable[[Tally], Value]", formula),
        traits,
        cast("Shape[Rows, Tally]", shape or summariser.shape or of_sums),
        cast("Callable[[Rows], Kinds] | None", kinds),
    )


def or_refusing(made: Outcome[SummaryMetric[T, P]]) -> SummaryMetric[T, P]:
    """The metric or, if one of its settings was bad, a metric that always fails and says why."""
    problem = problem_in(made)
    return made.unwrap() if problem is None else refusing(problem)


def refusing(problem: Problem) -> Definition:
    """A metric that fails with this problem, whatever it is given."""
    refusal = _Refusal(problem)
    summariser: Sealed = Summariser(Reader(refusal), keep_rows)
    return Definition("The metric", summariser, refusal)


def refusal_of(metric: Definition) -> Problem | None:
    """The problem of a metric that `refusing` made."""
    source = metric.summarise.read.source
    return source.problem if isinstance(source, _Refusal) else None


@dataclass(frozen=True)
class _Refusal:
    problem: Problem

    def __call__(self, *_: object) -> Outcome[Never]:
        return Failure(self.problem)

    def accepts(self, *_: object) -> Outcome[None]:
        return Failure(self.problem)


def view_of(metric: object) -> View | None:
    """The view of a metric that has one."""
    return metric.view if isinstance(metric, Definition) else None
