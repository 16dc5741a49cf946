"""A single random split, and the repetition of any split over seeds."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, islice

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.problems import BadArgument, PartFailed, TooLarge, counted
from foldwise.results import Outcome, attempt, collect, ensure, guarded, traverse
from foldwise.splits.checks import checked_folds
from foldwise.splits.folds import Fold, Folds, by_assignment, of_groups, row_count
from foldwise.splits.strata import Strata, read_strata
from foldwise.support.arrays import Indices
from foldwise.support.options import share, valid_seed
from foldwise.support.records import Applied

_MOST_SEEDS = 100_000


def holdout(n_samples: int, *, test_share: float, seed: int) -> Outcome[Sequence[Fold]]:
    """One fold, testing a random share of the rows, rounded up. It must leave a row to train on.

    >>> [len(fold.test) for fold in fw.holdout(10, test_share=0.25, seed=0).unwrap()]
    [3]
    """
    return Result.do(
        _testing(np.random.RandomState(state).permutation(rows)[:size], rows)
        for rows in row_count(n_samples)
        for size in _test_size(test_share, rows)
        for state in valid_seed(seed)
    )


def stratified_holdout(
    labels: Column[object], *, test_share: float, seed: int, allow_rare: bool = False
) -> Outcome[Sequence[Fold]]:
    """As `holdout`, taking the same share of each class, to the nearest row.

    A class that would be missing from either side fails by name, unless you `allow_rare`.

    >>> fold = fw.stratified_holdout([0] * 8 + [1] * 4, test_share=0.25, seed=0).unwrap()[0]
    >>> [row >= 8 for row in fold.test.tolist()]
    [False, False, True]
    """
    return Result.do(
        _testing(_first_of_each(classes, quotas, state), len(classes))
        for classes in read_strata("labels", labels)
        for state in valid_seed(seed)
        for quotas in _test_size(test_share, len(classes)).map(Applied(_quotas, classes))
        for _ in classes.refuse_rare(quotas % classes.sizes == 0, "to be on both sides", allow_rare)
    )


def group_holdout(
    groups: Column[object], *, test_share: float, seed: int
) -> Outcome[Sequence[Fold]]:
    """As `holdout`, taking whole groups at random until their rows come nearest to the share.

    >>> fold = fw.group_holdout(["a", "a", "b", "b"], test_share=0.5, seed=0).unwrap()[0]
    >>> fold.test.tolist() in ([0, 1], [2, 3])
    True
    """
    return Result.do(
        of_groups(_testing(_whole_groups(known, part, state), len(known)), known.codes)
        for known in read_strata("groups", groups)
        for _ in ensure(len(known.names) > 1, BadArgument("groups", "must hold two or more groups"))
        for part in share("test_share", test_share)
        for state in valid_seed(seed)
    )


def repeated(
    split: Callable[[int], Outcome[Sequence[Fold]]], *, seeds: Iterable[int]
) -> Outcome[Sequence[Fold]]:
    """The folds of `split(seed)` for each seed, end to end. It fails on a seed given twice.

    >>> len(fw.repeated(lambda seed: fw.k_fold(10, 5, seed=seed), seeds=range(3)).unwrap())
    15
    """

    def one(seed: int) -> Outcome[Sequence[Fold]]:
        return attempt("split", lambda: split(seed)).alt(lambda why: PartFailed("seed", seed, why))

    return _distinct(seeds).bind(lambda each: traverse(one, each)).bind(_chained)


def _test_size(test_share: float, rows: int) -> Outcome[int]:
    def size(part: float) -> Outcome[int]:
        tested = max(math.ceil(round(part * rows, 9)), 1)  # 0.07 * 100 is a hair over 7.
        reason = f"of {part:g} leaves none of {counted(rows, 'row')} to train on"
        return Success(tested) if tested < rows else Failure(BadArgument("test_share", reason))

    return share("test_share", test_share).bind(size)


def _testing(tested: Indices, rows: int) -> Folds:
    fold_of_row = np.ones(rows, np.int8)
    fold_of_row[tested] = 0
    return by_assignment(fold_of_row, 1)


def _quotas(classes: Strata, size: int) -> Indices:
    """Share out `size` rows; spare ones go first to classes with none, then by remainder."""
    quotas, remainders = np.divmod(classes.sizes * size, len(classes))
    claims = np.lexsort((-remainders, quotas > 0, quotas + 1 == classes.sizes, remainders == 0))
    quotas[claims[: size - quotas.sum()]] += 1
    return np.asarray(quotas)


def _first_of_each(classes: Strata, quotas: Indices, seed: int) -> Indices:
    ends = np.repeat(np.cumsum(classes.sizes) - classes.sizes + quotas, classes.sizes)
    return classes.shuffled_within(seed)[np.arange(len(ends)) < ends]


def _whole_groups(groups: Strata, part: float, seed: int) -> Indices:
    order = np.random.RandomState(seed).permutation(len(groups.names))
    misses = np.abs(np.cumsum(groups.sizes[order[:-1]]) - part * len(groups))
    return np.flatnonzero(np.isin(groups.codes, order[: misses.argmin() + 1]))


def _distinct(seeds: Iterable[int]) -> Outcome[tuple[int, ...]]:
    problem = BadArgument("seeds", "must be one or more different seeds, such as range(10)")
    return Result.do(
        checked
        for given in guarded("seeds", lambda: tuple(islice(seeds, _MOST_SEEDS + 1))).alt(
            lambda _: problem
        )
        for _ in ensure(
            len(given) <= _MOST_SEEDS,
            TooLarge("or more seeds", len(given), _MOST_SEEDS, "use fewer"),
        )
        for checked in traverse(valid_seed, given)
        for _ in ensure(checked and len(set(checked)) == len(checked), problem)
    )


def _chained(parts: tuple[Sequence[Fold], ...]) -> Outcome[Sequence[Fold]]:
    first = parts[0]
    if not isinstance(first, Folds):  # A splitter of the caller's own; checked when it is used.
        return guarded("split", lambda: tuple(fold for part in parts for fold in part))
    return collect(checked_folds(part, first.n_samples) for part in parts).map(_end_to_end)


def _end_to_end(parts: tuple[Folds, ...]) -> Folds:
    starts = (0, *accumulate(map(len, parts)))
    build = Applied(_nth, (parts, starts))
    return Folds(parts[0].n_samples, starts[-1], build, parts[0].memory)


def _nth(chain: tuple[tuple[Folds, ...], tuple[int, ...]], number: int) -> Fold:
    parts, starts = chain
    part = bisect_right(starts, number) - 1
    return parts[part][number - starts[part]]
