import pickle
from enum import Enum

import numpy as np
import pandas as pd
import pytest
import sklearn
from lightgbm import LGBMClassifier, LGBMRegressor
from returns.result import Success
from sklearn import config_context
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import (
    AdaBoostClassifier,
    AdaBoostRegressor,
    BaggingClassifier,
    StackingClassifier,
)
from sklearn.feature_selection import RFE
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, OneClassSVM
from sklearn.tree import DecisionTreeClassifier

import foldwise as fw
from tests.evaluation.helpers import MAE, halves

X = np.arange(6.0).reshape(-1, 1)
PAIRS = SVC(kernel="linear", decision_function_shape="ovo")


class OwnWrapper:
    """It keeps its model where no convention would look, and swallows any keyword."""

    def __init__(self, model):
        self.parts = {"model": [model]}

    def fit(self, x, y, **ignored):
        self.classes_ = self.parts["model"][0].fit(x, y).classes_

    def predict(self, x):
        return self.parts["model"][0].predict(x)

    def decision_function(self, x):
        return self.parts["model"][0].decision_function(x)


def predicted(trainer, y, **context):
    return trainer(X, y, context=fw.RowContext(**context)).bind(lambda predictor: predictor(X))


def test_each_fold_fits_its_own_clone():
    estimator = LinearRegression()
    before, y = dict(vars(estimator)), [0, 1, 2, 6, 8, 10]
    run = fw.evaluate(fw.from_estimator(estimator), X, y, halves(6), MAE, keep_predictors=True)
    slopes = [result.predictor.estimator.coef_[0] for result in run.unwrap().results]
    assert slopes == pytest.approx([2, 1])
    assert vars(estimator) == before


@pytest.mark.parametrize(
    "pair", [("z", "a"), (True, False), (7, -1), ((1, 2), (0, 1)), tuple(Enum("Side", "UP DOWN"))]
)
def test_probability_columns_are_keyed_by_labels_of_any_type(pair):
    y = [pair[0]] * 2 + [pair[1]] * 4
    made = predicted(fw.from_probabilistic_estimator(DecisionTreeClassifier()), y).unwrap()
    assert list(made) == y
    assert made.scores_for(pair[0]).unwrap().tolist() == [1, 1, 0, 0, 0, 0]


def test_a_class_unseen_in_training_has_probability_zero():
    trainer = fw.from_probabilistic_estimator(DummyClassifier())
    metrics = {"loss": fw.multiclass_log_loss}
    evaluation = fw.evaluate(trainer, X, list("abcbcd"), halves(6), metrics).unwrap()
    pooled = evaluation.out_of_fold().unwrap().predicted
    assert pooled.scores_for("d").unwrap() == pytest.approx([1 / 3] * 3 + [0] * 3)
    assert evaluation.mean("loss").failure().fold == 0


def test_labels_come_from_predict_and_not_from_the_top_score():
    class Contrary(DummyClassifier):
        def predict(self, x):
            return np.ones(len(x), int)

    made = predicted(fw.from_probabilistic_estimator(Contrary()), [0] * 5 + [1]).unwrap()
    assert (list(made), made.matrix[0, 0]) == ([1] * 6, 5 / 6)


def test_decision_scores_serve_either_class():
    y = list("aababb")
    made = predicted(fw.from_decision_estimator(RidgeClassifier()), y).unwrap()
    assert [fw.score_metric(fw.roc_auc, positive=each)(y, made).unwrap() for each in "ab"] == (
        pytest.approx([8 / 9, 8 / 9])
    )


@pytest.mark.parametrize(
    "estimator",
    [
        SVC(decision_function_shape="ovo"),
        GridSearchCV(make_pipeline(SVC(decision_function_shape="ovo")), {}, cv=2),
        GridSearchCV(SVC(), {"decision_function_shape": ["ovo"]}, cv=2),
        RFE(PAIRS),
        BaggingClassifier(PAIRS, 2, bootstrap=False),
        StackingClassifier([("ridge", RidgeClassifier())], PAIRS, cv=2),
        OwnWrapper(PAIRS),
    ],
)
def test_scores_of_pairs_are_not_taken_for_scores_of_classes(estimator):
    x = np.hstack([X, X**2])
    problem = fw.from_decision_estimator(estimator)(x, list("aabbcc")).unwrap()(x).failure()
    assert problem.argument == "decision_function_shape"


@pytest.mark.parametrize(
    "estimator",
    [
        OneVsRestClassifier(PAIRS),
        make_pipeline(RFE(PAIRS), RidgeClassifier()),
        StackingClassifier([("pairs", PAIRS)], RidgeClassifier(), cv=2),
        GridSearchCV(PAIRS, {"decision_function_shape": ["ovr"]}, cv=2),
    ],
)
def test_scores_of_pairs_that_only_feed_another_model_are_no_fault(estimator):
    x, y = np.hstack([X, X**2]), list("aabbcc")
    made = fw.from_decision_estimator(estimator)(x, y).unwrap()(x).unwrap()
    assert made.matrix == pytest.approx(clone(estimator).fit(x, y).decision_function(x))


def test_weights_reach_the_last_step_or_are_refused():
    y, weights = [0, 0, 0, 0, 0, 10], [1, 1, 1, 1, 1, 5]
    nested = make_pipeline(StandardScaler(), make_pipeline(DummyRegressor()))
    for estimator in (DummyRegressor(), nested):
        assert predicted(fw.from_estimator(estimator), y, weights=weights).unwrap()[0] == 5
    refused = predicted(fw.from_estimator(KNeighborsClassifier()), y, weights=weights)
    assert "KNeighborsClassifier.fit has no sample_weight" in str(refused.failure())


@pytest.mark.parametrize(
    ("trainer", "words"),
    [
        (fw.from_estimator(LinearRegression), "must be an instance"),
        (fw.from_estimator(None), "must be an instance"),
        (fw.from_probabilistic_estimator(RidgeClassifier()), "has no predict_proba"),
        (fw.from_decision_estimator(OneClassSVM()), "has no classes_"),
        (fw.from_estimator(SVC(C=-1)), "SVC raised InvalidParameterError"),
    ],
)
def test_an_unusable_estimator_is_explained(trainer, words):
    assert words in str(predicted(trainer, [0, 1] * 3).failure())


@pytest.mark.parametrize(
    "estimator",
    [
        pytest.param(
            BaggingClassifier(KNeighborsClassifier(1), 3, random_state=0),
            marks=pytest.mark.skipif(
                sklearn.__version__.startswith("1.7."), reason="it refuses weights itself"
            ),
        ),
        GridSearchCV(AdaBoostClassifier(n_estimators=1), {}, cv=2),  # It has no routing to ask.
        AdaBoostRegressor(make_pipeline(DummyRegressor()), n_estimators=2, random_state=0),
    ],
)
def test_weights_that_a_wrapper_can_use_are_not_refused(estimator):
    y, weights = [0, 1] * 3, np.array([1.0, 9] * 3)
    by_hand = clone(estimator).fit(X, y, sample_weight=weights).predict(X).tolist()
    assert list(predicted(fw.from_estimator(estimator), y, weights=weights).unwrap()) == by_hand


def test_a_model_that_declines_the_weights_is_not_given_them():
    with config_context(enable_metadata_routing=True):
        trainer = fw.from_estimator(DummyRegressor().set_fit_request(sample_weight=False))
        assert "declines them" in str(predicted(trainer, range(6), weights=[1] * 6).failure())


def test_changing_an_estimator_or_a_search_afterwards_changes_no_trainer():
    estimator, keywords = DummyRegressor(strategy="constant", constant=1), {}
    candidates = {"one": fw.from_estimator(estimator, fit_params=keywords)}
    search = fw.best_of(candidates, fw.max_error, split=lambda rows: Success(halves(6)))
    estimator.set_params(constant=2)
    keywords["unknown"] = True
    candidates["three"] = fw.predict_constant(3)
    assert list(predicted(search, [3] * 6).unwrap()) == [1] * 6


@pytest.mark.filterwarnings("ignore:Since FrozenEstimator")
def test_a_frozen_model_needs_no_weights():
    y, weights = [0, 1] * 3, [1, 9] * 3
    frozen = FrozenEstimator(KNeighborsClassifier(6).fit(X, y))
    trainer = fw.from_probabilistic_estimator(
        CalibratedClassifierCV(frozen, method="isotonic", cv=2)
    )
    assert predicted(trainer, y, weights=weights).unwrap().matrix[0] == pytest.approx([0.1, 0.9])


def test_weights_are_not_given_to_keywords_that_may_swallow_them():
    refused = predicted(fw.from_estimator(OwnWrapper(SVC())), [0, 1] * 3, weights=[1] * 6)
    assert "OwnWrapper.fit has no sample_weight" in str(refused.failure())


def test_groups_reach_a_splitter_of_the_users_own():
    class ByGroup:
        get_n_splits = staticmethod(LeaveOneGroupOut().get_n_splits)
        split = staticmethod(LeaveOneGroupOut().split)

    trainer = fw.from_estimator(GridSearchCV(DummyClassifier(), {}, cv=ByGroup()))
    predictor = trainer(X, [0, 1] * 3, context=fw.RowContext(groups=list("aabbcc"))).unwrap()
    assert predictor.estimator.n_splits_ == 3


@pytest.mark.parametrize(
    "kind",
    [
        Enum("Side", "A B"),
        Enum("Side", "A B", type=int),
        Enum("Side", {"A": "b", "B": "a"}, type=str),
    ],
)
def test_settings_that_name_a_label_mean_that_label(kind):
    y = [kind.A] + [kind.B] * 5
    favouring = DecisionTreeClassifier(min_samples_leaf=6, class_weight={kind.A: 99, kind.B: 1})
    assert all(label is kind.A for label in predicted(fw.from_estimator(favouring), y).unwrap())

    recall = fw.to_scorer(fw.classification_metric(fw.recall, positive=kind.A), goal="maximise")
    once = [(np.arange(6), np.arange(6))]
    search = GridSearchCV(
        DecisionTreeClassifier(), {"min_samples_leaf": [6, 1]}, scoring=recall, cv=once
    )
    scores = fw.from_estimator(search)(X, y).unwrap().estimator.cv_results_["mean_test_score"]
    assert scores.tolist() == [0, 1]


def test_the_fitted_estimator_is_reached_through_any_combinators():
    def in_halves(rows):
        return fw.k_fold_sequential(len(rows), 2)

    candidates = {
        "mean": fw.from_estimator(DummyRegressor()),
        "line": fw.from_estimator(LinearRegression()),
    }
    search = fw.best_of(candidates, fw.max_error, goal="minimise", split=in_halves)
    trainer = fw.map_predictions(fw.fill_gaps(search), np.round)
    x = np.arange(8.0).reshape(-1, 1)
    kept = fw.evaluate(trainer, x, 3 * x.ravel(), halves(8), MAE, keep_predictors=True).unwrap()
    predictor = pickle.loads(pickle.dumps(kept.results[0].predictor))
    assert fw.estimator_of(predictor, LinearRegression).unwrap().coef_ == pytest.approx([3])
    assert fw.estimator_of(predictor).unwrap().coef_ == pytest.approx([3])
    assert "a fitted LinearRegression, not a SVC" in str(fw.estimator_of(predictor, SVC))
    assert "must be a class" in str(fw.estimator_of(predictor, SVC()))
    assert "keep_predictors=True" in str(fw.estimator_of(None))
    assert "no fitted estimator" in str(fw.estimator_of(fw.predict_mean(X, range(6)).unwrap()))


def test_lightgbm_scores_as_it_does_when_fitted_by_hand():
    random = np.random.RandomState(0)
    x = pd.DataFrame({"a": random.rand(200), "b": pd.Categorical(random.choice(list("uv"), 200))})
    number, weights = x["a"] + random.rand(200), random.rand(200)
    y, folds = np.where(number > 1, "yes", "no"), halves(200)
    settings = {"n_estimators": 5, "n_jobs": 1, "verbose": -1}
    model, auc = LGBMClassifier(**settings), {"AUC": fw.score_metric(fw.roc_auc, positive="yes")}
    trainer, context = fw.from_probabilistic_estimator(model), fw.RowContext(weights=weights)
    ours = fw.evaluate(trainer, x, y, folds, auc, context=context).unwrap()
    line = fw.evaluate(fw.from_estimator(LGBMRegressor(**settings)), x, number, folds, MAE).unwrap()
    train, test = folds[0].train, folds[0].test
    fitted = clone(model).fit(x.iloc[train], y[train], sample_weight=weights[train])
    theirs = roc_auc_score(y[test], fitted.predict_proba(x.iloc[test])[:, 1])
    assert ours.scores("AUC").unwrap()[0] == pytest.approx(theirs)
    by_hand = LGBMRegressor(**settings).fit(x.iloc[train], number[train]).predict(x.iloc[test])
    assert line.results[0].predicted.tolist() == by_hand.tolist()


def test_a_regressor_with_an_empty_list_of_classes_predicts_numbers():
    class LikeCatBoost(LinearRegression):
        classes_ = np.array([])

    model = fw.from_estimator(LikeCatBoost())(X, X[:, 0] / 4).unwrap()
    assert model([[1], [3]]).unwrap() == pytest.approx([0.25, 0.75])
    assert fw.to_scorer(fw.max_error)(model.estimator, [[1]], [1.0]) == pytest.approx(-0.75)
