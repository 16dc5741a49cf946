"""The influence on a mean of other metrics, such as one for each class or for each output."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
from returns.result import Result, Success

from foldwise.metrics.core.definition import Definition
from foldwise.metrics.core.influence import Influence, RowValues, influence_from
from foldwise.metrics.core.sample import R, Rows, weights_of
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.tallies import S, Tally
from foldwise.results import Outcome
from foldwise.support.arrays import Indices, Numbers
from foldwise.support.records import Applied

_BIASED = (
    "The classes have so few rows that the average over them is biased; "
    "merge the rare classes, or use AUC."
)


@dataclass(frozen=True, eq=False)
class Part:
    """Another `metric` on some `columns`, which is this `share` of a mean.

    Its rows stand at these `positions` in the whole, or are all of it. If the share varies with
    the sample, it is the mean of `support` over the whole, as of a mask that marks a class.
    """

    metric: Definition
    columns: Rows
    share: float
    positions: Indices | None = None
    support: Numbers | None = None


def parts_shape(parts: Callable[[R], Iterable[Part]]) -> Smooth[R, S]:
    """The shape of the mean of these parts."""
    return Smooth(Applied(_of_parts, parts))


def _of_parts(
    parts: Callable[[R], Iterable[Part]], rows: R, _: Tally, mean: float
) -> Influence | None:
    """Influence is linear, so that of a mean is the mean of the influences."""
    by_row, values = np.zeros(len(rows)), np.zeros(len(rows))
    unseen, bias, are_means = np.zeros(2), 0.0, True
    for part in parts(rows):
        value, whole = _measured(part).value_or((0.0, None))
        if whole is None:
            return None
        own = whole.times(part.share)
        if part.positions is None:
            by_row += own.by_row()
        else:
            by_row += np.bincount(part.positions, own.by_row(), len(rows))
        if part.support is not None:
            support = part.support * weights_of(rows)
            by_row += part.share * (value - mean) * support / support.sum()
        unseen, bias = np.hypot(unseen, own.unseen), bias + own.bias
        each = whole.mean_of if whole.power == 1 and part.positions is None else None
        if each is None or each.counted is not None:
            are_means = False
        else:
            values += part.share * each.values
    made = influence_from(by_row, (float(unseen[0]), float(unseen[1])), bias)
    notes = (_BIASED,) if abs(bias) > made.error else ()
    return replace(made, notes=notes, mean_of=RowValues(values) if are_means else None)


def _measured(part: Part) -> Outcome[tuple[float, Influence | None]]:
    metric, columns = part.metric, part.columns
    return Result.do(
        (score.value, metric.influence(rows, tally, score.value))
        for rows in metric.summarise.read(columns.actual, columns.predicted, columns.weights)
        for tally in Success(metric.summarise.count(rows))
        for score in metric.apply(tally)
    )
