import pickle

import numpy as np
import pytest
import sklearn
from returns.primitives.exceptions import UnwrapFailedError
from returns.result import Success
from sklearn import config_context
from sklearn import model_selection as selection
from sklearn.datasets import make_classification
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import (
    LogisticRegression,
    LogisticRegressionCV,
    RidgeClassifier,
    RidgeClassifierCV,
)
from sklearn.metrics import get_scorer
from sklearn.multiclass import OneVsRestClassifier

import foldwise as fw
from foldwise.metrics.core.traits import declare

X, Y = make_classification(60, 5, flip_y=0.3, random_state=0)
AUC = fw.score_metric(fw.roc_auc, positive=1)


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


WEIGHTS = 1.0 + 9 * (np.arange(60) % 4 == 0)
F1 = fw.classification_metric(fw.f1_score, positive=1)


def searched(scoring, **params):
    model = LogisticRegression().set_fit_request(sample_weight=True)
    search = selection.GridSearchCV(
        model, {"fit_intercept": [True, False]}, scoring=scoring, cv=2, refit=False
    )
    results = search.fit(X, Y, **params).cv_results_
    return results.get("mean_test_score", results.get("mean_test_one"))


@pytest.mark.parametrize("request_", [True, False, "other"])
def test_under_routing_a_scorer_gets_the_weights_that_it_asks_for(request_):
    params = {"sample_weight": WEIGHTS} | ({"other": WEIGHTS[::-1]} if request_ == "other" else {})
    ours = fw.to_scorer(fw.accuracy, goal="maximise")
    ours = ours if request_ is True else ours.set_score_request(sample_weight=request_)
    with config_context(enable_metadata_routing=True):
        theirs = searched(
            get_scorer("accuracy").set_score_request(sample_weight=request_), **params
        )
        assert searched(ours, **params) == pytest.approx(theirs)
        assert searched({"one": ours}, **params) == pytest.approx(theirs)


@pytest.mark.parametrize("routed", [False, True])
def test_a_scorer_tunes_a_threshold_as_the_built_in_one_does(routed):
    with config_context(enable_metadata_routing=routed):
        model, built_in, params = LogisticRegression(), get_scorer("f1"), {}
        if routed:
            model.set_fit_request(sample_weight=True)
            built_in, params = (
                built_in.set_score_request(sample_weight=True),
                {"sample_weight": WEIGHTS},
            )
        ours, theirs = (
            selection.TunedThresholdClassifierCV(model, scoring=scoring, cv=2, thresholds=9).fit(
                X, Y, **params
            )
            for scoring in (fw.to_scorer(F1, goal="maximise"), built_in)
        )
    assert ours.best_threshold_ == pytest.approx(theirs.best_threshold_)
    assert ours.best_score_ == pytest.approx(theirs.best_score_)


@pytest.mark.filterwarnings("ignore::FutureWarning")  # Defaults that this test does not touch.
def test_a_scorer_serves_a_model_that_searches_for_itself_unless_that_may_recode(monkeypatch):
    def scores(scoring, y):
        return LogisticRegressionCV(Cs=3, cv=2, scoring=scoring).fit(X, y).scores_.popitem()[1]

    if sklearn.__version__.startswith(("1.8.", "1.9.")):
        assert scores(fw.to_scorer(F1), Y) == pytest.approx(scores("f1", Y))
        assert scores(fw.to_scorer(F1), Y + 1) == pytest.approx(scores("f1", 1 - Y))
        monkeypatch.setattr(sklearn, "__version__", "1.7.2")  # It hands over -1 and 1.
    with pytest.raises(UnwrapFailedError) as caught:
        scores(fw.to_scorer(F1), 2 * Y - 1)
    assert "codes in place of your labels" in str(caught.value.__cause__)


def test_a_scorer_is_not_left_to_take_codes_for_labels():
    y = Y + (X[:, 0] > 0) + 1
    ridge = fw.from_estimator(RidgeClassifierCV(scoring=fw.to_scorer(F1)))
    assert "codes in place of your labels" in str(ridge(X, y).failure())
    search = selection.GridSearchCV(RidgeClassifier(), {}, scoring=fw.to_scorer(F1), cv=2)
    voting = fw.from_estimator(VotingClassifier([("search", search)]))
    assert "VotingClassifier numbers from 0" in str(voting(X, Y + 1).failure())
    assert set(voting(X, Y).unwrap()(X).unwrap()) == {0, 1}
    assert set(fw.from_estimator(search)(X, Y + 1).unwrap()(X).unwrap()) == {1, 2}


def test_a_scorer_of_scores_cannot_tune_a_threshold():
    scorer = fw.to_scorer(AUC, goal="maximise", response="predict_proba")
    with pytest.raises(UnwrapFailedError) as caught:
        selection.TunedThresholdClassifierCV(LogisticRegression(), scoring=scorer, cv=2).fit(X, Y)
    assert "tune_threshold" in str(caught.value.__cause__)


def test_a_scorer_reads_an_indicator_matrix_as_sets():
    y = np.column_stack([Y, X[:, 0] > 0]).astype(int)
    model = OneVsRestClassifier(LogisticRegression()).fit(X, y)
    ours = fw.to_scorer(fw.macro_average(fw.f1_score), goal="maximise")
    assert ours(model, X, y) == pytest.approx(get_scorer("f1_macro")(model, X, y))


def test_a_scorer_takes_its_goal_from_the_metric_and_notes_a_contrary_one():
    def loss(actual, predicted):
        return Success(2.0)

    model = DummyRegressor().fit(X, Y)
    with pytest.raises(UnwrapFailedError) as caught:
        fw.to_scorer(loss)(model, X, Y)
    assert caught.value.__cause__.argument == "goal"
    declared = declare(goal="minimise")(loss)
    assert fw.to_scorer(declared)(model, X, Y) == -2
    assert fw.to_scorer(declared, goal="maximize")(model, X, Y) == 2
    assert "A lower loss is better" in repr(fw.to_scorer(declared, goal="maximize"))


@pytest.mark.filterwarnings("ignore::UserWarning")  # All that scikit-learn does about it.
def test_a_search_that_scored_no_candidate_fails():
    search = selection.GridSearchCV(RidgeClassifier(), {}, scoring=fw.to_scorer(F1), cv=2)
    assert "could score no candidate" in str(fw.from_estimator(search)(X, Y + 2).failure())
