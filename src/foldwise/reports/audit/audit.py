"""The audit: reading its arguments, and running each check that they allow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from returns.result import Result, Success

from foldwise.columns.column import Column
from foldwise.columns.encoding import encode
from foldwise.columns.labels import Labels
from foldwise.columns.read_labels import read_labels
from foldwise.columns.times import read_times
from foldwise.problems import TooLarge
from foldwise.reports.audit.across import (
    copied_rows,
    later_training,
    missing_classes,
    shared_groups,
)
from foldwise.reports.audit.dependence import unnamed_leaks
from foldwise.reports.audit.features import Feature, Table, read_table
from foldwise.reports.audit.findings import SOUGHT, Audit, Finding, FindingKind
from foldwise.reports.audit.giveaway import enough_rows, giveaway, told_by_the_last
from foldwise.reports.audit.identifiers import identifier
from foldwise.reports.audit.target import Classes, Target, Task, read_target
from foldwise.reports.audit.twins import Copies, copies_in, originals, patterns_in
from foldwise.results import OK, Outcome, ensure
from foldwise.splits.checks import checked_folds
from foldwise.splits.folds import Fold, Folds, assignment_of
from foldwise.support.arrays import Array, Indices
from foldwise.training.fitting import training_rows

_MOST_ROWS_BY_FOLDS = 1_000_000_000

_Results: TypeAlias = dict[FindingKind, list[Finding] | str]
"""What each check found, or the reason why it could not run."""


def audit(
    x: object,
    y: Column[object],
    folds: Sequence[Fold],
    *,
    groups: Column[object] | None = None,
    times: Column[object] | None = None,
    task: Task | None = None,
    others: object = None,
) -> Outcome[Audit]:
    """Look in the data and the folds for leaks, before any model of yours is trained.

    It finds test rows that were copied into training, a group on both sides of a fold, training
    rows later than test rows, a feature that all but gives the target away, a feature that is
    only an identifier, and a class that a fold does not train on. `x` may hold text and gaps.
    Given neither `groups` nor `times`, it looks for ones that leak among the features and the
    `others`, a table of the columns that are no features.
    Up to ten whole numbers in `y`, if small or repeated, are classes unless `task` says otherwise.
    The folds of `rolling_origin` bring their own times, and may have a series on both sides.
    It fails if the columns or the folds do not fit together, or if rows times folds pass 10**9
    and the folds are not a splitter's own k-fold or leave-one-out.

    >>> y = [0, 1] * 20
    >>> x = [{"age": 30 + row % 7, "refunded": label} for row, label in enumerate(y)]
    >>> [finding] = fw.audit(x, y, fw.k_fold(40, 4, seed=0).unwrap()).unwrap().findings
    >>> finding.kind, finding.column
    (<FindingKind.TARGET_LEAK: 'target_leak'>, 'refunded')
    """
    return Result.do(
        _audited(table, rest.columns, target, truth, sound, members, moments)
        for rows in training_rows(x, y, None, groups=groups, times=times, others=others)
        for sound in checked_folds(folds, rows)
        for _ in _affordable(rows * len(sound) if assignment_of(sound) is None else rows)
        for target in read_target(y, task)
        for members in _groups_of(sound, groups)
        for moments in _times_of(sound, times)
        for table in read_table("x", x)
        for rest in (Success(Table([])) if others is None else read_table("others", others))
        for truth in (Success(target.codes) if target else _codes(y, rows))
    )


def _groups_of(folds: Folds, groups: object) -> Outcome[Labels[object] | None]:
    known = folds.memory.series if groups is None else groups
    return OK if known is None else read_labels("groups", known)


def _times_of(folds: Folds, times: object) -> Outcome[Array | None]:
    return Success(folds.memory.times) if times is None else read_times("times", times)


def _codes(y: object, rows: int) -> Outcome[Indices]:
    """A number that rows share if their several targets are all equal."""
    return read_table("y", y).map(lambda read: patterns_in(read.entries or read.columns, rows))


def _affordable(size: int) -> Outcome[None]:
    many = TooLarge("rows times folds", size, _MOST_ROWS_BY_FOLDS, "audit some, as in folds[:100]")
    return ensure(size <= _MOST_ROWS_BY_FOLDS, many)


def _audited(
    table: Table,
    others: list[Feature],
    target: Target | None,
    truth: Indices,
    folds: Folds,
    groups: Labels[object] | None,
    times: Array | None,
) -> Audit:
    identifiers = [identifier(each) for each in table.columns]
    measured = [each for each, found in zip(table.columns, identifiers, strict=True) if not found]
    copies = _copies(table, measured, truth, isinstance(target, Classes))
    # A copy is no further evidence about a column: it would predict its original perfectly.
    kept = originals(copies, truth)
    columns = [each.take(kept) for each in table.columns] if copies else table.columns
    identifiers = [old or identifier(each) for old, each in zip(identifiers, columns, strict=True)]
    future = "no times were given" if times is None else later_training(times, folds)
    known = 0.0
    if target is not None and times is not None and not future:
        known = _known_already(target, table.columns, groups, times)
    results: _Results = {
        FindingKind.DUPLICATE_ROWS: copied_rows(copies, folds) if copies else [],
        FindingKind.SHARED_GROUP: _groups(groups, folds),
        FindingKind.FUTURE_IN_TRAINING: future,
        FindingKind.TARGET_LEAK: _leaks(columns, target and target.take(kept), known),
        FindingKind.IDENTIFIER: [finding for found in identifiers for finding in found],
    }
    if isinstance(target, Classes):
        results[FindingKind.MISSING_CLASS] = missing_classes(target, folds)
    if target is not None and groups is None and times is None and folds.memory.groups is None:
        results = _with(unnamed_leaks(table.columns, others, target, folds, bool(copies)), results)
    ran = {kind: found for kind, found in results.items() if isinstance(found, list)}
    skipped = [
        f"It did not look for {SOUGHT[kind]}, as {reason}."
        for kind, reason in results.items()
        if kind not in ran
    ]
    findings = tuple(finding for found in ran.values() for finding in found)
    return Audit(findings, tuple(ran), (*skipped, *table.notes))


def _copies(table: Table, measured: list[Feature], truth: Indices, classes: bool) -> list[Copies]:
    """A copy may have kept its identifier or been given a new one, and its target likewise."""
    whole = table.columns if table.entries is None else table.entries
    views = [whole, measured] if table.entries is None and measured != whole else [whole]
    return [found for view in views if view and (found := copies_in(view, truth, classes))]


def _groups(groups: Labels[object] | None, folds: Folds) -> list[Finding] | str:
    if folds.memory.times is not None:
        return "these folds forecast each series from its own past"
    return "no groups were given" if groups is None else shared_groups(groups, folds)


def _with(leaks: list[Finding], results: _Results) -> _Results:
    """Advice to drop a column through which the folds leak would only hide the leak."""
    leaking = [each.column for each in leaks]
    kept: _Results = {
        kind: found if isinstance(found, str) else [it for it in found if it.column not in leaking]
        for kind, found in results.items()
    }
    return kept | {each.kind: [each] for each in leaks}


def _known_already(
    target: Target, features: list[Feature], series: Labels[object] | None, times: Array
) -> float:
    """A forecast may use the past of its series, so what tells no more than that is no leak."""
    if series is not None:
        return told_by_the_last(target, times, series.observed()[0])
    steps = encode(times)[0]
    # Where nobody named the series, text that tells apart the rows of each time does.
    names = (
        each.codes.astype(np.intp)
        for each in features
        if not (each.ordered or isinstance(target, Classes))
        and 2 * max(len(each.values), steps.max() + 1) <= len(steps)
        and len(encode(steps * (len(each.values) + 1) + each.codes)[1]) == len(steps)
    )
    return told_by_the_last(target, steps, next(names, np.zeros_like(steps)))


def _leaks(features: list[Feature], target: Target | None, known: float) -> list[Finding] | str:
    if target is None:
        return "y has several values to a row"
    if not enough_rows(target, len(features)):
        return "y has too few rows, or too little variety, to tell one from luck"
    return [
        finding for each in features for finding in giveaway(each, target, len(features), known)
    ]
