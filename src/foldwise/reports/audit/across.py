"""What lies on the wrong side of a fold: copies, groups, later times, and whole classes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.columns.labels import Labels
from foldwise.problems import counted, listed
from foldwise.reports.audit.findings import Finding, FindingKind
from foldwise.reports.audit.target import Classes
from foldwise.reports.audit.twins import Copies
from foldwise.splits.folds import Fold
from foldwise.support.arrays import Array, Indices, read_only


@dataclass(frozen=True, eq=False)
class _Faults:
    """The rows that are at fault in any fold, and the folds that have any."""

    rows: Indices
    folds: tuple[int, ...]
    n_folds: int

    @property
    def where(self) -> str:
        return f"In {len(self.folds)} of {counted(self.n_folds, 'fold')}"

    def finding(self, kind: FindingKind, sentence: Callable[[], str]) -> list[Finding]:
        return [Finding(kind, sentence(), None, self.rows, self.folds)] if self.folds else []


def copied_rows(copies: Sequence[Copies], folds: Sequence[Fold]) -> list[Finding]:
    """Test rows of which a copy is trained on."""

    def seen(fold: Fold) -> Indices:
        twinned = [(each.copied, _shared(each.patterns, fold)) for each in copies]
        return np.concatenate([tested[copied[tested]] for copied, tested in twinned])

    faults = _gathered(seen, folds, len(copies[0].patterns))
    return faults.finding(
        FindingKind.DUPLICATE_ROWS,
        lambda: (
            f"{faults.where}, test rows also stand among the training rows, more often than "
            f"chance would explain ({_some(faults.rows)}). A model can score on them from memory. "
            "Drop the copies, or keep them together with group_k_fold, and oversample only "
            "within a fold's training rows."
        ),
    )


def shared_groups(groups: Labels[object], folds: Sequence[Fold]) -> list[Finding]:
    """Test rows whose group has training rows too."""
    codes, names = groups.observed()
    faults = _gathered(lambda fold: _shared(codes, fold), folds, len(codes))
    split = np.unique(codes[faults.rows]).tolist()
    return faults.finding(
        FindingKind.SHARED_GROUP,
        lambda: (
            f"{faults.where}, a group has rows in both training and testing ({len(split):,} of "
            f"{len(names):,} groups: {listed((names[code] for code in split), 3)}). The score "
            "then says little about new groups. Split with group_k_fold, unless the aim is to "
            "forecast these same groups: then split with rolling_origin."
        ),
    )


def later_training(times: Array, folds: Sequence[Fold]) -> list[Finding]:
    """Training rows that are later than their fold's earliest test row."""
    faults = _gathered(
        lambda fold: fold.train[times[fold.train] > times[fold.test].min()], folds, len(times)
    )
    return faults.finding(
        FindingKind.FUTURE_IN_TRAINING,
        lambda: (
            f"{faults.where}, the model trains on rows that are later than rows it is tested on "
            f"({_some(faults.rows)}). In use it will not know the future. Split with "
            "timestamp_split."
        ),
    )


def missing_classes(classes: Classes, folds: Sequence[Fold]) -> list[Finding]:
    """The rows of each class that some fold does not train on."""
    codes, names = classes.codes, classes.names

    def untrained(fold: Fold) -> Indices:
        return np.flatnonzero(np.bincount(codes[fold.train], minlength=len(names)) == 0)

    absent = _gathered(untrained, folds, len(names))
    rows = read_only(np.flatnonzero(np.isin(codes, absent.rows)))
    labels = listed((names[code] for code in absent.rows.tolist()), 3)
    return _Faults(rows, absent.folds, len(folds)).finding(
        FindingKind.MISSING_CLASS,
        lambda: (
            f"{absent.where}, the training rows lack a class ({len(absent.rows):,} of "
            f"{len(names):,} classes: {labels}), which the model then cannot predict. Split with "
            "stratified_k_fold, or merge the rare classes."
        ),
    )


def _gathered(at_fault: Callable[[Fold], Indices], folds: Sequence[Fold], size: int) -> _Faults:
    marked, numbers = np.zeros(size, bool), []
    for number, rows in enumerate(map(at_fault, folds)):
        marked[rows] = True
        numbers += [number] if len(rows) else []
    return _Faults(read_only(np.flatnonzero(marked)), tuple(numbers), len(folds))


def _shared(codes: Indices, fold: Fold) -> Indices:
    """The test rows whose code a training row has too."""
    trained = np.zeros(len(codes), bool)
    trained[codes[fold.train]] = True
    return fold.test[trained[codes[fold.test]]]


def _some(rows: Indices) -> str:
    first = listed(rows[:4].tolist(), 3)
    return f"row {first}" if len(rows) == 1 else f"{len(rows):,} rows: {first}"
