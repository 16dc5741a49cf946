"""The figures in chapter 11 of k2works' getting-started-machine-learning.

Gaps are filled before splitting, which leaks, only because that is how the figures were made.
"""

import json

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import foldwise as fw

RATES = {
    "accuracy": fw.accuracy,
    "precision": fw.classification_metric(fw.precision, positive=1),
    "recall": fw.classification_metric(fw.recall, positive=1),
    "F1": fw.classification_metric(fw.f1_score, positive=1),
}
ERRORS = {"RMSE": fw.root_mean_squared_error, "MAE": fw.mean_absolute_error}
TREE = fw.decision_tree(max_depth=2)


@pytest.fixture(scope="module")
def survived(data_dir):
    table = pd.read_csv(data_dir / "Survived.csv")
    x = table[["Pclass", "Age"]].assign(male=table["Sex"] == "male")
    return x.fillna({"Age": x["Age"].mean()}), table["Survived"]


@pytest.fixture(scope="module")
def cinema(data_dir):
    table = pd.read_csv(data_dir / "cinema.csv")
    x = table[["SNS1", "SNS2", "actor", "original"]]
    return x.fillna(x.mean()), table["sales"]


@pytest.fixture(scope="module")
def folds_of(data_dir):
    orders = json.loads((data_dir / "row_orders.json").read_text())

    def folds(edition, rows):
        java = fw.java_order(rows, seed=0).unwrap()
        return fw.k_fold_in_order(
            java if edition == "java" else orders[edition][str(rows)], 5
        ).unwrap()

    return folds


@pytest.mark.parametrize(
    ("edition", "rates", "errors"),
    [
        ("java", [0.7811, 0.7759, 0.6306, 0.6833], [405.77, 321.53]),
        ("dotnet", [0.7800, 0.8114, 0.5736, 0.6587], [392.75, 314.71]),
        ("rust", [0.7755, 0.8052, 0.5649, 0.6541], [409.05, 324.82]),
    ],
)
def test_the_means(survived, cinema, folds_of, edition, rates, errors):
    tree = fw.evaluate(TREE, *survived, folds_of(edition, 891), RATES).unwrap()
    assert [round(tree.mean(name).unwrap(), 4) for name in RATES] == rates
    line = fw.evaluate(fw.linear_regression, *cinema, folds_of(edition, 100), ERRORS).unwrap()
    assert [round(line.mean(name).unwrap(), 2) for name in ERRORS] == errors


def test_file_order(cinema):
    folds = fw.k_fold_sequential(100, 5).unwrap()
    scores = fw.cross_validate(fw.linear_regression, *cinema, folds, ERRORS["RMSE"]).unwrap()
    assert round(sum(scores) / 5, 2) == 410.42


def test_the_dotnet_ranges(survived, folds_of):
    tree = fw.evaluate(TREE, *survived, folds_of("dotnet", 891), RATES).unwrap()
    ends = [end(name) for name in ("accuracy", "recall") for end in (tree.minimum, tree.maximum)]
    assert [round(end.unwrap(), 3) for end in ends] == [0.753, 0.798, 0.415, 0.746]


def test_the_first_rust_fold(survived, folds_of):
    def held_out(trainer):
        first = folds_of("rust", 891)[:1]
        return fw.evaluate(trainer, *survived, first, RATES).unwrap().out_of_fold().unwrap()

    tree = held_out(TREE)
    counts = fw.confusion_matrix(tree.actual, tree.predicted, positive=1).unwrap()
    assert counts == fw.ConfusionMatrix(34, 9, 30, 106)
    unpenalised = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10)
    logistic = held_out(fw.from_probabilistic_estimator(unpenalised))
    # Some BLAS builds score identical rows 1e-16 apart, which adds a point to the curve. The
    # fold's 121 different rows score at least 1e-4 apart, so rounding joins only identical ones.
    scores = logistic.predicted.scores_for(1).unwrap().round(10)
    curve = fw.roc_curve(logistic.actual, scores, positive=1).unwrap()
    assert (len(curve), round(fw.auc(curve), 4)) == (122, 0.8503)
