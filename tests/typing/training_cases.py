"""Trainers, searches and adapters as mypy must see them. This file is checked, never run."""

from collections.abc import Mapping, Sequence
from typing import assert_type

import foldwise as fw

Rows = list[list[float]]


class Model:
    rounds: int


def halves(rows: fw.TrainingRows) -> fw.Outcome[Sequence[fw.Fold]]:
    return fw.k_fold_sequential(len(rows), 2)


def stopping(rows: fw.FitRows) -> Mapping[str, object]:
    return {"eval_set": [(rows.validation.x, rows.validation.y)]}


def tuner(x: Rows, y: fw.Column[float]) -> fw.Outcome[fw.Predictor[Rows, fw.Column[float]]]:
    return fw.predict_mean(x, y).map(lambda made: fw.with_choice(made, fw.Choice("mean", 0.5)))


def adapters(x: Rows, y: list[int], sets: list[set[str]], folds: Sequence[fw.Fold]) -> None:
    likely = fw.from_probabilistic_estimator(Model(), fit_params=stopping, validation=halves)
    fw.from_estimator(Model(), fit_params={"verbose": False})
    fw.from_estimator(Model(), fit_params=lambda rows: {"weight": rows.weights})
    fw.evaluate(likely, x, sets, folds, {"loss": fw.hamming_loss})
    result = fw.evaluate(likely, x, y, folds, {"accuracy": fw.accuracy}).unwrap().results[0]
    assert_type(fw.estimator_of(result.predictor, Model).unwrap().rounds, int)
    assert_type(fw.choices_of(result.predictor), tuple[fw.Choice, ...])
    fw.to_scorer(fw.accuracy)

    fw.from_estimator(Model(), fit_params=["verbose"])  # wrong
    fw.from_estimator(Model(), fit_params=stopping, validation=0.2)  # wrong
    fw.from_estimator(Model(), fit_params=lambda rows: {"eval_set": rows.test})  # wrong
    _ = fw.estimator_of(result.predictor, Model).unwrap().depth  # wrong
    fw.to_scorer(fw.accuracy, response="probabilities")  # wrong


def searches(x: Rows, y: list[float], texts: list[str], folds: Sequence[fw.Fold]) -> None:
    search = fw.best_of({"own": tuner}, fw.max_error, split=halves)
    fw.cross_validate(search, x, y, folds, fw.mean_absolute_error)
    fw.tune_threshold(fw.from_decision_estimator(Model()), fw.f1_score, positive=1, split=halves)

    fw.cross_validate(search, texts, y, folds, fw.mean_absolute_error)  # wrong
    fw.best_of({"own": tuner}, fw.multiclass_log_loss, split=halves)  # wrong
    fw.best_of({"own": tuner}, fw.max_error, goal="least", split=halves)  # wrong
    fw.tune_threshold(tuner, fw.f1_score, positive=1, split=halves)  # wrong
    fw.with_choice(tuner(x, y).unwrap(), "mean")  # wrong
    fw.with_choice(tuner(x, y).unwrap(), fw.Choice("mean", 0.5))(texts)  # wrong
