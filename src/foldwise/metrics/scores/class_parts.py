"""The yes-or-no questions that a metric of many classes averages, as its interval needs them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

import numpy as np

from foldwise.metrics.core.parts import Part
from foldwise.metrics.scores.as_metrics import OfScores, with_positive
from foldwise.metrics.scores.each_class import ClassRows, all_pairs, classes_in, has_class
from foldwise.metrics.scores.readers import Marked, read_plain_scores
from foldwise.support.arrays import Indices, Mask

# Parts are asked for only once the metric has a value, so every class is known to have scores.


def against_the_rest(settings: tuple[OfScores, bool], rows: ClassRows) -> Iterator[Part]:
    """A part for each class."""
    function, by_support = settings
    classes = classes_in(rows.actual)
    sizes = [rows.total(has_class(rows.actual, each)) if by_support else 1 for each in classes]
    for label, share in zip(classes, np.divide(sizes, sum(sizes)).tolist(), strict=True):
        marked = _marked(rows, label)
        yield _part(function, marked, share, support=marked.actual if by_support else None)


def against_each(function: OfScores, rows: ClassRows) -> Iterator[Part]:
    """A part for each ordered pair of classes."""
    classes = classes_in(rows.actual)
    members = [np.flatnonzero(has_class(rows.actual, label)) for label in classes]
    share = 1 / (len(classes) * (len(classes) - 1))
    for label, own in zip(classes, members, strict=True):
        marked = _marked(rows, label)
        for among in (np.concatenate([own, other]) for other in members if other is not own):
            yield _part(function, marked.take(among), share, among)


def pooled(function: OfScores, rows: ClassRows) -> Iterator[Part]:
    """One part, in which each row stands once for each class."""
    marked = all_pairs(rows).unwrap()
    yield _part(function, marked, 1.0, marked._positions)


def _marked(rows: ClassRows, label: Hashable) -> Marked:
    return rows.holding(has_class(rows.actual, label), rows.predicted.scores_for(label).unwrap())


def _part(
    function: OfScores,
    rows: Marked,
    share: float,
    positions: Indices | None = None,
    support: Mask | None = None,
) -> Part:
    metric = with_positive(function, True, read_plain_scores)
    return Part(metric, rows, share, positions, support)
