import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import model_selection as selection
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification, make_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import foldwise as fw


def pairs(folds):
    return [(fold.train, fold.test) for fold in folds]


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_a_pipeline_on_the_bank_data(data_dir, read):
    table = read(data_dir / "Bank.csv")
    numbers, words = ["age", "amount", "duration"], ["job", "marital", "housing", "month"]
    x, y = table[numbers + words], table["y"]
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers), (OneHotEncoder(), words)
    )
    model = make_pipeline(columns, LogisticRegression(solver="newton-cholesky"))
    metrics = {
        "accuracy": fw.accuracy,
        "f1": fw.classification_metric(fw.f1_score, positive=1),
        "roc_auc": fw.score_metric(fw.roc_auc, positive=1),
    }
    folds = fw.stratified_k_fold(y, 3, seed=0).unwrap()
    ours = fw.evaluate(fw.from_probabilistic_estimator(model), x, y, folds, metrics).unwrap()
    theirs = selection.cross_validate(model, x, y, cv=pairs(folds), scoring=list(metrics))
    for name in metrics:
        assert ours.scores(name).unwrap() == pytest.approx(theirs[f"test_{name}"], rel=1e-12)


def test_a_nested_search():
    x, y = make_regression(60, 20, n_informative=3, noise=60, random_state=0)
    alphas, folds = [0.1, 3, 10, 30, 100], fw.k_fold(60, 4, seed=0).unwrap()
    search = fw.best_of(
        {str(alpha): fw.from_estimator(Ridge(alpha)) for alpha in alphas},
        fw.mean_squared_error,
        goal="minimise",
        split=lambda rows: fw.k_fold(len(rows), 3, seed=1),
    )
    ours = fw.evaluate(search, x, y, folds, {"R2": fw.r2_score}).unwrap()
    inner = selection.KFold(3, shuffle=True, random_state=1)
    grid = selection.GridSearchCV(
        Ridge(), {"alpha": alphas}, cv=inner, scoring="neg_mean_squared_error"
    )
    theirs = selection.cross_validate(
        grid, x, y, cv=pairs(folds), scoring="r2", return_estimator=True
    )
    assert ours.scores("R2").unwrap() == pytest.approx(theirs["test_score"])
    for result, fitted in zip(ours.results, theirs["estimator"], strict=True):
        assert result.choices[0].chosen == str(fitted.best_params_["alpha"])
        assert result.choices[0].score == pytest.approx(-fitted.best_score_)


def test_weighted_least_squares_out_of_fold():
    x, y = make_regression(50, 4, noise=5, random_state=0)
    weights, folds = np.random.RandomState(0).rand(50), fw.k_fold(50, 5, seed=0).unwrap()
    context = fw.RowContext(weights=weights)
    ours = fw.evaluate(fw.linear_regression, x, y, folds, {"R2": fw.r2_score}, context=context)
    theirs = selection.cross_val_predict(
        LinearRegression(), x, y, cv=pairs(folds), params={"sample_weight": weights}
    )
    assert ours.unwrap().out_of_fold().unwrap().predicted == pytest.approx(theirs)


@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize("weighted", [False, True])
def test_trees(depth, weighted):
    # Noisy and shallow, so that no two splits tie: scikit-learn breaks ties at random.
    x, y = make_classification(900, 6, n_informative=4, n_classes=3, flip_y=0.3, random_state=0)
    x, weights = x.astype(np.float32), np.random.RandomState(0).rand(600) if weighted else None
    context = fw.RowContext(weights=weights)
    ours = fw.decision_tree(max_depth=depth)(x[:600], y[:600], context=context).unwrap()
    theirs = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(x[:600], y[:600], weights)
    assert list(ours(x).unwrap()) == theirs.predict(x).tolist()
