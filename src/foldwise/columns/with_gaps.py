"""Reading a column that only tells rows apart, so that gaps and fractions are values too.

`Any` is the honest type here: the container is the caller's, and its library is optional.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from returns.result import Failure

from foldwise.columns.cells import Cells, Dictionary, is_missing, read_cells
from foldwise.columns.containers import is_arrow, is_pandas, is_polars
from foldwise.columns.encoding import encode, encode_objects
from foldwise.columns.rows import take_rows
from foldwise.problems import Problem
from foldwise.results import Outcome, guarded
from foldwise.support.arrays import Array, Indices, Mask

Coded: TypeAlias = tuple[Indices, Array]
"""Each row's position among the distinct values, and those. A gap comes after the last."""


def read_with_gaps(argument: str, column: Any) -> Outcome[Coded]:
    """It fails on a cell that has no hash. An array of numbers or dates gives them ascending."""

    def without_nulls(problem: Problem) -> Outcome[Coded]:
        known = ~_nulls(column)
        if known.all():
            return Failure(problem)
        rest = read_with_gaps(argument, take_rows(column, np.flatnonzero(known)))
        return rest.map(lambda coded: _beside_gaps(known, *coded))

    read = read_cells(argument, column, lambda cells: guarded(argument, lambda: _coded(cells)))
    return read.lash(without_nulls)


def _coded(cells: Cells) -> Coded:
    if isinstance(cells, np.ndarray) and cells.dtype.kind != "U":
        known = cells == cells
        return encode(cells) if known.all() else _beside_gaps(known, *encode(cells[known]))
    if not isinstance(cells, Dictionary):
        objects: Sequence[object] = cells.tolist() if isinstance(cells, np.ndarray) else cells
        cells = Dictionary(*encode_objects(objects))
    distinct = np.fromiter(cells.values, object, len(cells.values))
    known = np.fromiter((type(each) is str or not is_missing(each) for each in distinct), bool)
    codes, values = _beside_gaps(known, np.arange(known.sum()), distinct[known])
    return codes.take(cells.codes), values


def _beside_gaps(known: Mask, codes: Indices, values: Array) -> Coded:
    """The codes of the `known` rows, among those of the gaps."""
    whole = np.full(len(known), len(values))
    whole[known] = codes
    return whole, values


def _nulls(column: Any) -> Mask:
    """The gaps that a container marks beside its values, which `read_cells` refuses."""
    if is_pandas(column):
        return np.asarray(column.isna())
    if is_polars(column) or is_arrow(column):
        return np.asarray(column.is_null())
    return np.ravel(np.ma.getmask(column))
