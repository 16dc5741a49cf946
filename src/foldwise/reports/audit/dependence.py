"""Groups and times that nobody named, through which the folds leak."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from foldwise.problems import shown
from foldwise.reports.audit.faults import later_rows, shared_rows
from foldwise.reports.audit.features import Feature
from foldwise.reports.audit.findings import Finding, FindingKind
from foldwise.reports.audit.giveaway import told_by
from foldwise.reports.audit.memory import hidden_by_groups, hidden_by_time
from foldwise.reports.audit.suspects import (
    FEWEST_GROUPS,
    Likeness,
    as_times,
    groups_in,
    like_groups,
    like_times,
)
from foldwise.reports.audit.target import Classes, Target
from foldwise.reports.audit.twins import joined
from foldwise.splits.folds import Folds
from foldwise.support.arrays import Indices

# The shares of a model's error that shuffled folds may hide before it is a finding, and severe.
_WEAK, _SEVERE = 0.12, 0.3
_FEWEST_ROWS, _MOST_SUSPECTS, _GROUPS_A_CLASS = 40, 3, 3

ADVICE = {
    FindingKind.SHARED_GROUP: "Split with group_k_fold.",
    FindingKind.FUTURE_IN_TRAINING: "Split with timestamp_split.",
}


class _Leak(NamedTuple):
    """The greatest is the one to report."""

    severe: bool
    likeness: Likeness
    hidden: float


def unnamed_leaks(
    features: Sequence[Feature],
    others: Sequence[Feature],
    target: Target,
    folds: Folds,
    copies: bool,
) -> list[Finding]:
    """The worst leak through a group and through time, unless the folds follow either already."""
    if len(target.codes) < _FEWEST_ROWS:
        return []
    columns = [*features, *others]
    groups, times = (
        _likeliest(like_groups, columns, target),
        _likeliest(like_times, columns, target),
    )
    # Copies make a group of any column's values, and have a finding of their own.
    groups = {
        it: like
        for it, like in groups.items()
        if not copies or like is Likeness.NAMED or it in others
    }
    if not (
        all(shared_rows(groups_in(each), folds).folds for each in groups)
        and all(later_rows(as_times(each).codes, folds).folds for each in times)
    ):
        return []
    by_group = {it: _through_group(it, like, features, target) for it, like in groups.items()}
    by_time = {it: _through_time(it, like, features, target) for it, like in times.items()}
    return [
        *_worst(FindingKind.SHARED_GROUP, by_group),
        *_worst(FindingKind.FUTURE_IN_TRAINING, by_time),
    ]


def _likeliest(
    like: Callable[[Feature], Likeness], columns: Sequence[Feature], target: Target
) -> dict[Feature, Likeness]:
    """Measuring is dear, so it is kept for the few that look the part and tell the most."""
    found = {column: likeness for column in columns if (likeness := like(column))}
    told = {column: told_by(column, target) for column in found}
    worth = (
        it for it in found if like is like_times or found[it] is Likeness.NAMED or told[it] > 0.05
    )
    ranked = sorted(worth, key=lambda column: (found[column], told[column]), reverse=True)
    return {column: found[column] for column in ranked[:_MOST_SUSPECTS]}


def _through_group(
    column: Feature, likeness: Likeness, features: Sequence[Feature], target: Target
) -> _Leak:
    """A model may know a group by its other features, or by the column itself if that is one."""
    groups, is_feature = groups_in(column), column in features
    classes = len(target.names) if isinstance(target, Classes) else 1
    # To hold out one of so few groups may be to hold out a class, which no model could then know.
    if len(column.values) < _GROUPS_A_CLASS * classes or (
        is_feature and likeness is Likeness.FAINT
    ):
        return _Leak(False, likeness, 0)
    rest = [each for each in features if each is not column]
    recognised = hidden_by_groups(groups, rest, target, told=False)
    one_target = joined(groups, target.codes).max() == groups.max()
    is_id = likeness is Likeness.NAMED or (one_target and likeness is Likeness.LIKELY)
    looked_up = hidden_by_groups(groups, rest, target, told=True) if is_id else 0
    # The group's own name shows what there is to gain, and any sure way to recognise it gains some.
    hidden, within_reach = max(recognised, looked_up), is_feature or recognised >= _WEAK
    many = likeness > Likeness.FAINT or len(column.values) >= FEWEST_GROUPS
    return _Leak(hidden >= _SEVERE and within_reach and many, likeness, hidden)


def _through_time(
    column: Feature, likeness: Likeness, features: Sequence[Feature], target: Target
) -> _Leak:
    times, known = as_times(column), column.known
    if column in features and _comes_with_the_class(times.codes, target):
        return _Leak(False, likeness, 0)
    seen = [times if each is column else each for each in features]
    seen = seen if known.all() else [each.take(known) for each in seen]
    hidden = hidden_by_time(times.codes[known].astype(np.intp), seen, target.take(known))
    return _Leak(hidden >= _SEVERE and likeness > Likeness.FAINT, likeness, hidden)


def _comes_with_the_class(times: Indices, target: Target) -> bool:
    """Whether each class has one period to itself, as by a date that the outcome sets."""
    changes = np.count_nonzero(np.diff(target.codes[np.argsort(times, kind="stable")]))
    return isinstance(target, Classes) and bool(changes < len(target.names))


def _worst(kind: FindingKind, leaks: dict[Feature, _Leak]) -> list[Finding]:
    found = [column for column, leak in leaks.items() if leak.hidden >= _WEAK]
    if not found:
        return []
    column = max(found, key=leaks.__getitem__)
    severe, _, hidden = leaks[column]
    name, values = shown(column.name), len(column.values)
    if kind is FindingKind.SHARED_GROUP:
        fact = (
            f"Rows that share one of the {values:,} values of the column {name} are alike, and the "
            f"folds put them on both sides. That can hide {hidden:.0%} of a model's squared error "
            "on new groups"
        )
    else:
        fact = (
            f"Rows that are close in the column {name} are alike, and the folds train on the "
            f"future. That can hide {hidden:.0%} of a model's squared error on later rows"
        )
    sentence = f"{fact}, and leaving the column out does not mend the folds. {ADVICE[kind]}"
    return [Finding(kind, sentence, column.name, severe=severe)]
