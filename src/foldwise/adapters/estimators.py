"""scikit-learn estimators, and those that behave like them, as trainers."""

from __future__ import annotations

from typing import Any, TypeVar, overload

from returns.result import Failure, Success

from foldwise.adapters.adapted import adapted
from foldwise.adapters.fit_params import FitParams
from foldwise.adapters.fitted import FittedEstimator
from foldwise.evaluation.inner_folds import Split
from foldwise.problems import BadArgument, shown
from foldwise.results import Outcome
from foldwise.training.predictors import parts_of
from foldwise.training.types import ColumnTrainer, ProbabilityTrainer, ScoreTrainer

E = TypeVar("E")


def from_estimator(
    estimator: object, *, fit_params: FitParams = None, validation: Split | None = None
) -> ColumnTrainer:
    """A trainer that fits a clone of the estimator, and predicts with it.

    The truth may be labels, numbers, sets of labels, or a matrix of several outputs. The context's
    weights become `sample_weight`, in a pipeline that of the last step, and it fails if a model
    would miss them. Its groups go to any inner splitter that wants them.

    `fit_params` are more keywords for `fit`: a dict, or a function from `FitRows` to one.
    `validation` splits the training rows, and sets its last fold's test rows aside for that
    function, as early stopping needs.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> predictor = fw.from_estimator(DecisionTreeClassifier())([[0], [9]], ["a", "b"]).unwrap()
    >>> list(predictor([[8]]).unwrap())
    ['b']
    """
    return adapted(estimator, "predict", fit_params, validation)


def from_probabilistic_estimator(
    estimator: object, *, fit_params: FitParams = None, validation: Split | None = None
) -> ProbabilityTrainer:
    """As `from_estimator`, adding the columns of `predict_proba`, keyed by label.

    It fails if the fitted estimator has no such method.

    >>> from sklearn.dummy import DummyClassifier
    >>> trainer = fw.from_probabilistic_estimator(DummyClassifier())
    >>> trainer([[0]] * 4, ["y", "n", "n", "n"]).unwrap()([[0]]).unwrap().scores_for("y")
    <Success: [0.25]>
    """
    return adapted(estimator, "predict_proba", fit_params, validation)


def from_decision_estimator(
    estimator: object, *, fit_params: FitParams = None, validation: Split | None = None
) -> ScoreTrainer:
    """As `from_estimator`, adding the raw scores of `decision_function`, keyed by label.

    With two classes, the first gets the negative of the second's score. It fails if the scores are
    for pairs of classes, as with `decision_function_shape="ovo"`.

    >>> from sklearn.svm import SVC
    >>> predictor = fw.from_decision_estimator(SVC(kernel="linear"))([[-1], [1]], [0, 1]).unwrap()
    >>> predictor([[3]]).unwrap().matrix.round(3)
    array([[-3.,  3.]])
    """
    return adapted(estimator, "decision_function", fit_params, validation)


@overload
def estimator_of(predictor: object, kind: type[E]) -> Outcome[E]: ...
@overload
def estimator_of(predictor: object) -> Outcome[Any]: ...  # Any: estimators share no type.
def estimator_of(predictor: object, kind: type[object] = object) -> Outcome[object]:
    """The fitted estimator behind a predictor, through any combinators, `best_of` included.

    `kind` is the class that you expect, and gives the result its type. If several estimators are
    of that class, this is the last that the features meet. It fails if none is. A pipeline or a
    search of scikit-learn's counts as one estimator.

    >>> from sklearn.linear_model import LinearRegression
    >>> trainer = fw.fill_gaps(fw.from_estimator(LinearRegression()))
    >>> predictor = trainer([[0], [None], [2]], [1, 4, 7]).unwrap()
    >>> fw.estimator_of(predictor, LinearRegression).unwrap().coef_.round(9)
    array([3.])
    """
    if not isinstance(kind, type):
        return Failure(BadArgument("kind", f"must be a class, not {shown(kind)}"))
    found = [part.estimator for part in parts_of(predictor) if isinstance(part, FittedEstimator)]
    for estimator in reversed(found):
        if isinstance(estimator, kind):
            return Success(estimator)
    if found:
        reason = f"holds a fitted {type(found[-1]).__name__}, not a {kind.__name__}"
    elif predictor is None:
        reason = "is None; pass keep_predictors=True to evaluate"
    else:
        reason = "holds no fitted estimator; it must come from from_estimator or its kin"
    return Failure(BadArgument("predictor", reason))
