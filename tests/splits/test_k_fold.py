import json
import pickle
import tracemalloc

import numpy as np
import pytest

import foldwise as fw
from tests.evaluation.helpers import as_lists


def test_the_remainder_goes_to_the_first_folds():
    tested = [test for _, test in as_lists(fw.k_fold_sequential(10, 3))]
    assert tested == [[0, 1, 2, 3], [4, 5, 6], [7, 8, 9]]


def test_a_given_order_is_cut_into_blocks():
    assert as_lists(fw.k_fold_in_order([4, 0, 3, 1, 2], 2)) == [
        ([1, 2], [0, 3, 4]),
        ([0, 3, 4], [1, 2]),
    ]


@pytest.mark.parametrize("n_splits", [-1, 0, 1, 6])
def test_a_bad_count_states_the_range(n_splits):
    for result in (
        fw.k_fold(5, n_splits, seed=0),
        fw.k_fold_sequential(5, n_splits),
        fw.k_fold_in_order(range(5), n_splits),
        fw.stratified_k_fold([0] * 5, n_splits, seed=0),
    ):
        assert result.failure() == fw.BadSplitCount(n_splits, 2, 5)
        assert "from 2 to 5" in str(result.failure())


@pytest.mark.parametrize(
    ("order", "row"), [([0, 1, 1], 1), ([0, 3, 1], 1), ([0, 1, -1], 2), ([0.5, 1, 2], 0)]
)
def test_an_order_must_list_each_row_once(order, row):
    problem = fw.k_fold_in_order(order, 2).failure()
    assert (problem.argument, problem.row) == ("order", row)


@pytest.mark.parametrize("rows", [891, 100])
def test_java_order_is_that_of_the_jvm(data_dir, rows):
    orders = json.loads((data_dir / "row_orders.json").read_text())
    assert list(fw.java_order(rows, seed=0).unwrap()) == orders["java"][str(rows)]


def test_a_java_seed_is_a_long_of_which_48_bits_count():
    assert fw.java_order(20, seed=-1) == fw.java_order(20, seed=2**48 - 1)
    assert fw.java_order(20, seed=-1) != fw.java_order(20, seed=1)
    assert fw.java_order(20, seed=2**63).failure().argument == "seed"


def test_folds_are_a_read_only_sequence_that_survives_pickling():
    folds = fw.k_fold(9, 3, seed=1).unwrap()
    assert list(folds[1:]) == [folds[1], folds[-1]]
    assert pickle.loads(pickle.dumps(folds)) == folds != fw.k_fold(9, 3, seed=2).unwrap()
    for fold in (folds[0], pickle.loads(pickle.dumps(folds[0])), fw.Fold([1], [0])):
        with pytest.raises(ValueError, match="read-only"):
            fold.test[0] = 5


def test_leave_one_out_takes_linear_memory():
    rows = 100_000
    x, y = np.zeros((rows, 1)), np.arange(rows, dtype=float)
    tracemalloc.start()
    try:
        folds = fw.leave_one_out(rows).unwrap()
        scores = fw.iter_cross_validate(fw.predict_mean, x, y, folds, fw.max_error)
        first = [next(scores).unwrap() for _ in range(50)]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (len(folds), folds[-1].test.tolist()) == (rows, [rows - 1])
    assert first[0] == pytest.approx(rows / 2)  # The mean of 1 to n - 1, against 0.
    assert peak < 15 * y.nbytes
