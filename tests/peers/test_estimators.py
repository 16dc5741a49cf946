"""A wide range of estimators and wrappers, through `evaluate` and through `cross_validate`."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

import numpy as np
import pytest
import sklearn
from sklearn import ensemble, model_selection
from sklearn.base import is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.feature_selection import RFE, SequentialFeatureSelector
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics import get_scorer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import foldwise as fw

Grade = IntEnum("Grade", "A B C")
Colour = StrEnum("Colour", "RED GREEN BLUE")

RANDOM = np.random.RandomState(0)
X = RANDOM.normal(size=(90, 3))
NUMBERS = X @ [1, 2, 0] + RANDOM.normal(size=90) * 2
CODES = np.argsort(np.argsort(NUMBERS)) // 30
TEXT = np.array(["low", "mid", "high"])[CODES]
WEIGHTS, GROUPS = RANDOM.choice([1.0, 2.0, 12.0], 90), np.arange(90) % 7
FOLDS = fw.k_fold(90, 2, seed=0).unwrap()
BY_GROUP = model_selection.GroupKFold(2)


def routing():
    return sklearn.get_config()["enable_metadata_routing"]


def asking(estimator, weighted=True):
    """Under routing, each model must say whether it wants the weights."""
    return estimator.set_fit_request(sample_weight=weighted) if routing() else estimator


def tree(**settings):
    return asking(DecisionTreeClassifier(max_depth=2, random_state=0, **settings))


def piped(last, first=None):
    return Pipeline([("first", first or asking(StandardScaler(), False)), ("last", last)])


def selecting_by_group():
    ridge = asking(Ridge())
    ridge = ridge.set_score_request(sample_weight=True) if routing() else ridge
    return SequentialFeatureSelector(ridge, n_features_to_select=1, cv=BY_GROUP)


def search(estimator, grid, scoring="accuracy", cv=2):
    scorer = get_scorer(scoring)
    scorer = scorer.set_score_request(sample_weight=True) if routing() else scorer
    return model_selection.GridSearchCV(estimator, grid, scoring=scorer, cv=cv)


def bayes():
    return asking(GaussianNB())


def calibrated(estimator, cv=2):
    return asking(CalibratedClassifierCV(estimator, cv=cv, method="isotonic"))


@dataclass
class Case:
    """`weights` is scikit-learn's keyword without routing, and `None` if we must refuse them."""

    make: object
    y: object = field(default_factory=lambda: TEXT)
    x: object = field(default_factory=lambda: X)
    weights: str | None = "sample_weight"
    groups: str | None = None
    routed_weights: bool = True
    needs_routing: bool = False


DEPTHS, KERNEL = {"max_depth": [1, 3]}, X @ X.T
CASES = {
    "tree": Case(tree),
    "neighbours": Case(KNeighborsClassifier, weights=None, routed_weights=False),
    "IntEnum": Case(lambda: tree(class_weight={Grade.A: 1000}), [Grade(c + 1) for c in CODES]),
    "StrEnum": Case(lambda: tree(class_weight={Colour.RED: 99}), [[*Colour][c] for c in CODES]),
    "pipeline": Case(lambda: piped(bayes()), weights="last__sample_weight"),
    "search": Case(lambda: search(tree(), DEPTHS)),
    "search by group": Case(lambda: search(tree(), DEPTHS, cv=BY_GROUP), groups="groups"),
    "search of a pipeline": Case(
        lambda: search(piped(tree()), {"last__max_depth": [1, 3]}), weights="last__sample_weight"
    ),
    "pipeline of a search by group": Case(
        lambda: piped(search(tree(), DEPTHS, cv=BY_GROUP)),
        weights="last__sample_weight",
        groups="last__groups",
    ),
    "search of neighbours": Case(
        lambda: search(KNeighborsClassifier(), {}), weights=None, routed_weights=False
    ),
    "voting": Case(lambda: ensemble.VotingClassifier([("a", tree()), ("b", bayes())])),
    "voting with a pipeline": Case(
        lambda: ensemble.VotingClassifier([("a", tree()), ("b", piped(bayes()))]), weights=None
    ),
    "stacking": Case(lambda: ensemble.StackingClassifier([("a", bayes())], tree(), cv=2)),
    "bagging": Case(lambda: ensemble.BaggingClassifier(tree(), 2, random_state=0)),
    "RFE": Case(lambda: RFE(tree(), n_features_to_select=2)),
    "calibrated": Case(lambda: calibrated(bayes())),
    "calibrated pipeline": Case(lambda: calibrated(piped(bayes())), weights=None),
    "calibrated search": Case(lambda: calibrated(search(tree(), {})), weights=None),
    "calibrated neighbours": Case(
        lambda: calibrated(KNeighborsClassifier()), weights=None, routed_weights=False
    ),
    "calibrated by group": Case(
        lambda: calibrated(bayes(), BY_GROUP), groups="groups", needs_routing=True
    ),
    "one against the rest": Case(lambda: OneVsRestClassifier(bayes()), weights=None),
    "kernel": Case(lambda: asking(SVC(kernel="precomputed", C=0.1)), x=KERNEL),
    "search of a kernel": Case(
        lambda: search(asking(KernelRidge(kernel="precomputed")), {"alpha": [1, 99]}, "r2"),
        NUMBERS,
        KERNEL,
    ),
    "selection by group": Case(
        lambda: piped(asking(Ridge()), selecting_by_group()),
        NUMBERS,
        weights="last__sample_weight",
        groups="groups",
        needs_routing=True,
    ),
    "ridge": Case(lambda: asking(Ridge()), NUMBERS),
    "transformed target": Case(
        lambda: TransformedTargetRegressor(asking(Ridge()), func=np.arcsinh, inverse_func=np.sinh),
        NUMBERS,
    ),
}


def our_run(case, estimator, weighted, n_jobs=1):
    metric = fw.accuracy if is_classifier(estimator) else fw.mean_absolute_error
    context = fw.RowContext(weights=WEIGHTS if weighted else None, groups=GROUPS)
    trainer = fw.from_estimator(estimator)
    return fw.evaluate(
        trainer, case.x, case.y, FOLDS, {"score": metric}, context=context, n_jobs=n_jobs
    )


def their_predictions(case, estimator, weighted):
    """What each fold's model predicts, caught by a scorer."""
    caught = []
    params = {"sample_weight" if routing() else case.weights: WEIGHTS} if weighted else {}
    params |= {"groups" if routing() else case.groups: GROUPS} if case.groups else {}
    model_selection.cross_validate(
        estimator,
        case.x,
        np.array([getattr(label, "value", label) for label in case.y]),
        cv=[(fold.train, fold.test) for fold in FOLDS],
        scoring=lambda model, x, y: caught.append(model.predict(x).tolist()) or 0,
        params=params,
        error_score="raise",
    )
    return caught


def agree(evaluation, theirs):
    for result, expected in zip(evaluation.unwrap().results, theirs, strict=True):
        assert list(result.predicted) == pytest.approx(expected)


@pytest.mark.parametrize("routed", [False, True], ids=["plain", "routed"])
@pytest.mark.parametrize("weighted", [False, True], ids=["unweighted", "weighted"])
@pytest.mark.parametrize("name", CASES)
def test_we_agree_or_say_why_not(name, weighted, routed):
    if name == "selection by group" and routed and sklearn.__version__.startswith("1.7."):
        pytest.skip("scikit-learn 1.7 cannot route these groups itself")
    case = CASES[name]
    with sklearn.config_context(enable_metadata_routing=routed):
        estimator = case.make()
        ours = our_run(case, estimator, weighted)
        if case.needs_routing and not routed:
            assert "enable_metadata_routing" in str(ours.failure())
        elif weighted and not (case.routed_weights if routed else case.weights):
            assert "sample_weight" in str(ours.failure()) or "routing" in str(ours.failure())
        else:
            agree(ours, their_predictions(case, estimator, weighted))


@pytest.mark.parametrize("routed", [False, True], ids=["plain", "routed"])
@pytest.mark.parametrize("weighted", [False, True], ids=["unweighted", "weighted"])
@pytest.mark.parametrize(
    "name", ["IntEnum", "search of a pipeline", "pipeline of a search by group", "kernel"]
)
def test_two_workers_agree_too(name, weighted, routed):
    case = CASES[name]
    with sklearn.config_context(enable_metadata_routing=routed):
        estimator = case.make()
        ours = our_run(case, estimator, weighted, n_jobs=2)
        agree(ours, their_predictions(case, estimator, weighted))
