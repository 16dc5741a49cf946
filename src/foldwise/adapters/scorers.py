"""Our metrics as scikit-learn's scorers.

`Any` is the honest type: scikit-learn supplies the estimator and the columns, untyped.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from typing import Any, get_args

from returns.result import Result, Success

from foldwise.adapters.anatomy import classes_of
from foldwise.adapters.fitted import FittedEstimator, Response
from foldwise.adapters.targets import Coding, Indicated, decoded, is_matrix
from foldwise.columns.label_sets import label_sets
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.scoring import accepts_truth, score_one, usable
from foldwise.metrics.core.traits import traits_of
from foldwise.problems import BadArgument, printable
from foldwise.results import Outcome, ensure
from foldwise.support.options import Goal, one_of

_NOT_OF_LABELS = BadArgument(
    "response",
    'must be "predict" to tune a threshold, which changes only the labels; see tune_threshold',
)
_RECODED = BadArgument(
    "scoring",
    "may be given codes in place of your labels by this estimator's own search, and would then "
    "score the wrong class; search with GridSearchCV or best_of instead",
)
_KEEP_LABELS = ("1.8.", "1.9.")  # The versions in which LogisticRegressionCV is known to.


@dataclass(frozen=True)
class Scorer:
    """What scikit-learn takes as `scoring=`. It has no failures, so here a problem is raised."""

    metric: Metric[Any, Any]
    goal: Goal | None
    response: Response
    weights_request: bool | str | None = True
    coding: Coding = None

    def __call__(self, estimator: Any, x: object, y: Any, sample_weight: Any = None) -> float:
        classes = classes_of(estimator)
        is_multilabel = classes is not None and is_matrix(y)
        coding = self.coding or (Indicated(tuple(range(y.shape[1]))) if is_multilabel else None)
        signed: Outcome[float] = Result.do(
            sign * score.value
            for _ in one_of("response", self.response, get_args(Response))
            for _ in ensure(not _hides_labels(estimator), _RECODED)
            for _ in usable(self.metric, weighted=sample_weight is not None)
            for actual in _truth(y, coding)
            for whole in _truth(y if classes is None or is_multilabel else classes, coding)
            for _ in accepts_truth(self.metric, "y", whole)
            for sign in traits_of(self.metric).sign(self.goal)
            for predicted in FittedEstimator(estimator, self.response, coding).read(x)
            for score in score_one(
                self.metric, actual, predicted, sample_weight, is_part=whole is not None
            )
        )
        return signed.unwrap()

    def __repr__(self) -> str:
        name = name_of(self.metric)
        call = f"to_scorer({name}, goal={self.goal!r}, response={self.response!r})"
        return printable(" ".join((call, *traits_of(self.metric).notes(name, self.goal))))

    def set_score_request(self, *, sample_weight: bool | str | None) -> Scorer:
        """A scorer that, under metadata routing, declines the weights or takes them by an alias."""
        return replace(self, weights_request=sample_weight)

    def get_metadata_routing(self) -> object:
        """Under metadata routing, a search asks this which of its keywords the scorer wants."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=self.weights_request)
        return request

    _get_metadata_request = get_metadata_routing  # scikit-learn 1.7 asks by this name too.

    def _accept_sample_weight(self) -> bool:
        """Without routing, it asks this before it passes on the weights that it was fitted with."""
        return True

    # TunedThresholdClassifierCV takes a scorer apart into these three, to score many thresholds.

    @property
    def _sign(self) -> int:
        return traits_of(self.metric).sign(self.goal).unwrap()

    @property
    def _kwargs(self) -> dict[str, object]:
        return {}

    def _score_func(self, y: object, guesses: object, sample_weight: Any = None) -> float:
        value: Outcome[float] = Result.do(
            score.value
            for _ in ensure(self.response == "predict", _NOT_OF_LABELS)
            for _ in usable(self.metric, weighted=sample_weight is not None)
            for actual in _truth(y, self.coding)
            for predicted in _truth(guesses, self.coding)
            for score in score_one(self.metric, actual, predicted, sample_weight)
        )
        return value.unwrap()


def to_scorer(
    metric: Metric[Any, Any], *, goal: Goal | None = None, response: Response = "predict"
) -> Scorer:
    """A metric as a scikit-learn scorer, which reads the estimator's `response` method.

    scikit-learn always maximises, so here, and only here, a loss to minimise is negated. `goal` is
    needed only if the metric declares none. The scorer takes the weights that a search is fitted
    with, and raises where the metric fails.

    >>> from sklearn.dummy import DummyRegressor
    >>> scorer = fw.to_scorer(fw.mean_absolute_error, goal="minimise")
    >>> scorer(DummyRegressor().fit([[0], [0]], [1, 3]), [[0]], [5])
    -3.0
    """
    return Scorer(metric, goal, response)


def _hides_labels(estimator: object) -> bool:
    """LogisticRegressionCV and RidgeClassifierCV score a stand-in, which was never fitted."""
    classes, name = classes_of(estimator), type(estimator).__name__
    if name != "LogisticRegression" or classes is None or hasattr(estimator, "n_iter_"):
        return name == "_IdentityClassifier"
    could_be_codes = list(classes) in ([-1, 1], list(range(len(classes))))
    return could_be_codes and not sys.modules["sklearn"].__version__.startswith(_KEEP_LABELS)


def _truth(held: object, coding: Coding) -> Outcome[Any]:
    if isinstance(coding, Indicated):
        return label_sets(held, classes=coding.classes)
    return Success(held) if coding is None else decoded("y", held, coding)
