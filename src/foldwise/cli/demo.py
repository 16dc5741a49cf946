"""`foldwise demo`: the main job, on generated data, with no optional dependency."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final, TypeVar

import numpy as np
from returns.result import Result

import foldwise as fw
from foldwise.cli.output.comparisons import Test
from foldwise.cli.output.measures import measures_of, measures_table
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Floats

T = TypeVar("T")

_SEED: Final = 0
_ROWS: Final = 500
_FOLDS: Final = 5


def demo() -> Outcome[str]:
    """Two classifiers and a baseline, then a regression beside the mean."""
    random = np.random.RandomState(_SEED)  # Its stream is frozen, so the output never changes.
    x = random.normal(size=(_ROWS, 3))
    signal = 2 * x[:, 0] - x[:, 1] + random.normal(size=_ROWS)
    opening = (
        f"The data is generated, not real: {_ROWS} rows and 3 features, from seed {_SEED}.\n"
        f"Each model is cross-validated, and each value is the mean of {_FOLDS} folds."
    )
    return Result.do(
        "\n\n".join([opening, classes, numbers])
        for classes in _classification(x, ["yes" if each > 1.5 else "no" for each in signal])
        for numbers in _regression(x, (50 + 10 * signal).tolist())
    )


def _classification(x: Floats, y: list[str]) -> Outcome[str]:
    title = 'Classification: a tree of depth 3, beside a deeper one and a baseline of always "no"'
    trainers: dict[str, fw.Trainer[Floats, str]] = {
        "depth 3": fw.decision_tree(max_depth=3),
        "depth 5": fw.decision_tree(max_depth=5),
        "baseline": fw.predict_constant("no"),
    }
    metrics: dict[str, fw.Metric[str]] = {
        "accuracy": fw.accuracy,
        "recall": fw.classification_metric(fw.recall, positive="yes"),
        "specificity": fw.classification_metric(fw.specificity, positive="yes"),
        "f1_score": fw.classification_metric(fw.f1_score, positive="yes"),
    }
    stratified = fw.stratified_k_fold(y, _FOLDS, seed=_SEED)
    return stratified.bind(lambda folds: _contest(title, trainers, x, y, folds, metrics))


def _regression(x: Floats, y: list[float]) -> Outcome[str]:
    title = "Regression: least squares, beside a baseline of always the mean"
    trainers: dict[str, fw.Trainer[Floats, float]] = {
        "least squares": fw.linear_regression,
        "baseline": fw.predict_mean,
    }
    metrics: dict[str, fw.Metric[float]] = {
        "mean_absolute_error": fw.mean_absolute_error,
        "root_mean_squared_error": fw.root_mean_squared_error,
        "r2_score": fw.r2_score,
    }
    shuffled = fw.k_fold(len(y), _FOLDS, seed=_SEED)
    return shuffled.bind(lambda folds: _contest(title, trainers, x, y, folds, metrics))


def _contest(
    title: str,
    trainers: Mapping[str, fw.Trainer[Floats, T]],
    x: Floats,
    y: list[T],
    folds: Sequence[fw.Fold],
    metrics: Mapping[str, fw.Metric[T]],
) -> Outcome[str]:
    """The first model with its intervals, and its verdict against each of the others."""

    def told(runs: Mapping[str, fw.Evaluation[T]]) -> str:
        (first, *others), by = runs, next(iter(metrics))
        beside = {name: measures_of(runs[name]) for name in others}
        tests = (
            Test(by, first, other, fw.compare_evaluations(runs[first], runs[other], by), 0.0)
            for other in others
        )
        table = measures_table(title, measures_of(runs[first]), beside)
        return "\n\n".join([table, *(test.text() for test in tests)])

    evaluations = collect(fw.evaluate(each, x, y, folds, metrics) for each in trainers.values())
    return evaluations.map(lambda runs: told(dict(zip(trainers, runs, strict=True))))
