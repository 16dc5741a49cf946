"""Packing whole groups into folds as evenly as can quickly be done.

Evenness is the sum, over folds and classes, of the squared share of the class in the fold. An
empty fold is always the cheapest place for a group, so none is left empty.
"""

from __future__ import annotations

import heapq

import numpy as np

from foldwise.columns.encoding import encode
from foldwise.splits.strata import Strata
from foldwise.support.arrays import Floats, Indices

# Polishing weighs every pair of groups. Beyond these, the first packing is as good as even.
_MOST_POLISHED_GROUPS, _MOST_POLISHED_CLASSES, _MOST_SWAPS = 400, 1_000, 200


def pack_by_size(sizes: Indices, n_folds: int) -> Indices:
    """Each group's fold: largest first, each to the lightest fold so far."""
    fold_of_group = np.empty(len(sizes), np.intp)
    loads = [(0, fold) for fold in range(n_folds)]
    order = np.argsort(-sizes, kind="stable")
    for group, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
        load, fold_of_group[group] = lightest = loads[0]
        heapq.heapreplace(loads, (load + size, lightest[1]))
    if len(sizes) > _MOST_POLISHED_GROUPS:
        return fold_of_group
    return _polished(fold_of_group, sizes[:, np.newaxis] / sizes.sum(), n_folds)


def pack_by_class(classes: Strata, groups: Strata, n_folds: int, seed: int) -> Indices:
    """Each group's fold: weightiest first, each to where its classes are scarcest so far."""
    n_groups, n_classes = len(groups.names), len(classes.names)
    codes, cells = encode(groups.codes * n_classes + classes.codes)
    group_of, class_of = np.divmod(cells, n_classes)
    shares = np.bincount(codes) / classes.sizes[class_of]
    # The jitter is what lets another seed give other folds.
    jitter = np.random.RandomState(seed).uniform(1, 2, n_groups)
    order = np.argsort(-np.bincount(group_of, shares**2) * jitter, kind="stable")
    starts = np.searchsorted(group_of, np.arange(n_groups + 1)).tolist()
    sizes = groups.sizes / len(groups.codes)

    fold_of_group = np.empty(n_groups, np.intp)
    loads, fullness = np.zeros((n_classes, n_folds)), np.zeros(n_folds)
    for group in order.tolist():
        own = slice(starts[group], starts[group + 1])
        costs = (shares[own, np.newaxis] * loads[class_of[own]]).sum(axis=0)
        fold = fold_of_group[group] = (costs + sizes[group] * fullness).argmin()
        loads[class_of[own], fold] += shares[own]
        fullness[fold] += sizes[group]

    if n_groups > _MOST_POLISHED_GROUPS or n_classes > _MOST_POLISHED_CLASSES:
        return fold_of_group
    dense = np.zeros((n_groups, n_classes))
    dense[group_of, class_of] = shares
    return _polished(fold_of_group, np.column_stack([dense, sizes]), n_folds)


def _polished(fold_of_group: Indices, shares: Floats, n_folds: int) -> Indices:
    """Make the best swap of two groups until none helps. A swap with a blank is a move."""
    # Whole numbers make the choice the same on every machine, whatever order it sums in.
    units = np.vstack([np.rint(shares * 2**24), np.zeros((n_folds, shares.shape[1]))]).astype(
        np.int64
    )
    overlap = units @ units.T
    distance = overlap.diagonal()[:, np.newaxis] + overlap.diagonal() - 2 * overlap
    place, blanks = np.concatenate([fold_of_group, np.arange(n_folds)]), np.arange(n_folds)
    for _ in range(_MOST_SWAPS):
        loads = np.zeros((n_folds, units.shape[1]), np.int64)
        np.add.at(loads, place, units)
        pull = (units @ loads.T)[:, place]
        shift = pull - pull.diagonal()[:, np.newaxis]
        change = shift + shift.T + distance
        one, other = np.unravel_index(change.argmin(), change.shape)
        if change[one, other] >= 0:
            break
        place[one], place[other] = place[other], place[one]
        place[-n_folds:] = blanks
    return place[:-n_folds]
