"""Folds for forecasts, and how far ahead their test rows lie."""

import datetime
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import foldwise as fw
from foldwise.splits.horizons import horizons
from tests.laws.test_split_laws import JUNK
from tests.metrics.helpers import refusal


def listed(result):
    return [(fold.train.tolist(), fold.test.tolist()) for fold in result.unwrap()]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"step": 2}, [([0, 1, 2], [3, 4]), ([0, 1, 2, 3, 4], [5, 6])]),
        ({"step": 1, "window": 4}, [([0, 1, 2, 3], [4, 5]), ([1, 2, 3, 4], [5, 6])]),
        ({"step": 4, "window": 2, "initial": 1}, [([0], [1, 2]), ([3, 4], [5, 6])]),
        ({"step": 1, "gap": 2}, [([0, 1], [4, 5]), ([0, 1, 2], [5, 6])]),
        ({"step": 1, "n_splits": 1}, [([0, 1, 2, 3, 4], [5, 6])]),
        ({"step": 10**30}, [([0, 1, 2, 3, 4], [5, 6])]),
    ],
)
def test_worked_folds(settings, expected):
    assert listed(fw.rolling_origin(range(7), horizon=2, **settings)) == expected


@given(
    st.lists(st.integers(0, 11), max_size=20), st.integers(1, 4), st.integers(1, 3), st.randoms()
)
def test_series_that_share_times_are_cut_together_in_any_order(more, horizon, step, random):
    ranks = [*range(12), *more]
    random.shuffle(ranks)
    ranks = np.array(ranks)
    months = pd.date_range("2020", periods=12, freq="MS")[ranks]
    folds = fw.rolling_origin(months, horizon=horizon, step=step).unwrap()
    origins = [12 - horizon - step * back for back in range(len(folds))][::-1]
    for fold, origin in zip(folds, origins, strict=True):
        assert fold.train.tolist() == np.flatnonzero(ranks < origin).tolist()
        assert fold.test.tolist() == [i for i, r in enumerate(ranks) if 0 <= r - origin < horizon]
    ahead = [ranks[f.test] - origin + 1 for f, origin in zip(folds, origins, strict=True)]
    assert horizons(folds, months).unwrap().tolist() == np.concatenate(ahead).tolist()


def test_the_folds_own_what_they_remember():
    times, series = np.array([1, 2, 3, 3]), np.array([*"aaab"])
    folds = fw.rolling_origin(times, horizon=1, step=1, series=series).unwrap()
    times[:], series[:] = 0, "z"
    for kept in (folds, pickle.loads(pickle.dumps(folds))):
        assert (kept.memory.times.tolist(), list(kept.memory.series)) == ([1, 2, 3, 3], [*"aaab"])
        assert kept == [fw.Fold([0, 1], [2, 3])]


def test_faults_are_named():
    def split(times=range(6), **settings):
        return fw.rolling_origin(times, **{"horizon": 2, "step": 1} | settings)

    refusal(split(horizon=4), fw.BadColumn, "6 distinct times", "train on 4", "test 4")
    refusal(split(n_splits=4), fw.BadSplitCount, "4", "3")
    refusal(split(step=0), fw.BadArgument, "step")
    refusal(split(window=datetime.timedelta(days=3)), fw.BadArgument, "counts distinct times")
    refusal(split(series=["a"]), fw.LengthMismatch, "series")
    refusal(split([]), fw.EmptyInput, "times")
    for name in ("times", "horizon", "step", "window", "initial", "gap", "n_splits", "series"):
        for junk in JUNK:
            result = split(**{name: junk})
            assert result.map(list).value_or(None) or isinstance(result.failure(), fw.Problem)


def test_a_horizon_needs_times_and_folds_that_look_ahead():
    refusal(horizons(fw.time_series_split(6, 2).unwrap(), None), fw.BadArgument, "times=")
    refusal(horizons(fw.k_fold_sequential(6, 2).unwrap(), range(6)), fw.FoldFailed, "not after")
