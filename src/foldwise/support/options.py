"""Checks on settings: counts, shares, seeds and choices."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Literal, TypeAlias, get_args

import numpy as np
from returns.result import Failure, Success

from foldwise.problems import BadArgument, TooLarge, listed, shown
from foldwise.results import OK, Outcome, guarded

Goal: TypeAlias = Literal["maximise", "minimise", "maximize", "minimize"]
"""Which way is better. A loss is never negated to pose as a score."""


_IMPOSTORS = (bool, np.timedelta64)  # Both are registered as integers.


def whole_number(argument: str, value: object, *, least: int | None = None) -> Outcome[int]:
    """An integer, no smaller than `least`. `True` is not a count."""
    if not isinstance(value, Integral) or isinstance(value, _IMPOSTORS):
        return Failure(BadArgument(argument, f"must be a whole number, not {shown(value)}"))
    if least is not None and int(value) < least:
        return Failure(BadArgument(argument, f"must be at least {least}, not {shown(value)}"))
    return Success(int(value))


def bounded_count(argument: str, value: object, *, least: int, limit: int) -> Outcome[int]:
    """A count that costs time or memory, so that it has a limit."""
    return whole_number(argument, value, least=least).bind(
        lambda count: (
            Success(count)
            if count <= limit
            else Failure(TooLarge(f"for {argument}", count, limit, "ask for fewer"))
        )
    )


def real_number(
    argument: str,
    value: object,
    wanted: str = "a finite number",
    holds: Callable[[float], bool] = math.isfinite,
) -> Outcome[float]:
    """A finite number for which `holds` is true; `wanted` says the same in words."""
    if isinstance(value, Real) and not isinstance(value, _IMPOSTORS):
        number = math.inf if isinstance(value, int) and value.bit_length() > 1023 else float(value)
        if math.isfinite(number) and holds(number):
            return Success(number)
    return Failure(BadArgument(argument, f"must be {wanted}, not {shown(value)}"))


def share(argument: str, value: object) -> Outcome[float]:
    """A number strictly between 0 and 1."""
    return real_number(argument, value, "between 0 and 1, both excluded", lambda x: 0 < x < 1)


def closed_share(argument: str, value: object) -> Outcome[float]:
    """A number from 0 to 1."""
    return real_number(argument, value, "from 0 to 1", lambda x: 0 <= x <= 1)


def valid_seed(seed: object) -> Outcome[int]:
    """A seed that NumPy's `RandomState` takes."""
    problem = BadArgument("seed", f"must be a whole number from 0 to 2**32 - 1, not {shown(seed)}")
    return (
        whole_number("seed", seed, least=0)
        .alt(lambda _: problem)
        .bind(lambda number: Success(number) if number < 2**32 else Failure(problem))
    )


def flag(argument: str, value: object) -> Outcome[None]:
    """`True` or `False`, and nothing that merely passes for one."""
    problem = BadArgument(argument, f"must be True or False, not {shown(value)}")
    return OK if isinstance(value, bool | np.bool_) else Failure(problem)


def one_of(argument: str, value: object, choices: tuple[str, ...]) -> Outcome[None]:
    """One of a few words."""
    if isinstance(value, str) and value in choices:
        return OK
    wanted = listed(choices, most=30)
    return Failure(BadArgument(argument, f"must be one of {wanted}, not {shown(value)}"))


def goal_sign(goal: Goal) -> Outcome[int]:
    """The factor that turns "better" into "greater"."""
    return one_of("goal", goal, get_args(Goal)).map(lambda _: 1 if goal.startswith("max") else -1)


def takes_keyword(function: Callable[..., object], keyword: str) -> bool:
    """Whether a function names this parameter. A bare `**kwargs` might swallow it unused."""
    return _parameter(function, keyword) is not None


def needs_keyword(function: Callable[..., object], keyword: str) -> bool:
    """Whether a function names this parameter, and gives it no default."""
    parameter = _parameter(function, keyword)
    return parameter is not None and parameter.default is parameter.empty


def _parameter(function: Callable[..., object], name: str) -> inspect.Parameter | None:
    named = guarded("signature", lambda: inspect.signature(function).parameters)
    return named.map(lambda parameters: parameters.get(name)).value_or(None)
