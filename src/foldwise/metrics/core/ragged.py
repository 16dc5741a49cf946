"""For speed: working on rows of uneven lengths as matrices, with little padding."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from foldwise.support.arrays import BLOCK, Indices, blocks


def of_like_size(sizes: Indices) -> Iterator[Indices]:
    """Ascending positions of rows within a factor of two in size, leaving out the empty ones.

    One long row then widens no other. They come a block at a time, so as to stay in cache.
    """
    bits = np.frexp(sizes)[1]
    for length in np.unique(bits[sizes > 0]).tolist():
        rows = np.flatnonzero(bits == length)
        yield from (rows[part] for part in blocks(len(rows), max(2 * BLOCK >> length, 1)))
