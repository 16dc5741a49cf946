"""Checking folds against the data that they are about to be used on."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.problems import BadArgument, BadColumn, FoldFailed, LengthMismatch, Problem, shown
from foldwise.results import OK, Outcome, collect, ensure, guarded, problem_in
from foldwise.splits.folds import Fold, Folds, Memory, fold_of, holding_out, memory_of
from foldwise.support.arrays import Indices, first_true
from foldwise.support.records import Applied

_NO_FOLDS = BadArgument("folds", "is empty; pass at least one fold")


def checked_folds(folds: object, n_samples: int, source: str = "folds") -> Outcome[Folds]:
    """Folds that are sound for this many rows. A splitter's own need not be built to know that."""
    if isinstance(folds, Folds):
        return _made_for(folds.n_samples, n_samples).map(lambda _: folds)
    if isinstance(folds, Result):
        return Failure(BadArgument("folds", "is a Result; use .bind() to get at the folds inside"))
    if not isinstance(folds, Iterable):
        return Failure(BadArgument("folds", f"must be a sequence of Fold, not {shown(folds)}"))
    each = guarded(source, lambda: [(_compact(it, n_samples), memory_of(it)) for it in folds])
    return each.bind(lambda results: _all_sound(results, n_samples))


def _all_sound(
    results: list[tuple[Outcome[Fold | Indices], Memory]], n_samples: int
) -> Outcome[Folds]:
    for number, (result, _) in enumerate(results):
        if problem := problem_in(result):
            return Failure(FoldFailed(number, len(results), problem))
    known = (it for _, it in results if it.groups is not None or it.order is not None)
    return Result.do(
        Folds(n_samples, len(kept), Applied(_restored, (kept, n_samples)), next(known, Memory()))
        for _ in ensure(results, _NO_FOLDS)
        for kept in collect(result for result, _ in results)
    )


def _made_for(planned: int | None, n_samples: int) -> Outcome[None]:
    if planned is None or planned == n_samples:
        return OK
    return Failure(LengthMismatch("The data that the folds were made for", planned, "y", n_samples))


def _compact(fold: object, n_samples: int) -> Outcome[Fold | Indices]:
    """A sound fold; only its test rows, if it trains on all the others."""
    if not isinstance(fold, Fold):
        return Failure(BadArgument("A fold", f"must be a Fold(train, test), not {shown(fold)}"))
    return Result.do(
        fold.test if len(fold.train) + len(fold.test) == n_samples else fold
        for _ in _made_for(fold._n_samples, n_samples)
        for _ in _positions("train", fold.train, n_samples)
        for _ in _positions("test", fold.test, n_samples)
        for _ in _apart(fold)
    )


def _restored(stored: tuple[tuple[Fold | Indices, ...], int], number: int) -> Fold:
    kept, n_samples = stored[0][number], stored[1]
    if isinstance(kept, Fold):
        return fold_of(kept.train, kept.test, n_samples)
    tested = np.zeros(n_samples, bool)
    tested[kept] = True
    return holding_out(tested)


def _positions(side: str, rows: Indices, n_samples: int) -> Outcome[None]:
    def fault(reason: str) -> Outcome[None]:
        problem: Problem = BadColumn(side, reason)
        return Failure(problem)

    if rows.ndim != 1 or rows.dtype != np.intp:
        return fault("must be a flat sequence of whole row positions, not a mask or labels")
    if not len(rows):
        return fault("is empty; give each side of a fold at least one row")
    if rows[0] < 0 or rows[-1] >= n_samples:
        stray = rows[0] if rows[0] < 0 else rows[-1]
        return fault(f"has row {stray}, but positions run from 0 to {n_samples - 1}")
    twice = first_true(rows[1:] == rows[:-1])
    return (
        Success(None)
        if twice is None
        else fault(f"has row {rows[twice]} twice; use weights instead")
    )


def _apart(fold: Fold) -> Outcome[None]:
    shared = first_true(np.isin(fold.test, fold.train))
    if shared is None:
        return OK
    reason = f"and train overlap at row {fold.test[shared]}; a model must not see its test rows"
    return Failure(BadColumn("test", reason))
