"""scikit-learn's splitters as folds, and our metrics as its scorers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from returns.result import Result

from foldwise.adapters.estimators import FittedEstimator
from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column
from foldwise.columns.rows import count_rows
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.scoring import accepts_truth, score_one, usable
from foldwise.results import Outcome
from foldwise.splits.checks import checked_folds
from foldwise.splits.folds import Fold
from foldwise.support.options import Goal, goal_sign, one_of

Response: TypeAlias = Literal["predict", "predict_proba", "decision_function"]

_OUTPUTS = {
    "predict": FittedEstimator.values,
    "predict_proba": FittedEstimator.probabilities,
    "decision_function": FittedEstimator.decisions,
}


def from_splitter(
    splitter: Any,  # Any: anything with scikit-learn's `split` method, which has no types.
    x: object,
    y: Column[object] | None = None,
    *,
    groups: Column[object] | None = None,
) -> Outcome[Sequence[Fold]]:
    """The folds of a scikit-learn splitter, checked as your own would be.

    >>> from sklearn.model_selection import KFold
    >>> [fold.test.tolist() for fold in fw.from_splitter(KFold(2), [[0]] * 4).unwrap()]
    [[0, 1], [2, 3]]
    """

    def made() -> Iterator[Fold]:
        for train, test in splitter.split(x, y, groups):
            yield Fold(train, test)

    return Result.do(
        folds
        for rows in count_rows("x", x)
        for _ in same_order(x=x, y=y, groups=groups)
        for folds in checked_folds(made(), rows, source="The splitter")
    )


@dataclass(frozen=True)
class Scorer:
    """What scikit-learn takes as `scoring=`. It has no failures, so here a problem is raised."""

    metric: Metric[Any, Any]  # Any: scikit-learn supplies the columns, untyped.
    goal: Goal
    response: Response

    def __call__(
        self, estimator: object, x: object, y: Column[object], sample_weight: object = None
    ) -> float:
        signed: Outcome[float] = Result.do(
            sign * score.value
            for sign in goal_sign(self.goal)
            for _ in one_of("response", self.response, get_args(Response))
            for _ in usable(self.metric, weighted=sample_weight is not None)
            for predicted in _OUTPUTS[self.response](FittedEstimator(estimator), x)
            for _ in accepts_truth(self.metric, "y", getattr(estimator, "classes_", y))
            for score in score_one(
                self.metric, y, predicted, sample_weight, within=getattr(estimator, "classes_", y)
            )
        )
        return signed.unwrap()

    def _accept_sample_weight(self) -> bool:
        """A search asks this before it passes on the weights that it was fitted with."""
        return True


def to_scorer(metric: Metric[Any, Any], *, goal: Goal, response: Response = "predict") -> Scorer:
    """A metric as a scikit-learn scorer, which reads the estimator's `response` method.

    scikit-learn always maximises, so here, and only here, a loss to minimise is negated.

    >>> from sklearn.dummy import DummyRegressor
    >>> scorer = fw.to_scorer(fw.mean_absolute_error, goal="minimise")
    >>> scorer(DummyRegressor().fit([[0], [0]], [1, 3]), [[0]], [5])
    -3.0
    """
    return Scorer(metric, goal, response)
