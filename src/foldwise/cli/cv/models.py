"""The models that `--model` names, and the metrics that each can be judged by.

`Any`: the task, and so the type of the labels and predictions, is known only at run time.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Final, TypeAlias

import foldwise as fw
from foldwise.cli.asking.options import TREE_DEPTH, CvOptions
from foldwise.cli.cv.features import Features
from foldwise.cli.extras import installed
from foldwise.cli.metrics import of_labels, of_numbers, of_probabilities
from foldwise.cli.task import Classes, Quantities, Task
from foldwise.reports.usual_metrics import Metrics
from foldwise.results import OK, Outcome
from foldwise.training.gini import TreeTrainer

BASELINE: Final = "baseline"

_Trainer: TypeAlias = fw.ContextTrainer[Any, Any, Any]


@dataclass(frozen=True)
class Model:
    """A trainer, with the words that describe it and the metrics that suit its predictions."""

    name: str
    description: str
    trainer: _Trainer
    metrics: Metrics


def baseline(task: Task) -> Model:
    """What can be had without looking at the features."""
    if isinstance(task, Classes):
        return Model(BASELINE, "always the commonest class", fw.predict_majority, _metrics(task))
    return Model(BASELINE, "always the mean", fw.predict_mean, _metrics(task))


def model(name: str, task: Task, features: Features, options: CvOptions) -> Outcome[Model]:
    """One of `MODELS`: foldwise's own if it has one for the task, or else scikit-learn's."""
    depth = options.max_depth or (TREE_DEPTH if name == "tree" else None)
    description = _description(name, isinstance(task, Classes), depth)

    def made(trainer: _Trainer, metrics: Metrics, *, one_hot: bool = True) -> Outcome[Model]:
        whole = fw.preprocess(features.encoding(one_hot=one_hot), fw.fill_gaps(trainer))
        fits = features.fit_one_hot(name) if one_hot else OK
        return fits.map(lambda _: Model(name, description, whole, metrics))

    if name == "tree" and isinstance(task, Classes):
        return made(TreeTrainer(depth, features.text_positions), _metrics(task), one_hot=False)
    if name == "linear" and isinstance(task, Quantities):
        return made(fw.linear_regression, _metrics(task))

    def borrowed(_: None) -> Outcome[Model]:
        estimator = _estimator(name, isinstance(task, Classes), depth, options.seed)
        if isinstance(task, Quantities):
            return made(fw.from_estimator(estimator), _metrics(task))
        return made(fw.from_probabilistic_estimator(estimator), of_probabilities(task.positive))

    return installed("sklearn", f"--model {name} for {task.facts['task']}").bind(borrowed)


def _description(name: str, classifies: bool, depth: int | None) -> str:
    if name == "linear":
        return "logistic regression on scaled features" if classifies else "least squares"
    kinds = {"tree": "a decision tree", "forest": "a random forest", "boosting": "boosted trees"}
    return kinds[name] + (f" of depth at most {depth}" if depth else "")


def _estimator(name: str, classifies: bool, depth: int | None, seed: int) -> object:
    from sklearn import ensemble, linear_model, pipeline, preprocessing, tree

    if name == "linear":
        logistic = linear_model.LogisticRegression(max_iter=1000, random_state=seed)
        return pipeline.make_pipeline(preprocessing.StandardScaler(), logistic)
    kinds = {
        ("tree", False): tree.DecisionTreeRegressor,
        ("forest", False): ensemble.RandomForestRegressor,
        ("forest", True): ensemble.RandomForestClassifier,
        ("boosting", False): ensemble.HistGradientBoostingRegressor,
        ("boosting", True): ensemble.HistGradientBoostingClassifier,
    }
    return kinds[name, classifies](max_depth=depth, random_state=seed)


def _metrics(task: Task) -> Metrics:
    return of_labels(task.positive) if isinstance(task, Classes) else of_numbers()
