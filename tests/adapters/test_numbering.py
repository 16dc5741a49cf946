"""XGBoost demands the labels 0 to k-1. A stand-in refuses others in the same words."""

import numpy as np
import pytest
from returns.result import Success
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import foldwise as fw

X = np.arange(6.0).reshape(-1, 1)


class Demanding(DecisionTreeClassifier):
    def fit(self, x, y, eval_set=None, check_input=True):
        if np.unique(y).tolist() != list(range(len(set(y)))):
            raise ValueError("Invalid classes inferred from unique values of `y`.")
        self.eval_set_ = eval_set
        return super().fit(x, y)


@pytest.mark.parametrize(
    ("estimator", "y"),
    [
        (Demanding(), list("zzaamm")),
        (Demanding(), [3, 3, 1, 1, 2, 2]),
        (make_pipeline(Demanding()), list("zzaamm")),
        (GridSearchCV(Demanding(), {}, cv=2), list("zzaamm")),
    ],
)
def test_labels_are_numbered_and_come_back(estimator, y):
    made = fw.from_probabilistic_estimator(estimator)(X, y).unwrap()(X).unwrap()
    assert list(made) == y
    assert made.scores_for(y[0]).unwrap().tolist() == [1, 1, 0, 0, 0, 0]


def test_validation_rows_are_numbered_alike():
    def trainer(test):
        return fw.from_estimator(
            Demanding(),
            fit_params=lambda rows: {"eval_set": rows.validation.y},
            validation=lambda rows: Success([fw.Fold(np.setdiff1d(range(6), test), test)]),
        )

    assert trainer([0, 4])(X, list("zzaamm")).unwrap().estimator.eval_set_.tolist() == [2, 1]
    assert "stratify the inner split" in str(trainer([2, 3])(X, list("zzaamm")).failure())


def test_numbers_are_not_renumbered_under_a_wrapper_whose_settings_may_name_them():
    search = GridSearchCV(Demanding(), {}, scoring="recall", cv=2)
    assert "np.unique(y, return_inverse=True)" in str(fw.from_estimator(search)(X, [1, 2] * 3))


def test_labels_are_not_renumbered_beside_fixed_validation_rows_that_keep_theirs():
    trainer = fw.from_estimator(Demanding(), fit_params={"eval_set": [(X, [1, 2] * 3)]})
    assert "np.unique(y, return_inverse=True)" in str(trainer(X, [1, 2] * 3).failure())


@pytest.mark.parametrize("grid", [dict, lambda **named: [named]])
def test_class_weights_in_a_grid_are_translated(grid):
    weighted = grid(class_weight=[{"z": 99, "a": 1}], min_samples_leaf=[6])
    search = GridSearchCV(Demanding(), weighted, cv=[(np.arange(6), np.arange(6))])
    assert list(fw.from_estimator(search)(X, list("zaaaaa")).unwrap()(X).unwrap()) == ["z"] * 6


@pytest.mark.filterwarnings("ignore")
def test_a_search_that_could_score_nothing_does_not_crown_its_first_candidate():
    search = GridSearchCV(Demanding(), {}, scoring=make_scorer(recall_score, pos_label="a"), cv=2)
    assert "to_scorer" in str(fw.from_estimator(search)(X, list("ab") * 3).failure())
