"""The models that `--model` names, and the metrics that each can be judged by.

`Any`: the task, and so the type of the labels and predictions, is known only at run time.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Final, TypeAlias

from returns.result import Success

import foldwise as fw
from foldwise.cli.asking.options import TREE_DEPTH, CvOptions
from foldwise.cli.extras import installed
from foldwise.cli.task import Classes, Quantities
from foldwise.metrics.core.names import name_of
from foldwise.results import Outcome

Metrics: TypeAlias = dict[str, fw.Metric[Any, Any]]

_RATES: Final = (fw.precision, fw.recall, fw.f1_score)


@dataclass(frozen=True)
class Model:
    """A trainer, with the words that describe it and the metrics that suit its predictions."""

    name: str
    description: str
    trainer: fw.Trainer[Any, Any, Any]
    metrics: Metrics


def baseline(task: Classes | Quantities) -> Model:
    """What can be had without looking at the features."""
    if isinstance(task, Classes):
        return Model("baseline", "always the commonest class", fw.predict_majority, _metrics(task))
    return Model("baseline", "always the mean", fw.predict_mean, _metrics(task))


def model(name: str, task: Classes | Quantities, options: CvOptions) -> Outcome[Model]:
    """One of `MODELS`: foldwise's own if it has one for the task, or else scikit-learn's."""
    depth = options.max_depth or (TREE_DEPTH if name == "tree" else None)
    description = _description(name, isinstance(task, Classes), depth)
    if name == "tree" and isinstance(task, Classes):
        return Success(Model(name, description, fw.decision_tree(max_depth=depth), _metrics(task)))
    if name == "linear" and isinstance(task, Quantities):
        return Success(Model(name, description, fw.linear_regression, _metrics(task)))

    def borrowed(_: None) -> Model:
        if isinstance(task, Quantities):
            trainer = fw.from_estimator(_regressor(name, depth, options.seed))
            return Model(name, description, trainer, _metrics(task))
        scorer = fw.from_probabilistic_estimator(_classifier(name, depth, options.seed))
        return Model(name, description, scorer, _metrics(task) | _of_probabilities(task))

    return installed("sklearn", f"--model {name} for {task.facts['task']}").map(borrowed)


def _description(name: str, classifies: bool, depth: int | None) -> str:
    if name == "linear":
        return "logistic regression on scaled features" if classifies else "least squares"
    kinds = {"tree": "a decision tree", "forest": "a random forest", "boosting": "boosted trees"}
    return kinds[name] + (f" of depth at most {depth}" if depth else "")


def _classifier(name: str, depth: int | None, seed: int) -> object:
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    if name == "linear":
        return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000, random_state=seed))
    kind = RandomForestClassifier if name == "forest" else HistGradientBoostingClassifier
    return kind(max_depth=depth, random_state=seed)


def _regressor(name: str, depth: int | None, seed: int) -> object:
    from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
    from sklearn.tree import DecisionTreeRegressor

    if name == "tree":
        return DecisionTreeRegressor(max_depth=depth, random_state=seed)
    kind = RandomForestRegressor if name == "forest" else HistGradientBoostingRegressor
    return kind(max_depth=depth, random_state=seed)


def _metrics(task: Classes | Quantities) -> Metrics:
    if isinstance(task, Quantities):
        return _named(
            fw.mean_absolute_error, fw.root_mean_squared_error, fw.mean_squared_error, fw.r2_score
        )
    if task.positive is None:
        averages: Metrics = {f"macro_{name_of(rate)}": fw.macro_average(rate) for rate in _RATES}
        overall = _named(fw.multiclass_balanced_accuracy, fw.multiclass_matthews_correlation)
        return _named(fw.accuracy) | averages | overall
    rates = (*_RATES, fw.specificity, fw.balanced_accuracy, fw.matthews_correlation)
    return _named(fw.accuracy) | {
        name_of(rate): fw.classification_metric(rate, positive=task.positive) for rate in rates
    }


def _of_probabilities(task: Classes) -> Metrics:
    if task.positive is None:
        ranking: Metrics = {"one_vs_rest_roc_auc": fw.one_vs_rest(fw.roc_auc)}
        return ranking | _named(fw.multiclass_log_loss, fw.multiclass_brier_score)
    return {
        name_of(function): fw.probability_metric(function, positive=task.positive)
        for function in (fw.roc_auc, fw.average_precision, fw.log_loss, fw.brier_score)
    }


def _named(*metrics: fw.Metric[Any, Any]) -> Metrics:
    return {name_of(metric): metric for metric in metrics}


def is_a_loss(metric: str) -> bool:
    """Whether less is better, for one of the metrics above."""
    return metric.endswith(("_error", "_loss", "brier_score"))
