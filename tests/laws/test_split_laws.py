"""What holds of every splitter, on any input."""

import math
import pickle
from datetime import datetime, timedelta
from inspect import signature

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure

import foldwise as fw

SPLITTERS = [
    fw.k_fold,
    fw.k_fold_sequential,
    fw.k_fold_in_order,
    fw.leave_one_out,
    fw.stratified_k_fold,
    fw.group_k_fold,
    fw.stratified_group_k_fold,
    fw.leave_one_group_out,
    fw.folds_from_ids,
    fw.holdout,
    fw.stratified_holdout,
    fw.group_holdout,
    fw.repeated,
    fw.time_series_split,
    fw.timestamp_split,
    fw.purged_k_fold,
]
PARTITIONS, GROUPED = SPLITTERS[:9], [*SPLITTERS[5:9], fw.group_holdout]
JUNK = [
    *(
        None,
        True,
        -1,
        0,
        1.5,
        math.nan,
        math.inf,
        10**30,
        10**400,
        "ab",
        b"a",
        {1},
        {1: 2},
        object(),
    ),
    *([], [None] * 8, [[1, 2]] * 8, [1, "a"] * 4, [math.inf] * 8, [10**400] * 8, [{}] * 8, [1]),
    *(np.array(3), np.zeros((8, 2)), np.arange(8) * 1j, np.ma.masked_all(8), pd.NA, pd.NaT),
    *(timedelta.max, [datetime.max] * 8, np.array([], "M8[s]"), np.timedelta64(1, "ns")),
]


@st.composite
def settings(draw):
    """Arguments by name that suit every splitter: there are always enough distinct values."""
    n_splits = draw(st.integers(2, 5))
    extra = draw(st.lists(st.integers(0, 12), max_size=25))
    groups = draw(st.permutations([*range(n_splits + 1), *extra]))
    rows = len(groups)
    labels = draw(st.lists(st.sampled_from("abc"), min_size=rows, max_size=rows))
    return {
        "n_samples": rows,
        "n_splits": n_splits,
        "order": draw(st.permutations(range(rows))),
        "labels": labels,
        **dict.fromkeys(("groups", "ids", "times", "starts", "ends"), groups),
        "seed": draw(st.integers(0, 2**32 - 1)),
        "test_share": draw(st.floats(0.01, 0.6)),
        "allow_rare": True,
        "split": lambda seed: fw.k_fold(rows, n_splits, seed=seed),
        "seeds": range(2),
    }


def call(splitter, known):
    return splitter(**{name: known[name] for name in signature(splitter).parameters.keys() & known})


def assert_sound(folds, rows):
    assert len(folds)
    for fold in folds:
        train, test = fold.train.tolist(), fold.test.tolist()
        for side in (train, test):
            assert side == sorted(set(side))
            assert 0 <= side[0] <= side[-1] < rows
        assert not set(train) & set(test)


@pytest.mark.parametrize("splitter", SPLITTERS)
@given(known=settings())
def test_folds_are_sound_repeatable_and_portable(splitter, known):
    folds, rows = call(splitter, known).unwrap(), known["n_samples"]
    assert_sound(folds, rows)
    assert folds == call(splitter, known).unwrap() == pickle.loads(pickle.dumps(folds))
    if splitter in PARTITIONS:
        assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(rows))
        assert all(len(fold.train) + len(fold.test) == rows for fold in folds)
    if splitter in GROUPED:
        groups = np.array(known["groups"])
        assert not any(set(groups[fold.train]) & set(groups[fold.test]) for fold in folds)
    if "n_splits" in signature(splitter).parameters:
        assert len(folds) == known["n_splits"]


@given(settings())
def test_stratified_counts_differ_by_at_most_one(known):
    labels, folds = np.array(known["labels"]), call(fw.stratified_k_fold, known).unwrap()
    counts = [[len(f.test), *(sum(labels[f.test] == each) for each in "abc")] for f in folds]
    assert np.ptp(counts, axis=0).max() <= 1


@given(settings())
def test_a_stratified_holdout_takes_each_class_to_within_a_row(known):
    labels, (fold,) = np.array(known["labels"]), call(fw.stratified_holdout, known).unwrap()
    assert len(fold.test) == len(call(fw.holdout, known).unwrap()[0].test)
    for label in "abc":
        fair = sum(labels == label) * len(fold.test) / len(labels)
        assert abs(sum(labels[fold.test] == label) - fair) < 1


@pytest.mark.parametrize("splitter", [fw.stratified_k_fold, fw.stratified_group_k_fold])
@given(known=settings())
def test_renaming_labels_and_groups_changes_nothing(splitter, known):
    renamed = {"labels": [-ord(each) for each in known["labels"]]}
    renamed["groups"] = [f"g{-each}" for each in known["groups"]]
    assert call(splitter, known) == call(splitter, known | renamed)


@given(settings(), st.integers(0, 3), st.integers(1, 6))
def test_training_is_exactly_the_window_before_the_gap(known, gap, window):
    times = np.array(known["times"])
    result = call(fw.timestamp_split, known | {"gap": gap, "window": window})
    tests = [fold.test for fold in call(fw.timestamp_split, known).unwrap()]
    ages = [times[test].min() - gap - times for test in tests]
    expected = [np.flatnonzero((age > 0) & (age <= window)) for age in ages]
    assert all(np.isin(times, times[test]).sum() == len(test) for test in tests)
    assert_made(result, expected, tests)


@given(settings(), st.integers(0, 2), st.data())
def test_purging_drops_exactly_the_rows_that_touch(known, embargo, data):
    starts, rows = np.array(known["starts"]), known["n_samples"]
    ends = starts + data.draw(st.lists(st.integers(0, 2), min_size=rows, max_size=rows))
    result = call(fw.purged_k_fold, known | {"ends": ends, "embargo": embargo})
    tests = [fold.test for fold in call(fw.purged_k_fold, known).unwrap()]
    clear = [(ends < starts[t].min()) | (starts > ends[t].max() + embargo) for t in tests]
    assert_made(result, list(map(np.flatnonzero, clear)), tests)


def assert_made(result, trains, tests):
    sizes = list(map(len, trains))
    if all(sizes):
        assert result.unwrap() == list(map(fw.Fold, trains, tests))
    else:
        assert result.failure().fold == sizes.index(0)


@pytest.mark.parametrize("splitter", SPLITTERS)
def test_junk_in_any_argument_gives_a_sentence_or_sound_folds(splitter):
    known = {"n_samples": 8, "n_splits": 2, "seed": 0, "test_share": 0.5, "labels": [0, 1] * 4}
    known |= dict.fromkeys(("order", "groups", "ids", "times", "starts", "ends"), range(8))
    known |= {"split": lambda seed: fw.k_fold(8, 2, seed=seed), "seeds": [0]}
    for name in signature(splitter).parameters.keys() - {"allow_rare"}:
        for junk in JUNK:
            result = call(splitter, known | {name: junk})
            if isinstance(result, Failure):
                assert isinstance(result.failure(), fw.Problem)
                assert str(result.failure()).endswith("."), (name, junk)
            else:
                assert_sound(result.unwrap(), 8)
