"""What lies on the wrong side of a fold: copies, groups, later times, and whole classes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from foldwise.columns.encoding import first_rows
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
    said = (
        "test rows also stand among the training rows, more often than chance would explain "
        f"({_some(faults.rows)}). A model can score on them from memory. Drop the copies, or keep "
        "them together with group_k_fold, and oversample only within a fold's training rows."
    )
    pairs = tuple(dict.fromkeys(pair for each in copies for pair in _pairs(each)))
    found = _finding(faults, folds, FindingKind.DUPLICATE_ROWS, said)
    return [replace(each, pairs=pairs) for each in found]


def _pairs(copies: Copies) -> Iterator[tuple[int, int]]:
    firsts = first_rows(copies.patterns, int(copies.patterns.max()) + 1)[copies.patterns]
    later = np.flatnonzero(copies.copied & (firsts != np.arange(len(firsts))))
    return zip(firsts[later].tolist(), later.tolist(), strict=True)


def shared_groups(groups: Labels[object], folds: Folds) -> list[Finding]:
    """Test rows whose group has training rows too."""
    codes, names = groups.observed()
    faults = shared_rows(codes, folds)
    split = _named(codes[faults.rows], names, "groups")
    said = (
        f"a group has rows in both training and testing ({split}). The score then says little "
        "about new groups. Split with group_k_fold, unless the aim is to forecast these same "
        "groups: then split with rolling_origin."
    )
    return _finding(faults, folds, FindingKind.SHARED_GROUP, said)


def later_training(times: Array, folds: Folds) -> list[Finding]:
    """Training rows that are later than their fold's earliest test row."""
    faults = later_rows(times, folds)
    said = (
        f"the model trains on rows that are later than rows it is tested on ({_some(faults.rows)})"
        ". In use it will not know the future. Split with timestamp_split."
    )
    return _finding(faults, folds, FindingKind.FUTURE_IN_TRAINING, said)


def missing_classes(classes: Classes, folds: Folds) -> list[Finding]:
    """The rows of each class that some fold does not train on."""
    faults = untrained_rows(classes.codes, folds)
    absent = _named(classes.codes[faults.rows], classes.names, "classes")
    said = (
        f"the training rows lack a class ({absent}), which the model then cannot predict. Split "
        "with stratified_k_fold, or merge the rare classes."
    )
    return _finding(faults, folds, FindingKind.MISSING_CLASS, said)


def _finding(faults: Faults, folds: Folds, kind: FindingKind, said: str) -> list[Finding]:
    sentence = f"In {len(faults.folds)} of {counted(len(folds), 'fold')}, {said}"
    return [Finding(kind, sentence, None, faults.rows, faults.folds)] if faults.folds else []


def _named(codes: Indices, names: Sequence[object], things: str) -> str:
    found = [names[code] for code in np.unique(codes).tolist()]
    return f"{len(found):,} of {len(names):,} {things}: {listed(found, 3)}"


def _some(rows: Indices) -> str:
    first = listed(rows[:4].tolist(), 3)
    return f"row {first}" if len(rows) == 1 else f"{len(rows):,} rows: {first}"
