"""Putting one model's rows in the order of another's, by their ids."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column
from foldwise.columns.encoding import first_rows
from foldwise.columns.labels import coded_alike
from foldwise.columns.listing import same_cells
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import take_rows
from foldwise.evidence.evidence import Evidence
from foldwise.evidence.training import Training
from foldwise.evidence.truth import Truth
from foldwise.inference.sampling import Facts
from foldwise.problems import BadArgument, Problem, counted, shown
from foldwise.results import OK, Outcome, collect, ensure
from foldwise.splits.folds import Fold, Folds, fold_of
from foldwise.support.arrays import Array, Floats, Indices, widened
from foldwise.support.records import Applied
from foldwise.training.fitting import context_rows

_SOME_IDS = BadArgument(
    "ids", "are given for some of these marks and not for others; pass them for all"
)
_OTHER_INDEX = BadArgument(
    "The reports",
    "are of pandas columns whose indexes differ; pass each index as ids= to pair the rows by it, "
    "or use .to_numpy() to pair them by position",
)


def reference_of(models: Sequence[Evidence]) -> Evidence:
    """The one that the others are lined up with: the first with ids, or else with an index."""
    with_ids = [each for each in models if each.told.ids is not None]
    return (with_ids or [each for each in models if each.order is not None] or models)[0]


def with_groups(
    first: Evidence, other: Evidence, groups: Column[object] | None
) -> Outcome[Evidence]:
    """`other` with `groups`, which are in the order of `first`'s rows."""
    ours, theirs = first.told.ids, other.told.ids
    if groups is None or ours is None or theirs is None or same_cells(ours, theirs):
        return other.telling(Facts(groups))

    return Result.do(
        told
        for _ in first.telling(Facts(groups))
        for (numbers,), _ in _coded(groups)
        for (here, there), names in _coded(ours, theirs)
        for told in other.telling(Facts(_looked_up(there, here, numbers, len(names))))
    )


def _looked_up(wanted: Indices, ids: Indices, values: Indices, size: int) -> Indices:
    """The value of each wanted id. An unknown one gets 0, since pairing then fails on it."""
    by_id = np.zeros(size, np.intp)
    by_id[ids] = values
    return by_id[wanted]


def in_order_of(first: Evidence, other: Evidence) -> Outcome[Evidence]:
    """`other`, which has one entry, row for row with `first`. Without ids, it is so already."""
    ours, theirs = first.told.ids, other.told.ids
    if ours is None or theirs is None:
        return _by_position(first, other).map(lambda _: other)
    if same_cells(ours, theirs):
        return Success(other)
    return _coded(ours, theirs).bind(lambda coded: _matched(first, other, *coded))


def _by_position(first: Evidence, other: Evidence) -> Outcome[None]:
    """Rows out of order mostly show in the truth, but marks have none, and one may be constant."""
    if first.training or other.training:
        return OK
    if first.of_marks and other.of_marks and (first.told.ids is None) != (other.told.ids is None):
        return Failure(_SOME_IDS)
    return same_order(first=first.order, other=other.order).alt(lambda _: _OTHER_INDEX)


def _coded(*ids: Column[object]) -> Outcome[tuple[list[Indices], Sequence[object]]]:
    """Each column of ids as positions in one list of names."""
    return Result.do(
        ([each.astype(np.intp) for each in codes], names)
        for labels in collect(read_labels("ids", each) for each in ids)
        for codes, names in Success(coded_alike(*labels))
    )


def _matched(
    first: Evidence, other: Evidence, codes: list[Indices], names: Sequence[object]
) -> Outcome[Evidence]:
    ours, theirs = codes
    here, there = (np.bincount(each, minlength=len(names)) for each in (ours, theirs))
    if np.array_equal(here, there):
        rows = np.empty(len(ours), np.intp)
        in_time = first.facts.times is not None and other.facts.times is not None
        rows[_sorted(first, ours, in_time)] = _sorted(other, theirs, in_time)
        return Success(_taken(other, rows))
    unmatched = (here > 0) != (there > 0)
    if not unmatched.any() and _plain_marks(other) is not None:
        return _averaged(first, other, ours, theirs)
    faulty, both = unmatched if unmatched.any() else here != there, np.concatenate([ours, theirs])
    code = both[faulty[both].argmax()]
    reason = (
        f"do not match: {int(faulty.sum()):,} differ, the first being {shown(names[code])}, which "
        f"has {counted(int(here[code]), 'row')} in the first and {there[code]:,} in the other; "
        "score both on the same items"
    )
    return Failure(BadArgument("The ids", reason))


def _plain_marks(evidence: Evidence) -> Array | None:
    marks = evidence.entries[0].predicted[0]
    return (
        marks if evidence.of_marks and isinstance(marks, np.ndarray) and marks.ndim == 1 else None
    )


def _sorted(evidence: Evidence, ids: Indices, in_time: bool) -> Indices:
    """The samples of one item come in no order, so they are sorted by time, weight and mark."""
    sampling = evidence.sampling.value_or(None)
    times = sampling.times if sampling and in_time else None
    keys = _plain_marks(evidence), evidence.truth.weights, times, ids
    return np.lexsort([key for key in keys if key is not None])


def _taken(evidence: Evidence, rows: Indices) -> Evidence:
    """The same evidence, whose row `i` is what was `rows[i]`."""
    places, (entry,), training = np.argsort(rows), evidence.entries, evidence.training
    parts = zip(entry.predicted, evidence.tests, strict=True)
    predicted = tuple(take_rows(part, np.argsort(places[test])) for part, test in parts)
    if training:
        folds = Folds(len(rows), len(training.tests), Applied(_moved, (training.folds, places)))
        training = Training(
            folds, tuple(np.sort(places[it]) for it in training.tests), training.sizes
        )
    return replace(
        evidence,
        truth=Truth(*evidence.truth.at(rows), context_rows(evidence.truth.context, rows)),
        entries=(replace(entry, predicted=predicted),),
        training=training,
        told=_facts_at(evidence.facts, rows),
    )


def _averaged(
    first: Evidence, other: Evidence, ours: Indices, theirs: Indices
) -> Outcome[Evidence]:
    """Where two models gave an item unequal numbers of samples, its mean stands for each."""
    (entry,), size = other.entries, int(ours.max()) + 1
    wanted = np.bincount(ours, first.truth.weights, size)
    held, means = _item_means(other, theirs, size)
    averaged = replace(
        other,
        truth=first.truth,
        entries=(replace(entry, predicted=(means[ours],)),),
        told=_facts_at(other.facts, first_rows(theirs, size)[ours]),
    )
    alike = np.allclose(wanted / wanted.sum(), held / held.sum(), rtol=1e-9, atol=0)
    return ensure(alike, differing("weights")).map(lambda _: averaged)


def item_by_item(given: Sequence[Evidence], aligned: Sequence[Evidence]) -> Sequence[Evidence]:
    """One row an item, if the models were `given` with unequal numbers of samples.

    Otherwise the samples of whichever came first would shape every interval and test.
    """
    ids = [it.told.ids for it in given if it.told.ids is not None and _plain_marks(it) is not None]
    if len(ids) < len(given) or all(it.sampling.unwrap().groups is None for it in given):
        return aligned
    codes = _coded(*ids).unwrap()[0]
    if all(np.array_equal(np.bincount(codes[0]), np.bincount(it)) for it in codes):
        return aligned
    return [_of_items(each, codes[0]) for each in aligned]


def _of_items(evidence: Evidence, ids: Indices) -> Evidence:
    held, means = _item_means(evidence, ids, int(ids.max()) + 1)
    return replace(
        evidence,
        truth=Truth(np.arange(len(held)), None if np.allclose(held, held[0], 1e-9, 0) else held),
        entries=(replace(evidence.entries[0], predicted=(means,)),),
        told=_facts_at(evidence.facts, first_rows(ids, len(held))),
    )


def _item_means(evidence: Evidence, ids: Indices, size: int) -> tuple[Floats, Floats]:
    """The weight of each item, and the mean of its marks."""
    (entry,), weights = evidence.entries, evidence.truth.weights
    held = widened(np.bincount(ids, weights, size))
    marks = np.asarray(entry.predicted[0]) * (1.0 if weights is None else weights)
    means = np.bincount(ids, marks, size) / np.where(held > 0, held, 1)
    return held, np.clip(means, *entry.traits.bounds)


def differing(what: str) -> Problem:
    """The problem of two pieces of evidence that cannot be compared."""
    reason = f"differ in their {what}; evaluate all with the same data, folds and metric"
    return BadArgument("The evaluations", reason)


def _facts_at(facts: Facts, rows: Indices) -> Facts:
    return Facts(**{key: take_rows(it, rows) for key, it in vars(facts).items() if it is not None})


def _moved(settings: tuple[Folds, Indices], number: int) -> Fold:
    folds, places = settings
    fold = folds[number]
    return fold_of(np.sort(places[fold.train]), np.sort(places[fold.test]), len(places))
