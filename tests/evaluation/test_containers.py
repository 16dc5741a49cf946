"""Features come back to the trainer as they were given, with rows taken by position."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from returns.result import Success
from scipy import sparse

import foldwise as fw
from tests.evaluation.helpers import MAE, Recording, echo, halves


def columns(rows):
    return {"n": np.int8(rows), "word": [f"w{row}" for row in rows]}


def pandas_frame(rows):
    frame = pd.DataFrame(columns(rows), index=[3 - row for row in rows])
    return frame.astype({"word": pd.CategoricalDtype(columns(range(4))["word"])})


def grid(rows):
    return np.float32([[row, 1] for row in rows])


MAKERS = {
    "dicts": lambda rows: [{"n": row} for row in rows],
    "texts": lambda rows: tuple(f"w{row}" for row in rows),
    "ragged": lambda rows: [[0] * row for row in rows],
    "array": grid,
    "images": lambda rows: grid(rows).reshape(-1, 1, 2),
    "structured": lambda rows: np.array([(row, "a") for row in rows], "i2,U1"),
    "masked": lambda rows: np.ma.masked_equal(grid(rows), 3),
    "pandas": pandas_frame,
    "pandas series": lambda rows: pandas_frame(rows)["n"],
    "pandas array": lambda rows: pd.array(rows, "Int8"),
    "polars": lambda rows: pl.DataFrame(columns(rows)),
    "polars series": lambda rows: pl.Series("n", rows, pl.UInt8),
    "arrow": lambda rows: pa.table(columns(rows)),
    "arrow batch": lambda rows: pa.record_batch(columns(rows)),
    "arrow array": lambda rows: pa.array(rows, pa.int8()),
    **{
        name: lambda rows, name=name: getattr(sparse, name)(grid(rows))
        for name in ("csr_matrix", "csc_array", "coo_matrix", "lil_array", "dok_array")
    },
}
NOTHING = {"nothing": lambda actual, predicted: Success(0)}


def assert_same(first, second):
    assert type(first) is type(second)
    assert getattr(first, "dtype", None) == getattr(second, "dtype", None)
    if hasattr(first, "equals"):
        assert first.equals(second)
        assert str(getattr(first, "schema", "")) == str(getattr(second, "schema", ""))
    elif sparse.issparse(first):
        assert first.toarray().tolist() == second.toarray().tolist()
    else:
        assert first.tolist() == second.tolist() if hasattr(first, "tolist") else first == second


@pytest.mark.parametrize("kind", MAKERS)
def test_the_trainer_and_predictor_get_the_kind_that_was_given(kind):
    make, trainer = MAKERS[kind], Recording(echo)
    x = make([0, 1, 2, 3])
    evaluation = fw.evaluate(trainer, x, range(4), [fw.Fold([0, 3], [1, 2])], NOTHING).unwrap()
    assert_same(trainer.calls[0][0], make([0, 3]))
    assert_same(evaluation.results[0].predicted, make([1, 2]))
    assert_same(x, make([0, 1, 2, 3]))


@pytest.mark.parametrize("kind", ["texts", "array", "pandas", "polars", "arrow", "csr_matrix"])
def test_predictions_are_joined_in_their_own_kind(kind):
    x, folds = MAKERS[kind]([0, 1, 2, 3]), fw.folds_from_ids([1, 0, 1, 0]).unwrap()
    evaluation = fw.evaluate(echo, x, range(4), folds, NOTHING).unwrap()
    assert_same(evaluation.out_of_fold().unwrap().predicted, x)


def test_a_diagonal_matrix_is_cut_without_a_warning():
    folds = fw.k_fold(600, 2, seed=0).unwrap()
    evaluation = fw.evaluate(echo, sparse.eye(600), range(600), folds, NOTHING).unwrap()
    assert evaluation.results[0].predicted.nonzero()[1].tolist() == folds[0].test.tolist()


@pytest.mark.parametrize("x", [{"a": [1, 2]}, "ab", iter([1, 2]), pl.LazyFrame({"a": [1, 2]})])
def test_what_has_no_rows_fails(x):
    assert fw.evaluate(echo, x, [1, 2], halves(2), MAE).failure().argument == "x"


def test_a_container_that_raises_gives_a_failure():
    class Unreadable(list):
        def __getitem__(self, row):
            raise OSError("disk gone")

    for x, y in ((Unreadable([1, 2]), [1, 2]), ([1, 2], Unreadable([1, 2]))):
        assert "disk gone" in str(fw.cross_validate(echo, x, y, halves(2), fw.max_error).failure())
