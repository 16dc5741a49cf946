import numpy as np
import pandas as pd
import pytest
from returns.result import Success
from sklearn import metrics
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.tree import DecisionTreeClassifier

import foldwise as fw
from tests.evaluation.helpers import halves

RANDOM = np.random.RandomState(0)
X = RANDOM.normal(size=(40, 3))
NUMBERS = X + RANDOM.normal(size=(40, 3))
MARKS, LABELS = (NUMBERS > 0).astype(int), ["art", "law", "war"]
SETS = [{label for label, mark in zip(LABELS, row, strict=True) if mark} for row in MARKS]
FOLDS = halves(40)
CV = [(fold.train, fold.test) for fold in FOLDS]
ANY = {"any": lambda actual, predicted: Success(0.0)}
TREE = DecisionTreeClassifier(max_depth=2, random_state=0)


def out_of_fold(trainer, y):
    return fw.evaluate(trainer, X, y, FOLDS, ANY).unwrap().out_of_fold().unwrap().predicted


@pytest.mark.parametrize("y", [NUMBERS, NUMBERS.tolist(), pd.DataFrame(NUMBERS, columns=LABELS)])
def test_a_regressor_of_several_outputs_predicts_a_matrix(y):
    theirs = cross_val_predict(LinearRegression(), X, NUMBERS, cv=CV)
    assert out_of_fold(fw.from_estimator(LinearRegression()), y) == pytest.approx(theirs)


def test_a_classifier_of_several_outputs_predicts_a_matrix_but_no_scores():
    theirs = cross_val_predict(TREE, X, MARKS, cv=CV)
    assert out_of_fold(fw.from_estimator(TREE), MARKS).tolist() == theirs.tolist()
    assert "label_sets()" in str(fw.from_probabilistic_estimator(TREE)(X, MARKS).unwrap()(X))


@pytest.mark.parametrize("y", [SETS, fw.label_sets(MARKS, classes=LABELS).unwrap()])
@pytest.mark.parametrize(
    ("adapt", "method", "estimator"),
    [
        (fw.from_estimator, "predict", TREE),
        (fw.from_probabilistic_estimator, "predict_proba", TREE),
        (fw.from_probabilistic_estimator, "predict_proba", MultiOutputClassifier(TREE)),
        (fw.from_probabilistic_estimator, "predict_proba", OneVsRestClassifier(TREE)),
        (fw.from_probabilistic_estimator, "predict_proba", ClassifierChain(TREE)),
        (fw.from_decision_estimator, "decision_function", RidgeClassifier()),
    ],
)
def test_sets_of_labels_go_in_and_come_out(adapt, method, estimator, y):
    evaluation = fw.evaluate(adapt(estimator), X, y, FOLDS, {"loss": fw.hamming_loss}).unwrap()
    marks = cross_val_predict(estimator, X, MARKS, cv=CV)
    assert evaluation.pooled("loss").unwrap() == pytest.approx(metrics.hamming_loss(MARKS, marks))
    if method != "predict":
        fitted = [clone(estimator).fit(X[train], MARKS[train]) for train, _ in CV]
        parts = [getattr(each, method)(X[test]) for each, (_, test) in zip(fitted, CV, strict=True)]
        law = np.concatenate([p[1][:, 1] if isinstance(p, list) else p[:, 1] for p in parts])
        assert evaluation.out_of_fold().unwrap().predicted.scores_for(
            "law"
        ).unwrap() == pytest.approx(law)


def test_an_inner_scorer_is_told_the_labels_of_the_columns():
    def law(actual, predicted):
        return fw.accuracy(*(["law" in row for row in sets] for sets in (actual, predicted)))

    search = GridSearchCV(TREE, {}, scoring=fw.to_scorer(law, goal="maximise"), cv=CV)
    fitted = fw.estimator_of(fw.from_estimator(search)(X, SETS).unwrap()).unwrap()
    right = cross_val_predict(TREE, X, MARKS, cv=CV)[:, 1] == MARKS[:, 1]
    assert fitted.best_score_ == pytest.approx(right.mean())


def test_a_label_that_every_row_or_no_row_has_is_certain():
    y = fw.label_sets([[1, 0, 1], [1, 0, 0]], classes=LABELS).unwrap()
    made = fw.from_probabilistic_estimator(TREE)([[0], [1]], y).unwrap()([[0], [1]]).unwrap()
    assert made.matrix.tolist() == [[1, 0, 1], [1, 0, 0]]


def test_a_label_unseen_in_training_has_probability_zero_but_no_score():
    y = [*SETS[:39], {"new"}]
    chances = out_of_fold(fw.from_probabilistic_estimator(TREE), y).scores_for("new").unwrap()
    assert chances[20:].tolist() == [0] * 20
    raw = fw.from_decision_estimator(RidgeClassifier())(X, SETS).unwrap()(X).unwrap()
    assert raw.scores_for("new").failure().label == "new"


def test_a_classifier_of_one_label_a_row_is_told_how_to_take_sets():
    assert "OneVsRestClassifier" in str(fw.from_estimator(LogisticRegression())(X, SETS).failure())
    assert "fewer than two labels" in str(fw.from_estimator(TREE)(X, [{"art"}] * 40).failure())
