"""The gate that lets nothing but a finite number become a score."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.problems import BadArgument, Undefined, shown
from foldwise.results import Outcome, attempt, guarded
from foldwise.support.tensors import scalar_of


@dataclass(frozen=True)
class Score:
    """A finite value, and whether a 0/0 rate went into it as 0."""

    value: float
    zero_over_zero: bool = False


Value: TypeAlias = float | Score | Outcome[float | Score]
"""What a formula returns. One that cannot fail need not wrap its number."""


def judged(name: str, formula: Callable[[], Value]) -> Outcome[Score]:
    """Run a formula, which may be the user's, and let nothing out but a finite number."""
    with np.errstate(all="ignore"):
        return attempt(name, lambda: _as_score(name, formula()))


def finite_score(name: str, number: object) -> Outcome[Score]:
    """The one gate through which every number passes to become a score."""
    number = number if isinstance(number, float) else scalar_of(number)
    if not isinstance(number, float) and not isinstance(number, Real):
        return Failure(BadArgument(name, f"must give a number, but gave {shown(number)}"))
    rounded = (
        number if type(number) is float else guarded(name, number.__float__).value_or(math.inf)
    )
    if not math.isfinite(rounded):
        reason = f"it came out as {rounded}, from numbers past float64's range or a division by 0"
        return Failure(Undefined(name, reason))
    return Success(Score(rounded))


def _as_score(name: str, value: Value) -> Outcome[Score]:
    if isinstance(value, Score):
        return Success(value) if math.isfinite(value.value) else finite_score(name, value.value)
    if isinstance(value, float) or not isinstance(value, Result):
        return finite_score(name, value)
    return value.bind(lambda inner: _as_score(name, inner))
