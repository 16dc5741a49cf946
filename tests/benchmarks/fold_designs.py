"""Designs for intervals and comparisons across folds.

The truth is the expected score of a way of training, on as many rows as a fold trains on. It is
found with plain NumPy, from many fresh training sets that are each tested on many fresh rows.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from returns.result import Success
from scipy import stats

import foldwise as fw
from tests.benchmarks import fold_learners as learners
from tests.benchmarks.fold_learners import ROWS_A_GROUP, USEFUL, draw
from tests.benchmarks.measuring import Design

TRAINING_SETS, FRESH_ROWS = 300, 1000

LEARNERS = {  # For classes, for numbers, and how many features they are given.
    "baseline": (learners.baseline, learners.baseline, USEFUL),
    "linear": (learners.centroids, learners.ridge, USEFUL),
    "stump": (learners.stump, learners.stump, USEFUL),
    "one neighbour": (learners.one_neighbour, learners.one_neighbour, USEFUL),
    "100 features": (learners.centroids, learners.ridge, 100),
    "forest": (learners.forest, None, USEFUL),
}


def _auc(y, chances):
    ranks, positives = stats.rankdata(chances)[y == 1], y.sum()
    return (ranks.mean() - (positives + 1) / 2) / (len(y) - positives)


METRICS = {  # Ours, and the plain definition.
    "accuracy": (fw.accuracy, lambda y, p: np.mean((p > 0.5) == y)),
    "F1": (
        fw.classification_metric(fw.f1_score, positive=1),
        lambda y, p: 2 * np.sum(y * (p > 0.5)) / (y.sum() + np.sum(p > 0.5)),
    ),
    "AUC": (fw.score_metric(fw.roc_auc, positive=1), _auc),
    "Brier": (fw.score_metric(fw.brier_score, positive=1), lambda y, p: np.mean((y - p) ** 2)),
    "MAE": (fw.mean_absolute_error, lambda y, p: np.abs(y - p).mean()),
    "MSE": (fw.mean_squared_error, lambda y, p: np.mean((y - p) ** 2)),
    "R2": (fw.r2_score, lambda y, p: 1 - np.mean((y - p) ** 2) / y.var()),
}


@dataclass(frozen=True)
class Setting:
    """`positives` is the share of class 1, or `None` for a regression."""

    learner: str
    rows: int
    folds: int
    scheme: str
    positives: float | None

    @property
    def name(self):
        task = "regression" if self.positives is None else f"{self.positives:.0%} positive"
        return f"{self.learner}, {self.rows} rows, {self.folds} {self.scheme} folds, {task}"

    @property
    def metrics(self):
        """Only those that every fold has, and that can vary."""
        small = self.rows < 10 * self.folds
        if self.positives is None:
            return ["MAE", "MSE"] + ["R2"] * (not small)
        if self.learner == "baseline" or self.rows == self.folds:
            return ["accuracy"]
        brier = self.learner != "one neighbour"  # There it is the error rate.
        return ["accuracy", "F1"] + ["Brier"] * brier + ["AUC"] * (self.scheme == "stratified")

    def draw(self, generator, rows):
        features = LEARNERS[self.learner][2]
        return draw(generator, rows, features, self.positives, self.scheme == "grouped")

    def learn(self, x, y):
        return LEARNERS[self.learner][self.positives is None](x, y)

    def train(self, x, y):
        model = self.learn(x, y)
        if self.positives is None:
            return Success(lambda new: Success(model(new)))
        return Success(lambda new: _two_classes(model(new)))

    def split(self, y, groups, seed):
        if self.scheme == "stratified":
            return fw.stratified_k_fold(y, self.folds, seed=seed)
        if self.scheme == "grouped":
            return fw.group_k_fold(groups, self.folds)
        seeds = range(3 * seed, 3 * seed + (3 if self.scheme == "thrice repeated" else 1))
        return fw.repeated(lambda each: fw.k_fold(self.rows, self.folds, seed=each), seeds=seeds)

    def trial(self, generator, seed):
        x, y = self.draw(generator, self.rows)
        groups = np.arange(self.rows) // ROWS_A_GROUP if self.scheme == "grouped" else None
        metrics = {name: METRICS[name][0] for name in self.metrics}
        run = self.split(y, groups, seed).bind(lambda f: fw.evaluate(self.train, x, y, f, metrics))
        for name, truth in truths(self).items() if run.value_or(None) else ():
            made = fw.mean_interval(run.unwrap(), name, groups=groups)
            yield f"{name}, rows and folds", made, truth


def _two_classes(chances):
    return fw.probabilities(np.column_stack([1 - chances, chances]), classes=[0, 1])


@cache
def truths(setting):
    generator, scores = np.random.default_rng(1), []
    for _ in range(TRAINING_SETS):
        model = setting.learn(
            *setting.draw(generator, setting.rows - setting.rows // setting.folds)
        )
        x, y = setting.draw(generator, FRESH_ROWS)
        predicted = model(x)
        scores.append([METRICS[name][1](y, predicted) for name in setting.metrics])
    return dict(zip(setting.metrics, np.mean(scores, axis=0), strict=True))


def settings():
    quick, rows = list(LEARNERS)[:-1], (50, 200, 900)
    grids = [
        (quick, rows, [5], ["stratified"], [0.4]),
        (quick, rows, [10], ["plain"], [0.4]),
        (quick, rows, [5], ["plain"], [None]),
        (quick[:3], [200], [10], ["stratified"], [0.1]),
        (quick[:4], [200], [5], ("thrice repeated", "grouped"), [0.4]),
        (["linear"], [200], [5], ("thrice repeated", "grouped"), [None]),
        (["stump"], [50], [50], ["plain"], [0.4]),
        (["forest"], [100], [5], ["stratified"], [0.4]),
    ]
    return [Setting(*each) for grid in grids for each in product(*grid)]


def _on_columns(learner, columns):
    def train(x, y):
        model = learner(x[:, columns], y)
        return Success(lambda new: Success(model(new[:, columns])))

    return train


def equal_models(learner, repeats, models):
    """Each model has its own features, and all of those are equally useful."""
    metrics, width = {"MSE": fw.mean_squared_error}, 10 // models

    def trial(generator, seed):
        x = generator.normal(size=(100, 10))
        y = x.sum(axis=1) + generator.normal(size=100)
        folds = fw.repeated(lambda each: fw.k_fold(100, 5, seed=each), seeds=range(repeats))
        trainers = (_on_columns(learner, slice(n, n + width)) for n in range(0, 10, width))
        runs = [fw.evaluate(each, x, y, folds.unwrap(), metrics).unwrap() for each in trainers]
        yield from _pair(*runs) if models == 2 else _board(runs)

    return Design(f"{models} equal models, {learner.__name__}, {repeats} x 5 folds", trial)


def _pair(first, second):
    yield "compare_evaluations", fw.compare_evaluations(first, second, "MSE"), 0
    plain = stats.ttest_rel(first.scores("MSE").unwrap(), second.scores("MSE").unwrap())
    gap = first.mean("MSE").unwrap() - second.mean("MSE").unwrap()
    interval = fw.Interval(gap, *plain.confidence_interval(), 0.95, "t")
    yield (
        "uncorrected t-test",
        Success(fw.Comparison(interval, plain.statistic, plain.pvalue, "t")),
        0,
    )


def _board(runs):
    standings = fw.leaderboard(dict(zip("abcde", runs, strict=True)), "MSE").unwrap().standings
    tests = [each.against_best.unwrap() for each in standings[1:]]
    yield "leaderboard, the least p", Success(min(tests, key=lambda test: test.p_value)), 0


STUDIES = {
    "folds": [Design(each.name, each.trial) for each in settings()],
    "fold_comparisons": [
        *(equal_models(each, n, 2) for each in (learners.ridge, learners.stump) for n in (1, 5)),
        *(equal_models(learners.ridge, repeats, 5) for repeats in (1, 5)),
    ],
}
