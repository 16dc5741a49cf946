import pickle

import lightgbm
import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import foldwise as fw
from tests.evaluation.helpers import halves

X, Y = np.arange(8.0).reshape(-1, 1), list("abababab")


class Remembering(ClassifierMixin, BaseEstimator):
    def fit(self, x, y, **keywords):
        self.rows_, self.keywords_, self.classes_ = x.ravel().tolist(), keywords, np.unique(y)

    def predict(self, x):
        return self.classes_[[0] * len(x)]


def in_halves(rows):
    return fw.k_fold_sequential(len(rows), 2)


def test_constant_keywords_reach_fit():
    trainer = fw.from_estimator(Remembering(), fit_params={"verbose": False})
    assert trainer(X, Y).unwrap().estimator.keywords_ == {"verbose": False}


def test_validation_rows_are_neither_trained_on_nor_tested():
    def keywords(rows):
        aside = rows.validation
        return {
            "own": rows.weights,
            "aside": (aside.x.ravel(), aside.y, aside.weights, aside.groups),
        }

    trainer = fw.from_estimator(Remembering(), fit_params=keywords, validation=in_halves)
    context = fw.RowContext(weights=range(10, 18), groups=list("stuvwxyz"))
    run = fw.evaluate(
        trainer, X, Y, halves(8), {"accuracy": fw.accuracy}, context=context, keep_predictors=True
    )
    first = run.unwrap().results[0]
    fitted = pickle.loads(pickle.dumps(first.predictor)).estimator
    assert (first.test.tolist(), fitted.rows_) == ([0, 1, 2, 3], [4, 5])
    assert fitted.keywords_.keys() == {"own", "aside"}
    assert fitted.keywords_["own"].tolist() == [14, 15]
    assert list(map(list, fitted.keywords_["aside"])) == [[6, 7], ["a", "b"], [16, 17], ["y", "z"]]


@pytest.mark.parametrize(("yes", "no"), [("yes", "no"), (1, 0), (2, 1), (1, -1), ("2", "1")])
def test_lightgbm_stops_early_as_it_does_by_hand_whatever_the_labels(yes, no):
    random = np.random.RandomState(0)
    x = random.normal(size=(400, 2))
    y = np.where(x[:, 0] + random.normal(size=400) > 0, yes, no)

    def stopping(x, y):
        return {"eval_X": x, "eval_y": y, "callbacks": [lightgbm.early_stopping(3, verbose=False)]}

    def model():
        return lightgbm.LGBMClassifier(n_estimators=300, n_jobs=1, verbose=-1)

    trainer = fw.from_probabilistic_estimator(
        model(),
        fit_params=lambda rows: stopping(rows.validation.x, rows.validation.y),
        validation=in_halves,
    )
    ours = trainer(x, y).unwrap()
    theirs = model().fit(x[:200], y[:200] == yes, **stopping(x[200:], y[200:] == yes))
    assert ours.estimator.best_iteration_ == theirs.best_iteration_ < 100
    assert ours(x).unwrap().matrix == pytest.approx(theirs.predict_proba(x))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"fit_params": [1]}, "fit_params must be a dict"),
        ({"fit_params": lambda rows: None}, "fit_params must be a dict"),
        ({"fit_params": lambda rows: 1 / 0}, "fit_params raised ZeroDivisionError"),
        ({"fit_params": lambda rows: {"a": rows.validation}}, "validation is needed"),
        ({"fit_params": {"sample_weight": [2] * 8}}, "and so does context.weights"),
        ({"validation": in_halves}, "nothing uses them"),
        ({"fit_params": lambda rows: {}, "validation": 0.2}, "validation must be a function"),
    ],
)
def test_bad_settings_are_explained(settings, words):
    trainer = fw.from_estimator(DummyRegressor(), **settings)
    assert words in str(trainer(X, range(8), context=fw.RowContext(weights=[1] * 8)).failure())


def test_a_pipeline_is_not_validated_on_rows_that_it_did_not_transform():
    def fitted(model, keyword):
        rows = {"validation": in_halves, "fit_params": lambda it: {keyword: [(it.validation.x, 0)]}}
        return fw.from_estimator(model, **rows)(X, Y)

    scaled = make_pipeline(StandardScaler(), Remembering())
    assert "transform_input" in str(fitted(scaled, "remembering__eval_set").failure())
    assert fitted(make_pipeline(Remembering()), "remembering__eval_set").unwrap()
