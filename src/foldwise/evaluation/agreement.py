"""Whether two evaluations measured the same thing, and whether a metric is the one that scored."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

import numpy as np
from returns.result import Failure, Result

from foldwise.columns.listing import same_cells
from foldwise.evaluation.absent import Absent
from foldwise.evaluation.evaluation import Evaluation
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.scoring import same_metric
from foldwise.problems import BadArgument, shown
from foldwise.results import OK, Outcome, ensure, is_success
from foldwise.support.records import FrozenMapping

T = TypeVar("T")
P = TypeVar("P")

_ROUNDING = 1e-9  # Of the largest score. Another machine may add the rows up in another order.


def same_ground(first: Evaluation[T, P], second: Evaluation[T, P], name: str) -> Outcome[None]:
    """Fail unless two evaluations measured the same thing on the same rows."""

    def same(what: str, holds: bool) -> Outcome[None]:
        reason = f"differ in their {what}; evaluate all with the same data, folds and metric"
        return ensure(holds, BadArgument("The evaluations", reason))

    return Result.do(
        None
        for _ in same("truth", same_cells(first._truth, second._truth))
        for _ in same("weights", same_cells(first._weights, second._weights))
        for _ in same("folds", _same_folds(first, second))
        for _ in first._known(name)
        for _ in second._known(name)
        for _ in same(f"metric {shown(name)}", _same_metric(first, second, name))
    )


def given(
    evaluation: Evaluation[T, P], name: str, metric: Metric[T, P]
) -> Outcome[Evaluation[T, P]]:
    """The evaluation with this metric under a name that it has, if that gives the same scores."""
    return Result.do(
        replace(evaluation, _metrics=FrozenMapping({**evaluation._metrics, name: metric}))
        for _ in evaluation._known(name)
        for again in evaluation._rescored(name, metric)
        for _ in _reproduces(evaluation, again, name)
    )


def _reproduces(evaluation: Evaluation[T, P], again: Evaluation[T, P], name: str) -> Outcome[None]:
    stored = [result.scores[name] for result in evaluation.results]
    slack = _ROUNDING * max(abs(each.value_or(0.0)) for each in stored)
    for number, old in enumerate(stored):
        new = again.results[number].scores[name]
        gap = abs(new.value_or(0.0) - old.value_or(0.0))
        if is_success(new) != is_success(old) or gap > slack:
            reason = (
                f"does not reproduce the stored scores: in folds[{number}] it gives {_said(new)}, "
                f"but {_said(old)} was stored; pass the metric that made them, or add this one "
                "under another name with with_metric()"
            )
            return Failure(BadArgument(f"The metric {shown(name)}", reason))
    return OK


def _said(score: Outcome[float]) -> str:
    return f"{score.unwrap():.12g}" if is_success(score) else f'the failure "{score.failure()}"'


def _same_metric(first: Evaluation[T, P], second: Evaluation[T, P], name: str) -> bool:
    """A loaded evaluation has no metric to compare, so the other's must reproduce its scores."""
    one, other = first._metrics[name], second._metrics[name]
    if isinstance(one, Absent) and isinstance(other, Absent):
        return one.formula == other.formula or None in (one.formula, other.formula)
    if isinstance(one, Absent):
        return is_success(given(first, name, other))
    if isinstance(other, Absent):
        return is_success(given(second, name, one))
    return same_metric(one, other)


def _same_folds(first: Evaluation[T, P], second: Evaluation[T, P]) -> bool:
    """A fold that trains on all but its test rows is not built, so leave-one-out is linear."""
    if first.folds is second.folds:
        return True
    rows = first._n_rows()
    return len(first.results) == len(second.results) and all(
        np.array_equal(one.test, other.test)
        and one._training_rows == other._training_rows
        and (len(one.test) + one._training_rows == rows or first.folds[i] == second.folds[i])
        for i, (one, other) in enumerate(zip(first.results, second.results, strict=True))
    )
