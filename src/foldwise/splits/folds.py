"""A fold, and a sequence of folds that are built only when they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import SupportsIndex

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.column import Column
from foldwise.problems import BadSplitCount
from foldwise.results import Outcome, guarded
from foldwise.support.arrays import Array, Indices, Mask, read_only
from foldwise.support.options import bounded_count, whole_number
from foldwise.support.records import Applied, ArrayRecord, OnDemand
from foldwise.support.tensors import as_numpy

MOST_ROWS = 1_000_000_000


@dataclass(frozen=True, eq=False)
class Memory:
    """What a splitter was told of the rows, so that an evaluation need not be told again.

    `groups` were kept whole. Folds that follow time know each row's rank in that `order`, and may
    know its date among the `times`, and its `series`.
    """

    groups: Column[object] | None = None
    order: Indices | None = None
    times: Array | None = None
    series: Column[object] | None = None


@dataclass(frozen=True, eq=False, init=False)
class Fold(ArrayRecord):
    """The positions of the rows to train on and to test on: ascending and read-only.

    One that you make yourself is checked when it is used.

    >>> fw.Fold(train=[2, 0], test=[1])
    Fold(train=array([0, 2]), test=array([1]))
    """

    train: Indices
    test: Indices
    _n_samples: int | None = field(default=None, compare=False, repr=False)
    _memory: Memory = field(default=Memory(), compare=False, repr=False)

    def __init__(self, train: Column[SupportsIndex], test: Column[SupportsIndex]) -> None:
        object.__setattr__(self, "train", _ascending(train))
        object.__setattr__(self, "test", _ascending(test))

    def __hash__(self) -> int:
        return hash((self.train.size, tuple(self.test.ravel()[:16].tolist())))

    def __setstate__(self, state: dict[str, object]) -> None:
        """NumPy makes an unpickled array writeable again."""
        frozen = {k: read_only(v) if isinstance(v, np.ndarray) else v for k, v in state.items()}
        self.__dict__.update(frozen)


def fold_of(train: Indices, test: Indices, n_samples: int) -> Fold:
    """A fold of positions that are known to be sound, which remembers the rows it was made for."""
    fold = object.__new__(Fold)
    fold.__setstate__({"train": train, "test": test, "_n_samples": n_samples})
    return fold


def holding_out(tested: Mask) -> Fold:
    """The fold that tests the marked rows and trains on all the others."""
    return fold_of(np.flatnonzero(~tested), np.flatnonzero(tested), len(tested))


@dataclass(frozen=True, eq=False, repr=False)
class Folds(OnDemand[Fold]):
    """Leave-one-out would take n² memory if its folds were kept, so none is.

    Each fold carries their `memory`, which so survives a list or a slice.
    """

    n_samples: int
    n_folds: int
    build: Callable[[int], Fold]
    memory: Memory = Memory()

    def __len__(self) -> int:
        return self.n_folds

    def _item(self, position: int) -> Fold:
        fold = copy(self.build(position))
        vars(fold)["_memory"] = self.memory
        return fold

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence) or len(other) != len(self):
            return False
        return other is self or all(a == b for a, b in zip(self, other, strict=True))

    def __hash__(self) -> int:
        return hash(self.n_folds)

    def __repr__(self) -> str:
        return f"<{self.n_folds} folds of {self.n_samples} rows>"


def by_assignment(fold_of_row: Array, n_folds: int) -> Folds:
    """The folds in which each row is tested once, in the fold that it is assigned to."""
    # A copy, since the numbers may be the caller's own array; a narrow one is also quick to scan.
    owned = fold_of_row.astype(np.min_scalar_type(n_folds))
    return Folds(len(owned), n_folds, Applied(_assigned, owned))


def assignment_of(folds: Folds) -> Array | None:
    """The fold in which each row is tested, if the folds were made `by_assignment`."""
    build = folds.build
    return build.first if isinstance(build, Applied) and build.function is _assigned else None


def of_groups(folds: Folds, codes: Indices) -> Folds:
    """The same folds, remembering the number of each row's group."""
    return replace(folds, memory=Memory(groups=read_only(codes.copy())))


def row_count(n_samples: int) -> Outcome[int]:
    """A number of rows to split."""
    return bounded_count("n_samples", n_samples, least=0, limit=MOST_ROWS)


def split_count(n_splits: int, most: int, unit: str = "rows", least: int = 2) -> Outcome[int]:
    """A number of folds that leaves none empty."""
    return whole_number("n_splits", n_splits).bind(
        lambda count: (
            Success(count)
            if least <= count <= most
            else Failure(BadSplitCount(count, least, most, unit))
        )
    )


def block_numbers(length: int, n_blocks: int) -> Indices:
    """Each item's block, when the remainder goes one each to the first blocks."""
    size, remainder = divmod(length, n_blocks)
    return np.repeat(np.arange(n_blocks), size + (np.arange(n_blocks) < remainder))


def _assigned(fold_of_row: Array, number: int) -> Fold:
    return holding_out(fold_of_row == number)


def _ascending(rows: Column[SupportsIndex]) -> Array:
    """A sorted copy. A constructor cannot fail, so junk is kept for the check to report."""
    array = guarded("Fold", lambda: np.sort(as_numpy(rows))).value_or(np.array([None]))
    return read_only(array.astype(np.intp) if array.dtype.kind in "iu" or not array.size else array)


def memory_of(fold: object) -> Memory:
    """What a fold remembers. What is no fold remembers nothing."""
    return fold._memory if isinstance(fold, Fold) else Memory()
