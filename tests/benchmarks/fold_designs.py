"""Designs for intervals and comparisons across folds.

The claim is how models trained on these rows do on new data. So there are two truths: the mean
score of the folds' own models, and that of the model trained on all the rows. Both are found with
plain NumPy, on fresh rows.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from returns.result import Success
from scipy import stats

import foldwise as fw
from tests.benchmarks import fold_learners as learners
from tests.benchmarks.fold_learners import ROWS_A_GROUP, USEFUL, draw
from tests.benchmarks.measuring import Design

FRESH_ROWS = 4000

LEARNERS = {  # For classes, for numbers, and how many features they are given.
    "baseline": (learners.baseline, learners.baseline, USEFUL),
    "linear": (learners.centroids, learners.ridge, USEFUL),
    "stump": (learners.stump, learners.stump, USEFUL),
    "one neighbour": (learners.one_neighbour, learners.one_neighbour, USEFUL),
    "100 features": (learners.centroids, learners.ridge, 100),
    "cut at 1/6": (learners.cut_at_a_sixth, None, USEFUL),
    "tuned cut": (learners.tuned_cut, None, USEFUL),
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
    "recall": (
        fw.classification_metric(fw.recall, positive=1),
        lambda y, p: np.mean(p[y == 1] > 0.5),
    ),
    "false positive rate": (
        fw.classification_metric(fw.false_positive_rate, positive=1),
        lambda y, p: np.mean(p[y == 0] > 0.5),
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
        if "cut" in self.learner or (self.learner, self.scheme) == ("stump", "stratified"):
            return ["accuracy", "recall", "false positive rate"]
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
        folds = self.split(y, groups, seed)
        run = folds.bind(lambda f: fw.evaluate(self.train, x, y, f, metrics))
        if not run.value_or(None):
            return
        new, truth = self.draw(generator, FRESH_ROWS)
        own = [self.learn(x[it.train], y[it.train])(new) for it in folds.unwrap()]
        whole = self.learn(x, y)(new)
        for name in self.metrics:
            made, plain = fw.mean_interval(run.unwrap(), name), METRICS[name][1]
            yield f"{name}, the folds' models", made, np.mean([plain(truth, it) for it in own])
            yield f"{name}, the model of all rows", made, plain(truth, whole)


def _two_classes(chances):
    return fw.probabilities(np.column_stack([1 - chances, chances]), classes=[0, 1])


def settings():
    quick = list(LEARNERS)[:5]
    grids = [
        (quick, (50, 200), [5], ["stratified"], [0.4]),
        (quick[1:], [200], [5], ["plain"], [None]),
        (["linear"], [50, 900], [10], ["plain"], [0.4, None]),
        (["cut at 1/6", "tuned cut", "stump"], (200, 1000), [5], ["stratified"], [0.2]),
        (["linear"], [200], [5], ("thrice repeated", "grouped"), [0.4, None]),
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
