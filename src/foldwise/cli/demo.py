"""`foldwise demo`: the main job, on generated data, with no optional dependency."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final, TypeVar

import numpy as np
from returns.result import Result

import foldwise as fw
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Floats

T = TypeVar("T")

_SEED: Final = 0
_ROWS: Final = 500
_FOLDS: Final = 5


def demo() -> Outcome[str]:
    """A classifier beside a constant baseline, then a regression beside the mean."""
    random = np.random.RandomState(_SEED)  # Its stream is frozen, so the output never changes.
    x = random.normal(size=(_ROWS, 3))
    signal = 2 * x[:, 0] - x[:, 1] + random.normal(size=_ROWS)
    opening = f"The data is generated, not real: {_ROWS} rows and 3 features, from seed {_SEED}."
    return Result.do(
        "\n\n".join([opening, *classes, *numbers])
        for classes in _classification(x, ["yes" if each > 1.5 else "no" for each in signal])
        for numbers in _regression(x, (50 + 10 * signal).tolist())
    )


def _classification(x: Floats, y: list[str]) -> Outcome[tuple[str, ...]]:
    trainers: dict[str, fw.Trainer[Floats, str]] = {
        "Classification: a decision tree of depth 3": fw.decision_tree(max_depth=3),
        'Its baseline: always "no", which is often right and finds no "yes"': (
            fw.predict_constant("no")
        ),
    }
    metrics: dict[str, fw.Metric[str]] = {
        "accuracy": fw.accuracy,
        "recall": fw.classification_metric(fw.recall, positive="yes"),
        "specificity": fw.classification_metric(fw.specificity, positive="yes"),
        "f1_score": fw.classification_metric(fw.f1_score, positive="yes"),
    }
    stratified = fw.stratified_k_fold(y, _FOLDS, seed=_SEED)
    return stratified.bind(lambda folds: _tables(trainers, x, y, folds, metrics))


def _regression(x: Floats, y: list[float]) -> Outcome[tuple[str, ...]]:
    trainers: dict[str, fw.Trainer[Floats, float]] = {
        "Regression: least squares": fw.linear_regression,
        "Its baseline: always the mean": fw.predict_mean,
    }
    metrics: dict[str, fw.Metric[float]] = {
        "mean_absolute_error": fw.mean_absolute_error,
        "root_mean_squared_error": fw.root_mean_squared_error,
        "r2_score": fw.r2_score,
    }
    shuffled = fw.k_fold(len(y), _FOLDS, seed=_SEED)
    return shuffled.bind(lambda folds: _tables(trainers, x, y, folds, metrics))


def _tables(
    trainers: Mapping[str, fw.Trainer[Floats, T]],
    x: Floats,
    y: list[T],
    folds: Sequence[fw.Fold],
    metrics: Mapping[str, fw.Metric[T]],
) -> Outcome[tuple[str, ...]]:
    def table(title: str) -> Outcome[str]:
        evaluation = fw.evaluate(trainers[title], x, y, folds, metrics)
        return evaluation.map(lambda evaluated: f"{title}\n{evaluated}")

    return collect(map(table, trainers))
