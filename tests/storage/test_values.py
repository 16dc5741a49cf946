"""Every kind of truth and prediction comes back equal, and of the same kind."""

import enum
import subprocess
import sys
from collections import namedtuple

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import foldwise as fw
from foldwise.columns.listing import cells_of
from foldwise.columns.rows import join_rows
from foldwise.storage.pools import Pools, array_in
from foldwise.storage.reading import Reader
from foldwise.storage.writing import Writer
from tests.storage.kinds import BOUNDS, KINDS, echoed, spelled


@pytest.mark.parametrize("kind", KINDS)
def test_a_column_comes_back_as_it_was(kind, reloaded):
    run = echoed(KINDS[kind])
    loaded = reloaded(run)
    assert spelled(loaded._truth) == spelled(run._truth)
    for before, after in zip(run.results, loaded.results, strict=True):
        assert spelled(after.predicted) == spelled(before.predicted)


ATOMS = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(), st.text(), st.binary(), st.dates()
)
LONG = st.one_of(
    st.lists(cell, min_size=32, max_size=34)
    for cell in (st.integers(), st.floats(), st.booleans(), st.text(max_size=1))
)


@given(
    st.recursive(
        ATOMS | LONG,
        lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(ATOMS, inner),
        max_leaves=8,
    )
)
def test_reading_is_the_inverse_of_writing(value):
    pools = Pools()
    written = Writer(pools, "any").value(value)
    arrays = {pool.name: array_in(b"".join(pool.chunks())) for pool in pools}
    assert spelled(Reader(arrays).value(written)) == spelled(value)


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(["b", "a", "a", "b"], dtype="category"),
        pd.Series([1, 2, 2**60 + 1, 4], dtype="Int64"),
        pd.Series([1, 2, 3, 4], index=pd.period_range("2024-01", periods=4, freq="M")),
        pd.Series([1, 2, 3, 4], index=pd.MultiIndex.from_product([["a", "b"], [1, 2]])),
        pd.Series([1, None, 2**60 + 1, 4], dtype="Int64"),
        pd.Series([3, None, 1, 3], dtype="category"),
        pd.Series([1, "a", 2.5, None]),
        pl.Series(np.eye(4, dtype=np.float32)),
        pd.Categorical([3, 1, 1, 3]),
        pd.Index(["007", "7", "a", "a"]),
        pl.Series(["b", "a", "a", "b"], dtype=pl.Categorical),
        pl.Series([1, None, 2**60 + 1, 4]),
        np.array(["007", "7", "a", "a"], np.dtypes.StringDType()),
        np.array([1, 2, 3, 4], ">i4"),
        np.asfortranarray([[1, 2], [3, 4], [5, 6], [7, 8]]),
    ],
)
def test_other_containers_keep_their_cells(column, reloaded):
    run = echoed(column)
    assert spelled(reloaded(run).predictions().unwrap()) == spelled(run.predictions().unwrap())


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        (pl.Series([0.5, 1.5, 2, None], dtype=pl.Float32), [0.5, 1.5, 2, None]),
        (pl.Series([None, None, "a", "b"]), [None, None, "a", "b"]),
        (pl.DataFrame({"a": pl.Series([1, 2, 3, None], dtype=pl.Int8)}), [1, 2, 3, None]),
        (pa.table({"a": pa.array([0.5, 1.5, 2, None], pa.float32())}), [0.5, 1.5, 2, None]),
    ],
)
def test_folds_with_gaps_and_without_are_joined_after_loading(column, cells, reloaded):
    predicted = reloaded(echoed(column)).out_of_fold().unwrap().predicted
    assert (type(predicted), cells_of(predicted)) == (type(column), cells)


def test_a_prediction_with_a_gap_equals_its_copy_and_no_other(reloaded):
    run, other = (echoed(np.array([1, np.nan, 3, last])) for last in (4, np.nan))
    assert run == reloaded(run) != other


def test_numbers_are_not_made_text_to_be_joined():
    assert join_rows([pl.Series([1]), pl.Series(["a"])]).failure().exception_type == "SchemaError"


@pytest.mark.parametrize("row", [np.arange, lambda n: {"a": np.arange(n)}, lambda n: (np.ones(n),)])
def test_ragged_predictions_compare_by_value_in_any_container(row, reloaded):
    run, other = (echoed(tuple(map(row, (2, 3, 4, last)))) for last in (5, 6))
    assert run == reloaded(run) != other


def test_a_table_with_a_matrix_in_it_loads_without_its_library(path, monkeypatch):
    fw.save_evaluation(echoed(pl.DataFrame({"draws": np.eye(4), "n": range(4)})), path).unwrap()
    monkeypatch.delitem(sys.modules, "polars")
    assert fw.load_evaluation(path).unwrap()._truth.y["draws"].tolist() == np.eye(4).tolist()


def test_loading_imports_no_library_of_frames_and_gives_arrays_instead(path):
    fw.save_evaluation(echoed(pd.DataFrame(BOUNDS)), path).unwrap()
    script = (
        f"import sys, foldwise as fw; run = fw.load_evaluation({str(path)!r}).unwrap();"
        "print(run.results[1].predicted['high'].tolist(), 'pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[5, 8] False\n"


@pytest.mark.parametrize("base", [enum.Enum, enum.IntEnum, enum.StrEnum])
def test_an_enum_is_refused_with_the_way_out_and_never_saved_as_its_value(base, path):
    problem = fw.save_evaluation(echoed(list(base("Grade", "A B C D"))), path).failure()
    assert (problem.argument, ".name" in str(problem), path.exists()) == ("truth", True, False)


@pytest.mark.parametrize("cell", [namedtuple("Pair", "a b")(1, 2), len, object()])
def test_what_only_code_could_restore_is_refused(cell, path):
    assert "cannot be saved" in str(fw.save_evaluation(echoed([cell] * 4), path).failure())
