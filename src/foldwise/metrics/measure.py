"""The second half of every built-in metric: a formula on the summary."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Generic, TypeAlias, TypeVar

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.metrics.summary import Summariser, Summary, Tally
from foldwise.problems import BadArgument, Undefined, shown
from foldwise.results import Outcome, attempt, guarded

Made = TypeVar("Made", bound="Named")


@dataclass(frozen=True)
class Score:
    """A finite value, and whether a 0/0 rate went into it as 0."""

    value: float
    zero_over_zero: bool = False


Verdict: TypeAlias = float | Score | Outcome[float | Score]
"""What a formula returns. One that cannot fail need not wrap its number."""


class Named:
    """An object that stands in for the function that it was made from, in `help` and pickles."""

    __name__: str

    def __reduce_ex__(self, protocol: object) -> str | tuple[object, ...]:
        # Pickling the parts would look the function up by its name, and find this object instead.
        return getattr(self, "__name__", None) or super().__reduce_ex__(2)


def named_after(function: Callable[..., object], made: Made) -> Made:
    """Give an object the name and the docstring of the function that it replaces."""
    for attribute in ("__name__", "__doc__", "__module__"):
        object.__setattr__(made, attribute, getattr(function, attribute))
    function.__qualname__ += ".formula"  # Where pickle will find it, now that its name is taken.
    return made


@dataclass(frozen=True, repr=False)
class Measure(Named, Generic[Tally]):
    """A built-in metric. It meets `SummaryMetric`, which is all that users see of it."""

    name: str
    summarise: Summariser[Tally]
    formula: Callable[[Tally], Verdict]

    def __call__(
        self, actual: object, predicted: object, *, weights: object = None
    ) -> Outcome[float]:
        return self.summarise(actual, predicted, weights=weights).bind(self.finish)

    def finish(self, summary: Summary, /) -> Outcome[float]:
        return self.score(summary, whole=True).map(lambda score: score.value)

    def score(self, summary: Summary, *, whole: bool) -> Outcome[Score]:
        """Only the `whole` data, not a fold or a resample, must vouch for the positive label."""
        tally = self.summarise.open(summary)
        if whole:
            tally = tally.bind(lambda opened: summary._as_whole().map(lambda _: opened))
        return tally.bind(self.apply)

    def apply(self, tally: Tally) -> Outcome[Score]:
        return judged(self.name, lambda: self.formula(tally))

    def __repr__(self) -> str:
        return f"<metric {self.name}>"


def judged(name: str, formula: Callable[[], Verdict]) -> Outcome[Score]:
    """Run a formula, which may be the user's, and let nothing out but a finite number."""
    with np.errstate(all="ignore"):
        return attempt(name, lambda: _as_score(name, formula()))


def finite_score(name: str, number: object) -> Outcome[Score]:
    """The one gate through which every number passes to become a score."""
    if not isinstance(number, float) and not isinstance(number, Real):
        return Failure(BadArgument(name, f"must give a number, but gave {shown(number)}"))
    rounded = (
        number if type(number) is float else guarded(name, number.__float__).value_or(math.inf)
    )
    if not math.isfinite(rounded):
        reason = f"it came out as {rounded}, from numbers past float64's range or a division by 0"
        return Failure(Undefined(name, reason))
    return Success(Score(rounded))


def name_of(function: object) -> str:
    """What to call a function in a message."""
    name = getattr(function, "name", None) or getattr(function, "__name__", "<lambda>")
    return "The metric" if name == "<lambda>" else str(name)


def _as_score(name: str, verdict: Verdict) -> Outcome[Score]:
    if isinstance(verdict, Score):
        return (
            Success(verdict) if math.isfinite(verdict.value) else finite_score(name, verdict.value)
        )
    if isinstance(verdict, float) or not isinstance(verdict, Result):
        return finite_score(name, verdict)
    return verdict.bind(lambda inner: _as_score(name, inner))
