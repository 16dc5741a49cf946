"""A user's script: compare three models on the bank marketing calls, with no cast or ignore."""

import sys

import polars as pl
from returns.result import Failure, Result, Success
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import foldwise as fw


def compare(calls: pl.DataFrame) -> Result[fw.Leaderboard, fw.Problem]:
    x, y = calls.select("age", "amount", "duration", "campaign", "previous"), calls["y"]
    trainers = {
        "tree": fw.decision_tree(max_depth=3),
        "logistic": fw.from_estimator(make_pipeline(StandardScaler(), LogisticRegression())),
        "boosting": fw.from_estimator(HistGradientBoostingClassifier(max_iter=20, random_state=0)),
    }
    metrics = {"f1": fw.classification_metric(fw.f1_score, positive=1)}
    return fw.stratified_k_fold(y, 5, seed=0).bind(
        lambda folds: fw.leaderboard(
            {
                name: fw.evaluate(fw.fill_gaps(trainer), x, y, folds, metrics)
                for name, trainer in trainers.items()
            },
            "f1",
            goal="maximise",
        )
    )


if __name__ == "__main__":
    match fw.cases(compare(pl.read_csv(sys.argv[1]))):
        case Success(board):
            print(board)
        case Failure(problem):
            sys.exit(str(problem))
