"""The one reader of columns with gaps, and the one rule for classes and amounts."""

from enum import IntEnum

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from foldwise.columns.classes_or_amounts import are_classes
from foldwise.columns.with_gaps import read_with_gaps

BIG = 2**60  # Its neighbours are one float.
CONTAINERS = [
    list,
    lambda cells: np.array(cells, object),
    lambda cells: pd.Series(pd.array(cells)),
    lambda cells: np.ma.array([cell or cells[0] for cell in cells], mask=[not c for c in cells]),
    pl.Series,
    pa.array,
]


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(
    "cells",
    [["b", None, "a", "b"], [BIG + 1, None, BIG, BIG + 1], [0.5, 1.5, None], [None, None]],
    ids=["text", "long integers", "fractions", "only gaps"],
)
def test_every_cell_comes_back(container, cells):
    codes, values = read_with_gaps("x", container(cells)).unwrap()
    assert [[*values.tolist(), None][code] for code in codes] == cells
    assert len(values) == len(set(cells) - {None})


@pytest.mark.parametrize(
    ("distinct", "rows", "expected"),
    [
        (range(10), 10, True),
        (range(11), 1000, False),
        ([10, 20, 30], 6, True),
        ([10, 20, 30], 5, False),
        ([0.0, 1.0], 2, True),
        ([0.5, 1.0], 1000, False),
        (list("abcdefghijklm"), 13, True),
        (list(IntEnum("Letter", list("abcdefghijklm"))), 13, True),
    ],
)
def test_up_to_ten_whole_numbers_are_classes_if_small_or_repeated(distinct, rows, expected):
    assert are_classes(distinct, rows) is expected
