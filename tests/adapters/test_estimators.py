from enum import Enum

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import foldwise as fw
from tests.evaluation.helpers import MAE, halves

X = np.arange(6.0).reshape(-1, 1)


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
    ],
)
def test_scores_of_pairs_are_not_taken_for_scores_of_classes(estimator):
    problem = predicted(fw.from_decision_estimator(estimator), list("aabbcc")).failure()
    assert problem.argument == "decision_function_shape"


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
        (fw.from_estimator(SVC(C=-1)), "SVC raised InvalidParameterError"),
    ],
)
def test_an_unusable_estimator_is_explained(trainer, words):
    assert words in str(predicted(trainer, [0, 1] * 3).failure())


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
