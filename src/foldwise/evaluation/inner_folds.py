"""Folds that a trainer makes of its own training rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from returns.result import Failure

from foldwise.columns.column import Column
from foldwise.problems import BadArgument, EmptyInput, Problem, shown
from foldwise.results import Outcome, attempt
from foldwise.splits.checks import checked_folds
from foldwise.splits.folds import Fold, Folds
from foldwise.training.types import RowContext


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """What an inner splitter is shown. `groups` and `times` are empty if the context has none."""

    y: Column[object]
    groups: Column[object]
    times: Column[object]

    def __len__(self) -> int:
        return len(self.y)


Split: TypeAlias = Callable[[TrainingRows], Outcome[Sequence[Fold]]]


def inner_folds(
    argument: str, split: Split, y: Column[object], context: RowContext | None
) -> Outcome[Folds]:
    """The checked folds that `split` makes of these rows."""
    if not callable(split):
        reason = f"must be a function from the training rows to folds, not {shown(split)}"
        return Failure(BadArgument(argument, reason))
    known = context or RowContext()
    groups, times = (() if each is None else each for each in (known.groups, known.times))
    folds = attempt(argument, lambda: split(TrainingRows(y, groups, times))).alt(_with_hint)
    return folds.bind(lambda made: checked_folds(made, len(y)))


def _with_hint(problem: Problem) -> Problem:
    if not isinstance(problem, EmptyInput):
        return problem
    reason = "lacks what the inner split needs; pass context=RowContext(groups=..., times=...)"
    return BadArgument("context", reason)
