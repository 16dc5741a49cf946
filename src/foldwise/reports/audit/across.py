"""What lies on the wrong side of a fold: copies, groups, later times, and whole classes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_

import numpy as np

from foldwise.columns.labels import Labels
from foldwise.problems import counted, listed
from foldwise.reports.audit.faults import Faults, later_rows, shared_rows, untrained_rows
from foldwise.reports.audit.findings import Finding, FindingKind
from foldwise.reports.audit.target import Classes
from foldwise.reports.audit.twins import Copies
from foldwise.splits.folds import Folds
from foldwise.support.arrays import Array, Indices


def copied_rows(copies: Sequence[Copies], folds: Folds) -> list[Finding]:
    """Test rows of which a copy is trained on."""
    faults = reduce(or_, (shared_rows(each.patterns, folds, each.copied) for each in copies))
    return _finding(
        faults,
        folds,
        FindingKind.DUPLICATE_ROWS,
        lambda: (
            "test rows also stand among the training rows, more often than "
            f"chance would explain ({_some(faults.rows)}). A model can score on them from memory. "
            "Drop the copies, or keep them together with group_k_fold, and oversample only "
            "within a fold's training rows."
        ),
    )


def shared_groups(groups: Labels[object], folds: Folds) -> list[Finding]:
    """Test rows whose group has training rows too."""
    codes, names = groups.observed()
    faults = shared_rows(codes, folds)
    split = np.unique(codes[faults.rows]).tolist()
    return _finding(
        faults,
        folds,
        FindingKind.SHARED_GROUP,
        lambda: (
            f"a group has rows in both training and testing ({len(split):,} of "
            f"{len(names):,} groups: {listed((names[code] for code in split), 3)}). The score "
            "then says little about new groups. Split with group_k_fold, unless the aim is to "
            "forecast these same groups: then split with rolling_origin."
        ),
    )


def later_training(times: Array, folds: Folds) -> list[Finding]:
    """Training rows that are later than their fold's earliest test row."""
    faults = later_rows(times, folds)
    return _finding(
        faults,
        folds,
        FindingKind.FUTURE_IN_TRAINING,
        lambda: (
            "the model trains on rows that are later than rows it is tested on "
            f"({_some(faults.rows)}). In use it will not know the future. Split with "
            "timestamp_split."
        ),
    )


def missing_classes(classes: Classes, folds: Folds) -> list[Finding]:
    """The rows of each class that some fold does not train on."""
    codes, names = classes.codes, classes.names
    faults = untrained_rows(codes, folds)
    absent = np.unique(codes[faults.rows]).tolist()
    labels = listed((names[code] for code in absent), 3)
    return _finding(
        faults,
        folds,
        FindingKind.MISSING_CLASS,
        lambda: (
            f"the training rows lack a class ({len(absent):,} of "
            f"{len(names):,} classes: {labels}), which the model then cannot predict. Split with "
            "stratified_k_fold, or merge the rare classes."
        ),
    )


def _finding(
    faults: Faults, folds: Folds, kind: FindingKind, said: Callable[[], str]
) -> list[Finding]:
    where = f"In {len(faults.folds)} of {counted(len(folds), 'fold')}"
    return (
        [Finding(kind, f"{where}, {said()}", None, faults.rows, faults.folds)]
        if faults.folds
        else []
    )


def _some(rows: Indices) -> str:
    first = listed(rows[:4].tolist(), 3)
    return f"row {first}" if len(rows) == 1 else f"{len(rows):,} rows: {first}"
