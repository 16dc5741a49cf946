import pickle

import numpy as np
import pandas as pd
import pytest
from returns.primitives.exceptions import UnwrapFailedError
from sklearn import model_selection as selection
from sklearn.datasets import make_classification
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression

import foldwise as fw
from tests.evaluation.helpers import as_lists

X, Y = make_classification(60, 5, flip_y=0.3, random_state=0)
AUC = fw.score_metric(fw.roc_auc, positive=1)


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


@pytest.mark.parametrize(
    ("metric", "goal", "response", "name"),
    [
        (fw.classification_metric(fw.f1_score, positive=1), "maximise", "predict", "f1"),
        (fw.mean_absolute_error, "minimise", "predict", "neg_mean_absolute_error"),
        (AUC, "maximise", "decision_function", "roc_auc"),
        (
            fw.probability_metric(fw.log_loss, positive=1),
            "minimise",
            "predict_proba",
            "neg_log_loss",
        ),
    ],
)
def test_a_scorer_drives_a_grid_search_as_the_built_in_one_does(metric, goal, response, name):
    scorer = pickle.loads(pickle.dumps(fw.to_scorer(metric, goal=goal, response=response)))
    ours, theirs = (
        selection.GridSearchCV(LogisticRegression(), {"C": [0.01, 10]}, scoring=scoring, cv=3)
        .fit(X, Y, sample_weight=1 + np.arange(60) % 4)
        .cv_results_["mean_test_score"]
        for scoring in (scorer, name)
    )
    assert ours == pytest.approx(theirs)


def test_a_scorer_raises_the_problem_as_scikit_learn_expects():
    scorer = fw.to_scorer(fw.r2_score, goal="maximise")
    with pytest.raises(UnwrapFailedError) as caught:
        scorer(DummyRegressor().fit(X, Y), X, [1] * 60)
    assert isinstance(caught.value.__cause__, fw.Undefined)
