"""The influence on any formula of a confusion matrix. It depends only on a row's cell."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Final

import numpy as np

from foldwise.metrics.core.influence import Influence, RowValues, count_of, norm
from foldwise.metrics.core.kinds import Kinds
from foldwise.metrics.core.sample import weights_of
from foldwise.metrics.labels import rates
from foldwise.metrics.labels.confusion import Case, ConfusionMatrix, Flags, rows_in
from foldwise.metrics.labels.formulas import Formula, apply_to_rows
from foldwise.support.arrays import Floats, Mask
from foldwise.support.records import Applied

_TP, _FP, _FN, _TN = range(4)
_SAME_TRUTH: Final = [_FN, _TN, _TP, _FP]
_SAME_PREDICTION: Final = [_FP, _TP, _TN, _FN]
_STEP: Final = 1e-5

# For each rate that is a share of rows, the cells of its successes and those of its trials.
_SHARES: Final[Sequence[tuple[Formula, list[int], list[int]]]] = (
    (rates.precision, [_TP], [_TP, _FP]),
    (rates.recall, [_TP], [_TP, _FN]),
    (rates.specificity, [_TN], [_TN, _FP]),
    (rates.negative_predictive_value, [_TN], [_TN, _FN]),
    (rates.false_positive_rate, [_FP], [_FP, _TN]),
    (rates.false_negative_rate, [_FN], [_FN, _TP]),
    (rates.error_rate, [_FP, _FN], [_TP, _FP, _FN, _TN]),
    (rates.selection_rate, [_TP, _FP], [_TP, _FP, _FN, _TN]),
    (rates.jaccard_index, [_TP], [_TP, _FP, _FN]),
)


def cell_influence(
    formulas: tuple[Formula, Formula], rows: Flags, matrix: ConfusionMatrix, value: float
) -> Influence | None:
    """The delta method, with the gradient by central differences in the four cells.

    `formulas` are the caller's, and the same with the choice for 0/0 applied.
    """
    named, formula = formulas
    cases = [rows_in(case, rows.actual, rows.predicted) for case in Case]
    cells = np.array(matrix.cells, np.float64)
    counts = cells if rows.weights is None else np.array([count_of(rows, case) for case in cases])
    shares = (RowValues(*(_any(cases, it) for it in both)) for f, *both in _SHARES if f is named)
    share, positives = next(shares, None), cases[_TP] | cases[_FN]
    classes = (
        (positives, ~positives) if share is None or share.counted is None else (share.counted,)
    )
    influence = influence_on_cells(
        formula,
        cells,
        counts,
        value,
        lambda slopes: np.select(cases, list(slopes)) * weights_of(rows),
    )
    return influence and replace(influence, classes=classes, mean_of=share)


def influence_on_cells(
    formula: Formula,
    cells: Floats,
    counts: Floats,
    value: float,
    by_row: Callable[[Floats], Floats],
) -> Influence | None:
    """From the weight in each cell and its effective count. `by_row` spreads a slope a cell."""
    own = _ratio(cells, counts)
    unseen = _unseen_weights(cells, own)
    steps = np.vstack([np.diag(cells * _STEP), np.diag(cells * -_STEP), np.diag(unseen)])
    values = apply_to_rows(formula, cells + steps).value_or(None)
    if values is None:
        return None
    above, below, with_one_more = values.reshape(3, 4)
    slopes = _ratio(above - below, 2 * _STEP * cells)
    slopes -= slopes @ (cells / cells.sum())
    moves = with_one_more - value
    return Influence(
        lambda: by_row(slopes),
        norm(slopes * np.sqrt(cells) * np.sqrt(own)),
        (max(-float(moves.min()), 0.0), max(float(moves.max()), 0.0)),
    )


def cell_kinds(formula: Formula, rows: Flags) -> Kinds:
    """The four cases, as kinds of row."""
    cases = (rows_in(case, rows.actual, rows.predicted) for case in Case)
    cells = np.add.reduce([mask * np.uint8(cell) for cell, mask in enumerate(cases)])
    return Kinds(
        cells.astype(np.intp),
        len(Case),
        lambda counts: ConfusionMatrix(*counts.tolist()),
        Applied(apply_to_rows, formula),
    )


def _unseen_weights(cells: Floats, own: Floats) -> Floats:
    """What one more row may weigh in each cell, whose typical row has its `own` weight, Σw² / Σw.

    A cell's few rows may be light by luck, if those of its true class and those of its predicted
    class are both heavier. An empty cell goes by its true class, or else by all the rows.
    """
    shares = cells / cells.sum()
    by_truth, by_prediction = (
        _ratio(own * shares + (own * shares)[other], shares + shares[other])
        for other in (_SAME_TRUTH, _SAME_PREDICTION)
    )
    if_empty = np.where(by_truth > 0, by_truth, own @ shares)
    return np.where(own > 0, np.maximum(own, np.minimum(by_truth, by_prediction)), if_empty)


def _any(cases: Sequence[Mask], cells: list[int]) -> Mask:
    return reduce(np.logical_or, (cases[cell] for cell in cells))


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.zeros(len(above)), where=below > 0)
