"""Several models' evidence as one contest, if all measured the same thing on the same rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import TypeAlias, TypeVar

import numpy as np
from returns.result import Result, Success

from foldwise.columns.encoding import first_rows
from foldwise.columns.listing import same_cells
from foldwise.evidence.absent import Absent
from foldwise.evidence.by_id import differing, in_order_of, item_by_item, reference_of
from foldwise.evidence.contest import Contest
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.lending import lent
from foldwise.inference.sampling import Facts
from foldwise.inference.scored import Judge
from foldwise.metrics.core.marks import mean_mark, metric_of_marks
from foldwise.metrics.core.scoring import same_metric
from foldwise.metrics.core.traits import traits_of
from foldwise.problems import BadArgument, Problem, shown
from foldwise.results import Outcome, collect, ensure, is_success
from foldwise.support.arrays import Indices

A = TypeVar("A")

Blame: TypeAlias = Callable[[int, Problem], Problem]
"""Says whose a problem is, by the model's position."""

_TWO_KINDS = BadArgument(
    "The evaluations",
    "are of two kinds, marks and predictions; give every model's marks to item_report()",
)


def paired(
    models: Sequence[Evidence], name: str, blame: Blame = lambda _, it: it
) -> Outcome[Contest]:
    """All that any of them knows of the rows holds for all, and so does a metric that one lacks."""

    def each(
        step: Callable[[Evidence], Outcome[A]], among: Sequence[Evidence]
    ) -> Outcome[tuple[A, ...]]:
        return collect(step(it).alt(partial(blame, number)) for number, it in enumerate(among))

    return Result.do(
        _contest(items, entries)
        for alone in each(partial(_only, name), models)
        for aligned in each(partial(in_order_of, reference_of(alone)), alone)
        for _ in each(partial(_same_ground, aligned[0]), aligned)
        for items in Success(item_by_item(alone, aligned))
        for entries in each(partial(_with_metric, _common_metric(items)), items)
    )


def _only(name: str, evidence: Evidence) -> Outcome[Evidence]:
    return Result.do(
        replace(evidence, entries=(entry,))
        for entry in evidence.entry(name)
        for _ in evidence.attached(entry).value
    )


def _same_ground(first: Evidence, other: Evidence) -> Outcome[object]:
    if first is other:
        return first.sampling

    def same(what: str, holds: bool) -> Outcome[None]:
        return ensure(holds, differing(what))

    return Result.do(
        None
        for _ in ensure(first.of_marks == other.of_marks, _TWO_KINDS)
        for _ in (
            same("number of items", first.rows == other.rows)
            if first.of_marks
            else same("truth", same_cells(first.truth.y, other.truth.y))
        )
        for _ in same("weights", same_cells(first.truth.weights, other.truth.weights))
        for _ in same("folds", _same_folds(first, other))
        for ours in first.sampling
        for theirs in other.sampling
        for _ in same("groups", _same_parts(ours.groups, theirs.groups))
        for _ in same("strata", _same_parts(ours.strata, theirs.strata))
        for _ in same("times", _same_times(ours.times, theirs.times))
    )


def _same_folds(first: Evidence, other: Evidence) -> bool:
    if first.training and other.training:
        return first.training.is_same_as(other.training)
    return first.training is other.training


def _same_parts(ours: Indices | None, theirs: Indices | None) -> bool:
    """Whether two numberings put the same rows together. One that is unknown agrees with any."""
    if ours is None or theirs is None:
        return True
    matching = theirs[first_rows(ours, int(ours.max()) + 1)]
    return bool(ours.max() == theirs.max()) and np.array_equal(matching[ours], theirs)


def _same_times(ours: Indices | None, theirs: Indices | None) -> bool:
    """Times are numbered in their order, which matters, as that of groups does not."""
    return ours is None or theirs is None or np.array_equal(ours, theirs)


def _common_metric(models: Sequence[Evidence]) -> Judge:
    """One that is at hand. The range of marks may have been guessed, so theirs spans them all."""
    entries = [each.entries[0] for each in models]
    if models[0].of_marks:
        lows, highs = zip(*(each.traits.bounds for each in entries), strict=True)
        return mean_mark(replace(entries[0].traits, bounds=(min(lows), max(highs))))
    return next((each for each in entries if is_success(each.at_hand)), entries[0]).metric


def _with_metric(common: Judge, evidence: Evidence) -> Outcome[Entry]:
    """An entry that lacks its metric takes the common one, if that gives its stored scores."""
    (entry,), own = evidence.entries, evidence.entries[0].metric
    unlike = differing(f"metric {shown(entry.name)}")
    if evidence.of_marks:
        alike = entry.traits.goal == traits_of(common).goal
        widest = metric_of_marks(traits_of(common), np.asarray(entry.predicted[0]))
        return ensure(alike, unlike).map(lambda _: replace(entry, metric=widest))
    if isinstance(own, Absent) and isinstance(common, Absent):
        alike = own.formula == common.formula or None in (own.formula, common.formula)
        return ensure(alike, unlike).map(lambda _: entry)
    if isinstance(own, Absent):
        return lent(evidence, entry, common).alt(lambda _: unlike)
    return ensure(same_metric(own, common), unlike).map(lambda _: entry)


def _contest(models: Sequence[Evidence], entries: Sequence[Entry]) -> Contest:
    facts = reduce(Facts.over, (each.facts for each in models))

    def knew_all(evidence: Evidence) -> bool:
        return all(
            it is None or vars(evidence.facts)[key] is not None for key, it in vars(facts).items()
        )

    pairs = zip(models, entries, strict=True)
    kept = [entry if knew_all(each) else entry.without_intervals() for each, entry in pairs]
    return Contest(replace(models[0], told=facts), kept)
