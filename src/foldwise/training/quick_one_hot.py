"""For speed alone: what a tree would find in a one-hot table, found without making the table.

A column of category numbers stands for one column of 0 and 1 for each number above 0. Each of those
has only one split, a category against the rest, so one table of counts gives all their purities.
"""

from __future__ import annotations

import numpy as np

from foldwise.support.arrays import Floats, Indices, widened


def category_purities(categories: Floats, codes: Indices, mass: Floats) -> Floats:
    """For each category number, the purity of splitting it off, or 0 if that is no split."""
    numbers, classes = categories.astype(np.intp), codes.max() + 1
    cells = np.bincount(numbers * classes + codes, mass, (numbers.max() + 1) * classes)
    inside = widened(cells).reshape(-1, classes)
    splits = inside.any(axis=1) & (numbers.min() < numbers.max())
    splits[0] = False
    return np.where(splits, _purity(inside) + _purity(inside.sum(axis=0) - inside), 0)


def _purity(by_class: Floats) -> Floats:
    """Mass times (1 - Gini): the sum of the squared masses of the classes, over their sum."""
    totals = by_class.sum(axis=1)
    purity: Floats = np.square(by_class).sum(axis=1) / np.where(totals > 0, totals, 1)
    return purity
