"""A column of four rows for each kind of truth and prediction that a file can hold."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from uuid import UUID

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from returns.result import Success
from scipy import sparse

import foldwise as fw
from foldwise.columns.label_scores import LabelScores
from tests.evaluation.helpers import echo, halves

ANYTHING = {"none": lambda actual, predicted: Success(0.0)}
CHANCES = [[0.9, 0.1], [0.25, 0.75], [0.5, 0.5], [0.0, 1.0]]
MARKS = [[1, 0], [1, 1], [0, 0], [0, 1]]
DAYS = [date(2024, 2, day) for day in (27, 28, 29, 29)]
MOMENTS = [datetime(2024, 2, 29, hour, 30, 0, 5) for hour in range(4)]
BOUNDS = {"low": [1.5, 2.0, 3.0, 4.0], "high": [2, 3, 5, 8]}
SETS = fw.label_sets(MARKS, classes=["a", "b"]).unwrap()

LABELS = {
    "text": ["007", "7", "", "é\0\ud800"],
    "whole numbers": [7, -1, 2**53 + 1, 10**30],
    "booleans": [True, False, False, True],
    "floats": (1.0, -0.0, 0.1, float("inf")),
    "gaps": ["a", None, "b", None],
    "bytes": [b"", b"\0", b"a", b"\xff"],
    "dates": DAYS,
    "times of day": [time(hour, 5) for hour in range(4)],
    "moments": MOMENTS,
    "zoned moments": [each.replace(tzinfo=timezone(timedelta(hours=2))) for each in MOMENTS],
    "durations": [timedelta(days, 1, 2) for days in (-1, 0, 1, 2)],
    "decimals": [Decimal(text) for text in ("1", "2.50", "1E+3", "-0")],
    "fractions": [Fraction(1, n) for n in (1, 2, 3, 4)],
    "uuids": [UUID(int=n) for n in range(4)],
    "tuples": [("a", 1), ("a", 2), ("b", (True,)), ()],
    "numpy scalars": [np.float32(0.7), np.int8(1), np.bool_(True), np.datetime64("2024-02")],
}
ARRAYS = {
    "text array": np.array(["007", "7", "", "é"]),
    "uint8": np.array([0, 1, 200, 255], np.uint8),
    "float32": np.array([0.7, 0.3, 0, 1], np.float32),
    "bool array": np.array([True, False, False, True]),
    "days": np.array(DAYS, "M8[D]"),
    "nanoseconds": np.array([1, 2, 3, 4], "M8[ns]"),
    "objects": np.array(["a", 1, None, date(2024, 1, 1)], object),
    "matrix": np.array(CHANCES),
    "draws of outputs": np.arange(24.0).reshape(4, 2, 3),
    "sparse": sparse.csr_array(MARKS),
    "sparse matrix": sparse.csr_matrix(MARKS),
}
SCORES = {
    "probabilities": fw.probabilities(CHANCES, classes=["no", "yes"]).unwrap(),
    "class scores": fw.class_scores(MARKS, classes=[7, 3], predicted=[3, 3, 7, 7]).unwrap(),
    "logits": fw.from_logits([1000.0, -2, 0, 3], classes=[False, True]).unwrap(),
    "label sets": SETS,
    "label scores": LabelScores(
        SETS.starts,
        SETS.members,
        SETS.declared,
        classes=("a", "b"),
        matrix=np.array(CHANCES),
        are_probabilities=True,
    ),
}
COLLECTIONS = {
    "sets": [{"a"}, {"a", "b"}, set(), frozenset({"b"})],
    "lists in order": [["b", "a"], [], list(range(40, 0, -1)), [n / 4 for n in range(40)]],
    "arrays in order": [np.array([3, 1]), np.array([2]), np.array(["a"]), list(np.arange(40))],
    # The file in format_1 has no `grades`, which a reader must do without.
    "by query": replace(
        fw.by_query(list("abcdd"), [1, 0, 2, 0, 1], range(5)).unwrap()[0], grades=None
    ),
    "long texts": [["007", "7"] * 16, [], list("abcdefgh") * 5, ["é"] * 32],
    "grades": [{"a": 2, "b": 0}, {}, {7: 0.5}, {("q", 1): 3}],
}
FRAMES = {
    "pandas column": pd.Series([1.5, 2, 3, 4], index=[9, 7, 8, 6], name="price"),
    "pandas text": pd.Series(["007", "7", "a", "a"], index=list("wxyz")),
    "pandas dates": pd.Series(MOMENTS),
    "pandas zoned": pd.Series([each.replace(tzinfo=UTC) for each in MOMENTS]),
    "pandas table": pd.DataFrame(BOUNDS, index=[9, 7, 8, 6]),
    "pandas unnamed": pd.DataFrame(CHANCES),
    "polars column": pl.Series("day", DAYS),
    "polars lists": pl.Series([[1, 2], [3, 4], [5, 6], [7, 8]]),
    "polars table": pl.DataFrame(BOUNDS),
    "arrow column": pa.array(["007", "7", "a", "a"]),
    "arrow table": pa.table(BOUNDS),
}
KINDS = LABELS | ARRAYS | SCORES | COLLECTIONS | FRAMES


def echoed(column, **keywords):
    """An evaluation whose truth and whose predictions are both this column."""
    return fw.evaluate(echo, column, column, halves(4), ANYTHING, **keywords).unwrap()


def spelled(value):
    """The value with the type of each of its parts, so that 1, 1.0, True and "1" all differ."""
    kind = type(value).__name__
    if isinstance(value, pd.Series | pd.DataFrame):
        return kind, repr(value.to_dict()), repr(getattr(value, "name", None))
    if isinstance(value, pl.Series | pl.DataFrame | pa.Array | pa.Table):
        return kind, str(value)
    if sparse.issparse(value):
        return kind, spelled(value.toarray())
    if isinstance(value, np.ndarray):
        return kind, value.dtype, spelled(value.tolist())
    if hasattr(value, "__dataclass_fields__"):
        return kind, spelled(vars(value))
    if isinstance(value, dict):
        return kind, spelled(list(value.items()))
    if isinstance(value, list | tuple | set | frozenset):
        cells = value if isinstance(value, list | tuple) else sorted(value)
        return kind, [spelled(cell) for cell in cells]
    return kind, repr(value)
