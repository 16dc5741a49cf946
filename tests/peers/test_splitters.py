import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import model_selection as selection

import foldwise as fw
from tests.benchmarks.group_balance import compare, random_case
from tests.evaluation.helpers import as_lists


def theirs(splitter, rows, groups=None):
    return [(sorted(a), sorted(b)) for a, b in splitter.split(np.zeros(rows), groups=groups)]


@given(st.integers(8, 60), st.integers(2, 8), st.integers(0, 2**32 - 1))
def test_k_fold_and_holdout(rows, n_splits, seed):
    shuffled = selection.KFold(n_splits, shuffle=True, random_state=seed)
    assert as_lists(fw.k_fold(rows, n_splits, seed=seed)) == theirs(shuffled, rows)
    assert as_lists(fw.k_fold_sequential(rows, n_splits)) == theirs(selection.KFold(n_splits), rows)
    once = selection.ShuffleSplit(1, test_size=0.25, random_state=seed)
    assert as_lists(fw.holdout(rows, test_share=0.25, seed=seed)) == theirs(once, rows)


@given(
    st.integers(3, 40),
    st.integers(2, 5),
    st.integers(0, 4),
    st.none() | st.integers(1, 9),
    st.none() | st.integers(1, 6),
)
def test_time_series_split(rows, n_splits, gap, window, size):
    ours = fw.time_series_split(rows, n_splits, gap=gap, window=window, test_size=size)
    peer = selection.TimeSeriesSplit(n_splits, gap=gap, max_train_size=window, test_size=size)
    if ours.value_or(None):
        assert as_lists(ours) == theirs(peer, rows)
    else:
        with pytest.raises(ValueError, match="samples"):
            theirs(peer, rows)


def test_leaving_one_out():
    groups = list("cabcab")
    assert as_lists(fw.leave_one_out(6)) == theirs(selection.LeaveOneOut(), 6)
    assert as_lists(fw.leave_one_group_out(groups)) == theirs(
        selection.LeaveOneGroupOut(), 6, groups
    )


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_groups_balance_at_least_as_well_on_average():
    random = np.random.RandomState(1)
    found = np.mean([compare(*random_case(random, 10, 60), seed) for seed in range(20)], axis=0)
    assert all(ours <= peer for ours, peer in found)
