import numpy as np
import pandas as pd
import pytest
from returns.result import Success

import foldwise as fw
from tests.evaluation.helpers import as_lists


def test_a_rare_class_fails_by_name_unless_allowed():
    labels = ["ok"] * 7 + ["fraud"] * 2
    assert fw.stratified_k_fold(labels, 3, seed=0).failure().label == "fraud"
    folds = fw.stratified_k_fold(labels, 3, seed=0, allow_rare=True).unwrap()
    assert sorted(np.count_nonzero(fold.test >= 7) for fold in folds) == [0, 1, 1]


def test_no_fold_is_empty_when_groups_equal_folds():
    labels, groups = [0, 0, 1, 1, 1, 0, 1, 1, 1], [0, 0, 1, 2, 2, 3, 3, 3, 3]
    assert fw.stratified_group_k_fold(labels, groups, 4, seed=0).failure().label == 0
    folds = fw.stratified_group_k_fold(labels, groups, 4, seed=0, allow_rare=True)
    assert sorted(test for _, test in as_lists(folds)) == [[0, 1], [2], [3, 4], [5, 6, 7, 8]]


def test_groups_are_packed_better_than_largest_first():
    groups = np.repeat(range(5), [3, 3, 2, 2, 2])  # Largest first alone gives 7 and 5.
    assert [len(fold.test) for fold in fw.group_k_fold(groups, 2).unwrap()] == [6, 6]


def test_there_must_be_a_group_for_each_fold():
    assert fw.group_k_fold(list("aabb"), 3).failure() == fw.BadSplitCount(3, 2, 2, "groups")
    assert isinstance(fw.leave_one_group_out(["a", "a"]).failure(), fw.BadSplitCount)
    assert fw.group_holdout(["a", "a"], test_share=0.5, seed=0).failure().argument == "groups"


def test_an_unused_category_is_no_group():
    groups = pd.Categorical(list("bcbc"), categories=list("abcd"))
    assert len(fw.leave_one_group_out(groups).unwrap()) == 2
    assert fw.group_k_fold(groups, 3).failure().maximum == 2


def test_labels_and_groups_must_describe_the_same_rows():
    labels = pd.Series([0, 1, 0, 1])
    assert isinstance(
        fw.stratified_group_k_fold(labels, [1, 2, 3], 2, seed=0).failure(), fw.LengthMismatch
    )
    assert "another order" in str(fw.stratified_group_k_fold(labels, labels[::-1], 2, seed=0))


def test_a_million_rows_in_100_000_groups_are_packed_evenly():
    groups = np.arange(1_000_000) % 100_000
    labels = (np.random.RandomState(0).rand(len(groups)) < 0.1).astype(int)
    assert [len(fold.test) for fold in fw.group_k_fold(groups, 5).unwrap()] == [200_000] * 5
    folds = fw.stratified_group_k_fold(labels, groups, 5, seed=0).unwrap()
    assert np.ptp([np.bincount(labels[fold.test]) for fold in folds], axis=0).max() <= 20


@pytest.mark.parametrize(("rows", "share", "size"), [(100, 0.07, 7), (10, 0.21, 3), (2, 1e-12, 1)])
def test_a_holdout_rounds_up(rows, share, size):
    assert len(fw.holdout(rows, test_share=share, seed=0).unwrap()[0].test) == size


def test_a_holdout_must_leave_a_row_to_train_on():
    assert fw.holdout(3, test_share=0.9, seed=0).failure().argument == "test_share"


def test_a_stratified_holdout_names_a_class_that_misses_a_side():
    labels = ["a"] * 9 + ["b"]
    assert fw.stratified_holdout(labels, test_share=0.2, seed=0).failure().label == "b"


def test_repeated_puts_the_folds_of_each_seed_end_to_end():
    def split(seed):
        return fw.k_fold(9, 3, seed=seed)

    assert as_lists(fw.repeated(split, seeds=[5, 2])) == as_lists(split(5)) + as_lists(split(2))
    own = fw.repeated(lambda seed: Success([fw.Fold([9], [seed])]), seeds=range(2))
    assert as_lists(own) == [([9], [0]), ([9], [1])]


@pytest.mark.parametrize("seeds", [[], [1, 1], 3])
def test_repeated_needs_different_seeds(seeds):
    assert fw.repeated(lambda s: fw.k_fold(4, 2, seed=s), seeds=seeds).failure().argument == "seeds"


def test_repeated_reports_a_split_that_goes_wrong():
    assert fw.repeated(lambda seed: fw.k_fold(4, seed, seed=0), seeds=[2, 9]).failure().name == 9
    uneven = fw.repeated(lambda seed: fw.k_fold(4 + seed, 2, seed=0), seeds=[0, 1])
    assert isinstance(uneven.failure(), fw.LengthMismatch)
    junk = fw.repeated(lambda seed: Success(7) if seed else fw.leave_one_out(3), seeds=[0, 1])
    assert junk.failure().argument == "folds"
