"""Intervals for a count of successes among trials."""

from __future__ import annotations

import math
from typing import Literal, TypeAlias, get_args

import numpy as np
from returns.result import Failure, Result

from foldwise.estimates import Interval
from foldwise.inference.checks import valid_level
from foldwise.inference.distributions import normal_reach
from foldwise.inference.ends import Ends, clopper_pearson
from foldwise.inference.study import Study
from foldwise.inference.textbook.conditions import counting_rows, unsuited
from foldwise.problems import BadArgument, Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.options import bounded_count, one_of, whole_number
from foldwise.support.tensors import scalar_of

Binomial: TypeAlias = Literal["clopper-pearson", "wilson"]


def proportion_interval(
    successes: int, trials: int, *, level: float = 0.95, method: Binomial = "clopper-pearson"
) -> Outcome[Interval]:
    """The interval for a share, from its counts. It stays honest at 0 and at 1.

    Clopper and Pearson's covers the truth at least as often as `level` says. Wilson's is narrower,
    and can cover as little as 84% near 0 and 1. It fails with no trials.

    >>> print(fw.proportion_interval(20, 20).unwrap())
    1.0000 (95% interval 0.8316 to 1.0000, Clopper-Pearson)
    """
    return Result.do(
        _interval(hits, total, confidence, method)
        for _ in one_of("method", method, get_args(Binomial))
        for confidence in valid_level(level)
        for total in bounded_count("trials", scalar_of(trials), least=1, limit=2**53)
        for hits in whole_number("successes", scalar_of(successes), least=0)
        for _ in ensure(hits <= total, BadArgument("successes", "must not be more than trials"))
    )


def share_interval(study: Study, level: float, method: Binomial) -> Outcome[Interval]:
    """The same, for a metric that is a share of rows."""
    influence = study.models[0].influence
    share = influence.share if influence else None
    if share is None:
        return Failure(unsuited(method, "accuracy, or a share of rows such as recall"))
    successes, trials = (
        int(np.count_nonzero(it)) for it in (share.values & share.trials, share.trials)
    )
    no_rows = Undefined("The interval", "this rate is 0/0 here, a share of no rows")
    return Result.do(
        _interval(successes, trials, level, method)
        for _ in counting_rows(method, study.sampling)
        for _ in ensure(trials, no_rows)
    )


def _wilson(successes: float, trials: float, level: float) -> Ends:
    """The shares that lie within reach of the one seen, each by its own standard error."""
    z = normal_reach(level)
    centre = (successes + z * z / 2) / (trials + z * z)
    reach = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return centre - reach if successes > 0 else 0.0, centre + reach if successes < trials else 1.0


def _interval(successes: int, trials: int, level: float, method: Binomial) -> Interval:
    ends, name = (_wilson, "Wilson") if method == "wilson" else (clopper_pearson, "Clopper-Pearson")
    return Interval(successes / trials, *ends(successes, trials, level), level, name)
