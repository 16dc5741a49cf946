"""What a metric says of its own value: which way is better, and the range that it stays in."""

from __future__ import annotations

import math
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, is_dataclass
from functools import wraps
from numbers import Real
from typing import Final, TypeAlias, TypeVar, cast

from returns.result import Failure, Result, Success

from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.names import name_of
from foldwise.problems import BadArgument, Problem, shown
from foldwise.results import OK, Outcome, ensure, problem_in
from foldwise.support.options import Goal, goal_sign

Function = TypeVar("Function", bound=Callable[..., object])

Bounds: TypeAlias = tuple[float, float]
"""The least and the greatest value that is possible. Either may be infinite."""

_SLACK: Final = 0.05  # Probabilities of low precision add up to 1 only roughly.

UNIT: Final[Bounds] = (0.0, 1.0)
CORRELATION: Final[Bounds] = (-1.0, 1.0)
NOT_NEGATIVE: Final[Bounds] = (0.0, math.inf)
AT_MOST_ONE: Final[Bounds] = (-math.inf, 1.0)
UNBOUNDED: Final[Bounds] = (-math.inf, math.inf)


@dataclass(frozen=True)
class Traits:
    """`goal` is `None` if it is unknown, or if neither way is better, as with a bias.

    Rows that different models predicted can be scored together only if the metric `pools`.
    """

    goal: Goal | None = None
    bounds: Bounds = UNBOUNDED
    pools: bool = True

    def sign(self, goal: Goal | None = None) -> Outcome[int]:
        """The factor that turns "better" into "greater". The caller's `goal` comes first."""
        chosen = self.goal if goal is None else goal
        if chosen is None:
            reason = 'is needed, as this metric declares none; pass "maximise" or "minimise"'
            return Failure(BadArgument("goal", reason))
        return goal_sign(chosen)

    def admitting(self, name: str, score: Score) -> Outcome[Score]:
        """Fail on a value outside the bounds, since an interval that trusted them would mislead."""
        least, greatest = self.bounds
        if least - _SLACK * max(1, -least) <= score.value <= greatest + _SLACK * max(1, greatest):
            return Success(score)
        reason = f"of {name} are {least:g} to {greatest:g}, but it gave {score.value:g}; widen them"
        return Failure(BadArgument("bounds", reason))

    def notes(self, name: str, goal: Goal | None) -> tuple[str, ...]:
        """A sentence to print if the caller's `goal` goes against the metric's own."""
        own, asked = self.sign().value_or(0), self.sign(goal).value_or(0)
        if own * asked >= 0:
            return ()
        better, wanted = ("higher", "lowest") if own > 0 else ("lower", "highest")
        return (f"A {better} {name} is better, but goal={goal!r} asked for the {wanted}.",)


SHARE: Final = Traits("maximise", UNIT)
LOSS: Final = Traits("minimise", NOT_NEGATIVE)


def read_traits(goal: Goal | None, bounds: Bounds) -> Outcome[Traits]:
    """Traits as a user gave them, checked."""
    pair = isinstance(bounds, tuple | list) and len(bounds) == 2
    sound = pair and all(isinstance(end, Real) for end in bounds) and bounds[0] <= bounds[1]
    problem = BadArgument("bounds", f"must be a pair (least, greatest), not {shown(bounds)}")
    return Result.do(
        Traits(goal, (float(bounds[0]), float(bounds[1])))
        for _ in (OK if goal is None else goal_sign(goal))
        for _ in ensure(sound, problem)
    )


def declare(*, goal: Goal | None, bounds: Bounds = UNBOUNDED) -> Callable[[Function], Function]:
    """Say which way a formula or a plain function is better, and the range of its values.

    `goal=` may then be left out wherever it is used, and its intervals stay within `bounds`. The
    function that you pass stays as it was. If the declaration is unsound, the new one always fails.

    >>> @fw.declare(goal="maximise", bounds=(0, 1))
    ... def g_mean(matrix):
    ...     return (fw.recall(matrix) * fw.specificity(matrix)) ** 0.5
    >>> fw.best_threshold(g_mean, [1, 1, 0], [0.9, 0.6, 0.2], positive=1).unwrap().threshold
    0.6
    """

    def declared(function: Function) -> Function:
        own, asked = traits_of(function), read_traits(goal, bounds)
        problem, traits = problem_in(asked), asked.value_or(Traits(goal))
        kept = own.bounds if traits.bounds == UNBOUNDED else traits.bounds
        # A record, such as a built-in metric, is copied whole, so that it keeps its steps.
        is_record = is_dataclass(function) and problem is None
        made = copy(function) if is_record else _calling(function, problem)
        vars(made)["traits"] = Traits(goal, kept, own.pools)
        return made

    return declared


def _calling(function: Function, problem: Problem | None) -> Function:
    """A new function of the same name and signature. A decorator cannot fail, so this may."""

    @wraps(function, updated=())
    def call(*arguments: object, **keywords: object) -> object:
        return function(*arguments, **keywords) if problem is None else Failure(problem)

    call.__name__ = name_of(function)
    return cast("Function", call)


def traits_of(function: object) -> Traits:
    """What a metric or a formula declares, which for a plain function is nothing."""
    declared = getattr(function, "traits", None)
    return declared if isinstance(declared, Traits) else Traits()
