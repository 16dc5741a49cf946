"""Calls that a type checker must accept, and calls (marked "wrong") that it must reject.

This file is checked, never run. Each wrong call stays on one line.
"""

from collections.abc import Sequence
from typing import assert_never, assert_type

import numpy as np
import numpy.typing as npt
import pandas as pd
import polars as pl
from returns.result import Failure, Result, Success

import foldwise as fw

Rows = list[list[float]]
Scored = Result[float, fw.Problem]
Flat = np.ndarray[tuple[int], np.dtype[np.int64]]

tree = fw.decision_tree(max_depth=2)
line = fw.linear_regression
likely = fw.from_probabilistic_estimator(object())
raw = fw.from_decision_estimator(object())
f1 = fw.classification_metric(fw.f1_score, positive=1)
auc = fw.score_metric(fw.roc_auc, positive=1)
loss = fw.probability_metric(fw.log_loss, positive=1)


def own(actual: fw.Column[float], predicted: fw.Column[float]) -> Scored:
    return fw.max_error(actual, predicted)


def own_score(actual: fw.Column[int], scores: fw.Column[float], *, positive: int) -> Scored:
    return fw.roc_auc(actual, scores, positive=positive)


def plain(x: Rows, y: fw.Column[float]) -> Result[fw.Predictor[Rows, fw.Column[float]], fw.Problem]:
    return fw.predict_mean(x, y)


def unchanged(x: Rows) -> Rows:
    return x


def thirds(rows: fw.TrainingRows) -> Result[Sequence[fw.Fold], fw.Problem]:
    return fw.group_k_fold(rows.groups, 3)


def results(ints: list[int], texts: list[str], reals: list[float]) -> None:
    match fw.cases(fw.accuracy(ints, ints)):
        case Success(value):
            assert_type(value, float)
        case Failure(problem):
            assert_type(problem, fw.Problem)
        case other:
            assert_never(other)

    fw.accuracy("110", "100")  # wrong
    fw.accuracy({1, 0}, ints)  # wrong
    _ = fw.accuracy(ints, ints) + 1.0  # wrong
    fw.roc_auc(ints, texts, positive=1)  # wrong
    _ = fw.roc_curve(ints, reals, positive=1).unwrap()[0].threshold + 1.0  # wrong
    fw.confusion_matrix(ints, ints)  # wrong


def containers(
    folds: Sequence[fw.Fold],
    frame: pd.DataFrame,
    polar: pl.DataFrame,
    array: npt.NDArray[np.float64],
    flat: Flat,
) -> None:
    fw.evaluate(likely, frame, frame["y"], folds, {"auc": auc, "loss": fw.multiclass_log_loss})
    fw.evaluate(likely, polar, polar["y"], folds, {"auc": fw.one_vs_rest(fw.roc_auc), "f1": f1})
    fw.evaluate(line, array, array, folds, {"mae": fw.mean_absolute_error})
    fw.evaluate(line, array, flat, folds, {"mae": fw.mean_absolute_error})
    fw.evaluate(likely, array, flat, folds, {"f1": f1, "auc": auc})
    fw.roc_auc(flat, flat, positive=1)
    fw.Fold(flat, flat)
    fw.hamming_loss([{"a"}], [{"b"}])
    fw.macro_average(fw.f_beta(2))([{"a"}], [{"b"}])


def predictions(x: Rows, y: list[int], texts: list[str], folds: Sequence[fw.Fold]) -> None:
    metrics = {"accuracy": fw.accuracy, "f1": f1, "auc": auc, "loss": loss}
    fw.evaluate(likely, x, y, folds, metrics)
    evaluation = fw.evaluate(likely, x, y, folds, {"auc": auc}).unwrap()
    assert_type(evaluation, fw.Evaluation[int, fw.Probabilities[int]])
    evaluation.with_metric("loss", loss).bind(fw.with_intervals)
    fw.evaluate(raw, x, y, folds, {"auc": auc, "own": fw.score_metric(own_score, positive=1)})
    trainers = {"tree": tree, "majority": fw.predict_majority, "likely": likely}
    runs = {name: fw.evaluate(each, x, y, folds, {"f1": f1}) for name, each in trainers.items()}
    fw.leaderboard(runs, "f1", goal="maximise")
    fw.summarise_batches(f1, [(y, y)]).bind(f1.finish)
    fw.summarise_batches(fw.confusion_table, [(y, y)])
    of_text = fw.classification_metric(fw.precision, positive="1")

    fw.cross_validate(tree, x, texts, folds, fw.mean_squared_error)  # wrong
    fw.cross_validate(line, x, texts, folds, fw.accuracy)  # wrong
    fw.cross_validate(tree, x, y, folds, of_text)  # wrong
    fw.cross_validate(tree, x, texts, folds, f1)  # wrong
    fw.cross_validate(tree, x, y, folds, auc)  # wrong
    fw.cross_validate(raw, x, y, folds, loss)  # wrong
    fw.cross_validate(tree, x, y, folds, fw.precision)  # wrong
    fw.cross_validate(tree, x, y, fw.k_fold(10, 5, seed=0), f1)  # wrong
    fw.evaluate(raw, x, y, folds, {"loss": fw.multiclass_log_loss})  # wrong
    fw.leaderboard(runs, "f1", goal="best")  # wrong


def combinators(x: Rows, y: list[int], texts: list[str], folds: Sequence[fw.Fold]) -> None:
    filled = fw.fill_gaps(tree)
    search = fw.best_of(
        {"a": tree, "b": fw.predict_majority}, fw.accuracy, goal="maximise", split=thirds
    )
    tuned = fw.tune_threshold(likely, fw.f1_score, positive=1, goal="maximise", split=thirds)
    fw.evaluate(search, x, y, folds, {"f1": f1}, context=fw.RowContext(groups=texts))
    fw.cross_validate(
        fw.best_of({"a": likely}, auc, goal="maximise", split=thirds), x, y, folds, loss
    )
    fw.cross_validate(filled, x, y, folds, f1)
    fw.cross_validate(tuned, x, y, folds, loss)
    fw.cross_validate(fw.fill_gaps(likely), x, y, folds, loss)
    fw.cross_validate(fw.map_inputs(tree, unchanged), x, y, folds, f1)
    fw.cross_validate(fw.cut_at(likely, positive=1, threshold=0.2), x, y, folds, loss)

    fw.cross_validate(filled, x, y, folds, auc)  # wrong
    fw.cross_validate(search, x, y, folds, auc)  # wrong
    fw.cross_validate(fw.fill_gaps(line), x, texts, folds, fw.accuracy)  # wrong
    fw.cut_at(tree, positive=1, threshold=0.2)  # wrong


def weights(x: Rows, y: list[float], labels: list[int], folds: Sequence[fw.Fold]) -> None:
    context, mae = fw.RowContext(weights=y), fw.mean_absolute_error
    unweighted = fw.score_metric(own_score, positive=1)
    fw.evaluate(plain, x, y, folds, {"mae": mae}, weights=y)
    fw.evaluate(fw.fill_gaps(line), x, y, folds, {"own": own}, context=context)
    fw.evaluate(line, x, y, folds, {"mae": mae}, weights=y, context=context)
    fw.confidence_interval(fw.roc_auc, labels, y, positive=1, resamples=99, seed=0, weights=y)
    fw.confidence_interval(own, y, y, resamples=99, seed=0)

    fw.evaluate(line, x, y, folds, {"own": own}, weights=y)  # wrong
    fw.evaluate(plain, x, y, folds, {"mae": mae}, context=context)  # wrong
    fw.evaluate(fw.fill_gaps(plain), x, y, folds, {"mae": mae}, context=context)  # wrong
    fw.evaluate(likely, x, labels, folds, {"own": unweighted}, weights=y)  # wrong
    fw.confidence_interval(own, y, y, resamples=99, seed=0, weights=y)  # wrong
    fw.confidence_interval(fw.roc_auc, labels, y, resamples=99, seed=0)  # wrong
    fw.confidence_interval(fw.roc_auc, labels, y, positive=1, method="basic")  # wrong
    fw.compare(fw.accuracy, labels, labels, labels, method="wilson")  # wrong
