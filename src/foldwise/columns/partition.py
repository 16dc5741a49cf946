"""The rows of each label."""

from __future__ import annotations

from typing import TypeVar

import numpy as np

from foldwise.columns.labels import Labels
from foldwise.support.arrays import Indices

T = TypeVar("T")


def members_of(labels: Labels[T]) -> list[tuple[T, Indices]]:
    """Each label that occurs, in its natural order, with its rows."""
    codes, classes = labels.observed()
    return list(zip(classes, split_by(codes), strict=True))


def split_by(codes: Indices) -> list[Indices]:
    """The positions that hold each code, from one sort however many codes there are."""
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
