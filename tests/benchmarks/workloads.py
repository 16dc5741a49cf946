"""What the benchmark runs: for each job, every library's call on its own native input."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import polars_ds as pds
import rapidstats
import scors
from returns.result import Success
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_validate

import foldwise as fw

F1 = fw.classification_metric(fw.f1_score, positive=1)


@dataclass(frozen=True)
class Race:
    """Calls that must agree within `tolerance`. Yardsticks are timed, but answer nothing."""

    ours: object
    peers: dict
    yardsticks: dict | None = None
    tolerance: float = 1e-9


def binary(rows):
    generator = np.random.default_rng(0)
    actual = generator.integers(2, size=rows)
    scores = generator.normal(size=rows) + actual
    return actual, (scores > 0.5).astype(np.int64), scores


def binary_f1(rows):
    actual, predicted, _ = binary(rows)
    frame = pl.DataFrame({"a": actual == 1, "p": predicted == 1})
    numbers = pl.DataFrame({"a": actual, "p": predicted})
    return Race(
        lambda: F1(actual, predicted).unwrap(),
        {
            "scikit-learn": lambda: metrics.f1_score(actual, predicted),
            "rapidstats": lambda: rapidstats.metrics.confusion_matrix(frame["a"], frame["p"]).fbeta,
            "polars-ds": lambda: numbers.select(
                pds.query_confusion_matrix("a", "p", all_metrics=True)
            ).item()["f1"],
        },
    )


def macro_f1(rows):
    generator = np.random.default_rng(0)
    actual = generator.integers(10, size=rows)
    predicted = np.where(generator.random(rows) < 0.7, actual, generator.integers(10, size=rows))
    macro = fw.macro_average(fw.f1_score)
    peer = partial(metrics.f1_score, actual, predicted, average="macro")
    return Race(lambda: macro(actual, predicted).unwrap(), {"scikit-learn": peer})


def text_f1(container, rows):
    actual, predicted = (
        container(np.array(["ok", "fraud"])[each].tolist()) for each in binary(rows)[:2]
    )
    f1 = fw.classification_metric(fw.f1_score, positive="fraud")
    peer = partial(metrics.f1_score, actual, predicted, pos_label="fraud")
    return Race(lambda: f1(actual, predicted).unwrap(), {"scikit-learn": peer})


def roc_auc(rows):
    actual, _, scores = binary(rows)
    narrow, frame = actual.astype(np.uint8), pl.DataFrame({"a": actual == 1, "s": scores})
    unsigned = frame.cast({"a": pl.UInt32})
    return Race(
        lambda: fw.roc_auc(actual, scores, positive=1).unwrap(),
        {
            "scikit-learn": lambda: metrics.roc_auc_score(actual, scores),
            "rapidstats": lambda: rapidstats.metrics.roc_auc(frame["a"], frame["s"]),
            "polars-ds": lambda: unsigned.select(pds.query_roc_auc("a", "s")).item(),
            "scors": lambda: scors.roc_auc(narrow, scores),
        },
        {"np.sort": lambda: np.sort(scores)},
    )


def average_precision(rows):
    actual, _, scores = binary(rows)
    narrow, frame = actual.astype(np.uint8), pl.DataFrame({"a": actual == 1, "s": scores})
    unsigned = frame.cast({"a": pl.UInt32})
    return Race(
        lambda: fw.average_precision(actual, scores, positive=1).unwrap(),
        {
            "scikit-learn": lambda: metrics.average_precision_score(actual, scores),
            "rapidstats": lambda: rapidstats.metrics.average_precision(frame["a"], frame["s"]),
            "polars-ds": lambda: unsigned.select(pds.query_binary_metrics("a", "s")).item()[
                "avg_precision"
            ],
            "scors": lambda: scors.average_precision(narrow, scores),
        },
        {"np.sort": lambda: np.sort(scores)},
        tolerance=1e-6,
    )


def regression(name, rows):
    generator = np.random.default_rng(0)
    actual = generator.normal(size=rows)
    predicted = actual + generator.normal(size=rows) / 2
    frame = pl.DataFrame({"a": actual, "p": predicted})
    query = {
        "mean_squared_error": pds.query_l2,
        "mean_absolute_error": pds.query_l1,
        "r2_score": pds.query_r2,
    }[name]
    peers = {
        "scikit-learn": partial(getattr(metrics, name), actual, predicted),
        "polars-ds": lambda: frame.select(query("a", "p")).item(),
    }
    if name != "mean_absolute_error":
        peers["rapidstats"] = partial(
            getattr(rapidstats.metrics, name.removesuffix("_score")), frame["a"], frame["p"]
        )
    return Race(lambda: getattr(fw, name)(actual, predicted).unwrap(), peers)


def ends(interval):
    return interval.unwrap().low, interval.unwrap().high


def bootstrap_f1(rows):
    actual, predicted, _ = binary(rows)
    columns, peer = (
        (pl.Series(actual == 1), pl.Series(predicted == 1)),
        rapidstats.Bootstrap(1000, seed=0),
    )
    return Race(
        lambda: ends(fw.confidence_interval(F1, actual, predicted, method="percentile")),
        {"rapidstats": lambda: peer.confusion_matrix(*columns).fbeta[::2]},
        tolerance=0.3 / rows**0.5,
    )


def bootstrap_auc(rows):
    actual, _, scores = binary(rows)
    columns, peer = (pl.Series(actual == 1), pl.Series(scores)), rapidstats.Bootstrap(1000, seed=0)
    return Race(
        lambda: ends(
            fw.confidence_interval(fw.roc_auc, actual, scores, positive=1, method="percentile")
        ),
        {"rapidstats": lambda: peer.roc_auc(*columns)[::2]},
        tolerance=0.3 / rows**0.5,
    )


def evaluate(rows):
    y, _, scores = binary(rows)
    x, folds = scores[:, np.newaxis], fw.k_fold(rows, 5, seed=0).unwrap()
    pairs, dummy = (
        [(fold.train, fold.test) for fold in folds],
        DummyClassifier(strategy="constant", constant=1),
    )
    rates = {"precision": fw.precision, "recall": fw.recall, "f1": fw.f1_score}
    named = {"accuracy": fw.accuracy} | {
        name: fw.classification_metric(rate, positive=1) for name, rate in rates.items()
    }

    def ours():
        made = fw.evaluate(fw.from_estimator(dummy), x, y, folds, named).unwrap()
        return [made.scores(name).unwrap() for name in named]

    def peer():
        made = cross_validate(dummy, x, y, cv=pairs, scoring=list(named))
        return [made[f"test_{name}"] for name in named]

    return Race(ours, {"scikit-learn": peer})


def heavy_trainer(x, y):
    """Pure Python, on one core, in time proportional to its rows."""
    share = sum(sum(range(120)) > 0 and label for label in y.tolist()) / len(y)
    return Success(lambda rows: Success((rows[:, 0] > share).astype(int)))


def parallel(n_splits, rows):
    y, _, scores = binary(rows)
    x, folds = scores[:, np.newaxis], fw.k_fold(rows, n_splits, seed=0).unwrap()

    def run(n_jobs):
        return (
            fw.evaluate(heavy_trainer, x, y, folds, {"f1": F1}, n_jobs=n_jobs)
            .unwrap()
            .scores("f1")
            .unwrap()
        )

    return Race(partial(run, 2), {"serial": partial(run, 1)}, tolerance=0)


TEXT = {"array": np.array, "pandas": pd.Series, "polars": pl.Series, "list": list}

# Each job, and the numbers of rows at which it is raced.
JOBS = {
    "binary F1": (binary_f1, [10**3, 10**6, 10**7]),
    "macro F1": (macro_f1, [10**6]),
    **{f"text F1, {name}": (partial(text_f1, make), [10**6]) for name, make in TEXT.items()},
    "ROC AUC": (roc_auc, [10**3, 10**6, 10**7]),
    "average precision": (average_precision, [10**6, 10**7]),
    "MSE": (partial(regression, "mean_squared_error"), [10**7]),
    "MAE": (partial(regression, "mean_absolute_error"), [10**7]),
    "R2": (partial(regression, "r2_score"), [10**7]),
    "bootstrap F1": (bootstrap_f1, [10**5]),
    "bootstrap AUC": (bootstrap_auc, [10**5]),
    "evaluate": (evaluate, [10**6]),
    "n_jobs=2, 5 folds": (partial(parallel, 5), [10**6]),
    "n_jobs=2, 6 folds": (partial(parallel, 6), [10**6]),
}
