"""A sparse matrix as features, at a cost that follows its entries and not its width."""

from __future__ import annotations

from typing import Any

import numpy as np

from foldwise.columns.encoding import encode
from foldwise.reports.audit.features import Feature, feature_of

_MOST_COLUMNS, _MOST_CELLS = 1000, 20_000_000
_MOST_SLOTS = 32


def fullest_columns(x: Any) -> list[Feature]:  # Any: SciPy is imported only by the caller.
    """As many columns as can be afforded. One that is nearly all zeros can say little."""
    matrix = x.tocsc()
    count = min(_MOST_COLUMNS, _MOST_CELLS // x.shape[0] + 1)
    places = np.sort(np.argsort(-np.diff(matrix.indptr), kind="stable")[:count])
    return list(map(feature_of, places.tolist(), matrix[:, places].toarray().T))


def entry_slots(x: Any) -> list[Feature]:  # Any: as above.
    """Each row's first entry, its second, and so on, which together say all that the row does.

    Of a one-hot matrix, these are the columns that were encoded. Long rows wrap round.
    """
    matrix = x.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    lengths = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    slots = (np.arange(len(rows)) - matrix.indptr[rows]) % _MOST_SLOTS
    entries, distinct = encode(encode(matrix.data)[0] * matrix.shape[1] + matrix.indices)
    tokens = np.random.default_rng(0).integers(2**64, size=len(distinct), dtype=np.uint64)
    grid = np.zeros((min(lengths.max(), _MOST_SLOTS), len(lengths)), np.uint64)
    np.add.at(grid, (slots, rows), tokens[entries])
    return [feature_of(slot, column) for slot, column in enumerate(grid)]
