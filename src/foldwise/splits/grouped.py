"""Folds that never put one group, such as a patient, on both sides."""

from __future__ import annotations

from collections.abc import Sequence

from returns.result import Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column
from foldwise.columns.read_labels import read_labels
from foldwise.problems import EmptyInput, TooLarge
from foldwise.results import Outcome, ensure
from foldwise.splits.balance import pack_by_class, pack_by_size
from foldwise.splits.folds import Fold, Folds, by_assignment, of_groups, split_count
from foldwise.splits.strata import read_strata
from foldwise.support.arrays import Indices
from foldwise.support.options import valid_seed

_MOST_LOADS = 10_000_000


def group_k_fold(groups: Column[object], n_splits: int) -> Outcome[Sequence[Fold]]:
    """K folds of whole groups, as equal in rows as they can be. It needs a group for each fold.

    >>> [f.test.tolist() for f in fw.group_k_fold(["a", "a", "b", "c"], 2).unwrap()]
    [[0, 1], [2, 3]]
    """
    return Result.do(
        _packed(pack_by_size(known.sizes, count), known.codes, count)
        for known in read_strata("groups", groups)
        for count in split_count(n_splits, len(known.names), "groups")
    )


def stratified_group_k_fold(
    labels: Column[object],
    groups: Column[object],
    n_splits: int,
    *,
    seed: int,
    allow_rare: bool = False,
) -> Outcome[Sequence[Fold]]:
    """K folds of whole groups, each as near to its share of every class as the groups permit.

    A class with fewer rows than folds fails by name, unless you `allow_rare`.

    >>> folds = fw.stratified_group_k_fold([0, 0, 1, 1], ["a", "b", "c", "d"], 2, seed=0).unwrap()
    >>> [[row >= 2 for row in fold.test.tolist()] for fold in folds]
    [[False, True], [False, True]]
    """
    return Result.do(
        _packed(pack_by_class(classes, known, count, state), known.codes, count)
        for classes in read_strata("labels", labels)
        for known in read_strata("groups", groups)
        for _ in same_length(labels=len(classes), groups=len(known))
        for _ in same_order(labels=labels, groups=groups)
        for count in split_count(n_splits, len(known.names), "groups")
        for state in valid_seed(seed)
        for _ in classes.refuse_rare(classes.sizes < count, f"for {count} folds", allow_rare)
        for _ in _affordable(len(classes.names) * count)
    )


def leave_one_group_out(groups: Column[object]) -> Outcome[Sequence[Fold]]:
    """One fold for each group, in sorted order. It fails with fewer than two groups.

    >>> [f.test.tolist() for f in fw.leave_one_group_out(["b", "a", "b"]).unwrap()]
    [[1], [0, 2]]
    """
    return _one_fold_each("groups", groups, are_groups=True)


def folds_from_ids(ids: Column[object]) -> Outcome[Sequence[Fold]]:
    """The folds that a column names: each distinct id, in sorted order, is tested once.

    >>> [f.test.tolist() for f in fw.folds_from_ids([2, 1, 1, 2]).unwrap()]
    [[1, 2], [0, 3]]
    """
    return _one_fold_each("ids", ids, are_groups=False)


def _packed(fold_of_group: Indices, codes: Indices, count: int) -> Folds:
    return of_groups(by_assignment(fold_of_group.take(codes), count), codes)


def _one_fold_each(
    argument: str, column: Column[object], *, are_groups: bool
) -> Outcome[Sequence[Fold]]:
    return Result.do(
        of_groups(folds, codes) if are_groups else folds
        for codes, names in read_labels(argument, column).map(lambda labels: labels.observed())
        for _ in ensure(names, EmptyInput(argument))
        for count in split_count(len(names), len(names), argument)
        for folds in Success(by_assignment(codes, count))
    )


def _affordable(loads: int) -> Outcome[None]:
    problem = TooLarge("pairs of a class and a fold", loads, _MOST_LOADS, "use group_k_fold()")
    return ensure(loads <= _MOST_LOADS, problem)


def knowing(folds: Folds, groups: object) -> Outcome[Folds]:
    """Folds from elsewhere, remembering the groups that they were made of, if there are any."""
    if groups is None:
        return Success(folds)
    return read_labels("groups", groups).map(lambda read: of_groups(folds, read.observed()[0]))
