import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as selection
from sklearn.datasets import make_classification

import foldwise as fw
from tests.evaluation.helpers import as_lists

X, Y = make_classification(60, 5, flip_y=0.3, random_state=0)


@pytest.mark.parametrize(
    ("splitter", "groups"),
    [
        (selection.ShuffleSplit(3, train_size=0.3, random_state=0), None),
        (selection.RepeatedStratifiedKFold(n_repeats=2, random_state=0), None),
        (selection.LeavePGroupsOut(2), np.arange(60) % 4),
        (selection.PredefinedSplit(np.arange(60) % 3 - 1), None),
    ],
)
def test_any_splitter_converts(splitter, groups):
    theirs = [(sorted(train), sorted(test)) for train, test in splitter.split(X, Y, groups)]
    assert as_lists(fw.from_splitter(splitter, X, Y, groups=groups)) == theirs


def test_a_splitter_that_goes_wrong_is_named():
    for splitter in (selection.KFold(61), selection.GroupKFold(), 5):
        assert fw.from_splitter(splitter, X).failure().source == "The splitter"
    assert "train is empty" in str(fw.from_splitter(selection.PredefinedSplit([0] * 60), X))
    shuffled = fw.from_splitter(selection.StratifiedKFold(), pd.DataFrame(X), pd.Series(Y)[::-1])
    assert "another order" in str(shuffled.failure())


def test_folds_keep_their_groups_through_a_splitter_and_a_file(tmp_path):
    groups = np.arange(60) // 5
    folds = fw.from_splitter(selection.GroupKFold(3), X, groups=groups).unwrap()

    def evaluated(folds):
        return fw.evaluate(fw.predict_majority, X, Y, folds, {"m": fw.accuracy}).unwrap()

    fw.save_evaluation(evaluated(folds), tmp_path / "run").unwrap()
    loaded = fw.load_evaluation(tmp_path / "run").unwrap()
    bare = evaluated([fw.Fold(fold.train, fold.test) for fold in folds])
    told = fw.mean_interval(bare, "m", groups=groups)
    assert fw.mean_interval(evaluated(loaded.folds), "m") == told != fw.mean_interval(bare, "m")
