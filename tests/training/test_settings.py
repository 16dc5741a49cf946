import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, NuSVC

import foldwise as fw
from foldwise.training.settings import settings_of

raw = fw.from_decision_estimator


def differing(first, second):
    first, second = settings_of(first), settings_of(second)
    return {
        name for name in first | second if repr(first.get(name, ...)) != repr(second.get(name, ...))
    }


def own(x, y):
    return fw.predict_mean(x, y)


def search(**candidates):
    return fw.best_of(candidates, fw.accuracy, goal="maximise", split=lambda rows: ())


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda c: raw(SVC(C=c)), "estimator.C"),
        (lambda c: raw(make_pipeline(SVC(C=c))), "estimator.svc__C"),
        (lambda c: raw(FrozenEstimator(SVC(C=c))), "estimator.estimator"),
        (lambda c: raw(GridSearchCV(SVC(), {"a": [SVC(C=c)]})), "estimator.param_grid"),
        (lambda c: raw(SelectKBest([chi2, own][c - 1])), "estimator.score_func"),
        (lambda c: raw(SVC(), fit_params={"a": c}), "fit_params"),
        (lambda c: [raw, fw.from_estimator][c - 1](SVC()), "response"),
        (lambda c: fw.fill_gaps(raw(SVC(C=c))), "trainer.estimator.C"),
        (lambda c: search(a=own, b=raw(SVC(C=c))), "candidates['b'].estimator.C"),
        (lambda c: fw.cut_at(own, positive=1, threshold=c), "finish.threshold"),
        (lambda c: fw.decision_tree(max_depth=c), "max_depth"),
        (lambda c: [fw.predict_mean, fw.linear_regression][c - 1], "kind"),
    ],
)
def test_the_one_setting_that_differs_is_named(make, name):
    assert differing(make(1), make(1)) == set()
    assert differing(make(1), make(2)) == {name}


def test_another_class_of_estimator_is_named():
    assert "estimator.class" in differing(raw(SVC()), raw(NuSVC()))


def test_a_users_own_function_has_no_settings_at_any_depth():
    assert settings_of(own) == {}
    assert (
        differing(fw.map_inputs(own, np.log), fw.map_inputs(lambda x, y: own(x, y), abs)) == set()
    )
