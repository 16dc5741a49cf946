"""Fitting an estimator that must know the labels by number, without a setting going astray."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from returns.result import Failure, Success

from foldwise.adapters.anatomy import classes_of, estimators_in, everything_in, parameters
from foldwise.adapters.scorers import Scorer
from foldwise.adapters.targets import Indicated, Numbered, Target, numbered
from foldwise.columns.labels import Labels, kind_of
from foldwise.columns.sameness import identity_of, places_of
from foldwise.problems import BadArgument, BadColumn, Problem, Raised, listed
from foldwise.results import OK, Outcome, ensure

_UNNUMBERED = BadColumn(
    "y", "lacks a class beside the validation rows; stratify the inner split, so that none is lost"
)
_NEVER_SCORED = BadArgument(
    "scoring",
    "could score no candidate, so the search took its first; give it error_score='raise' to see "
    "why and, if the labels had to be numbered, a scorer from to_scorer(), which is told yours",
)


def reads_eval_y(y: object, keywords: Iterable[str]) -> Outcome[None]:
    """LightGBM numbers the labels in `y` but not those in `eval_y`, and may not notice."""
    if not any(name.endswith("eval_y") for name in keywords):
        return OK
    classes = np.unique(np.asarray(y)).tolist()
    return ensure(classes == list(range(len(classes))), _UNNUMBERED)


def demands_numbers(problem: Problem) -> bool:
    """Whether a fit failed for labels other than 0 to k-1, as XGBoost's does. No tag says so."""
    return problem is _UNNUMBERED or (
        isinstance(problem, Raised) and "Invalid classes inferred" in problem.message
    )


def renumbered(estimator: object, fit_params: object, labels: Labels[object]) -> Outcome[Target]:
    """Labels as 0 to k-1, unless a number that we cannot translate might then mean another."""
    classes = labels.observed()[1]
    is_wrapper = bool(list(estimators_in(parameters(estimator))))
    fixed = fit_params if isinstance(fit_params, Mapping) else {}
    has_own_rows = any(name.endswith(("eval_set", "eval_y")) for name in fixed)
    if not has_own_rows and not (is_wrapper and kind_of(classes[0]) == "a number"):
        return Success(numbered(labels))
    reason = (
        f"has the labels {listed(classes)}, but {type(estimator).__name__} needs 0 to k-1 in every "
        "fit, and its settings may name yours; pass np.unique(y, return_inverse=True)[1] as y, "
        "and stratify the folds so that each trains on every class"
    )
    return Failure(BadColumn("y", reason))


# Any: as in anatomy.py.
def translate_settings(estimator: Any, coding: Numbered | Indicated) -> None:
    """Put a clone's class weights into the numbers, and tell its scorers what those stand for."""
    number_of = places_of(coding.classes) if isinstance(coding, Numbered) else {}

    def translated(value: object) -> object:
        if isinstance(value, Scorer):
            return replace(value, coding=coding)
        if isinstance(value, list):  # The candidates in a search's grid.
            return list(map(translated, value))
        if not isinstance(value, Mapping):
            return value
        if all(
            identity_of(key) in number_of and isinstance(each, Real) for key, each in value.items()
        ):
            return {number_of[identity_of(key)]: each for key, each in value.items()}
        return {key: translated(each) for key, each in value.items()}

    for name, value in parameters(estimator, deep=True).items():
        if isinstance(value, Scorer | Mapping) or name.endswith("param_grid"):
            estimator.set_params(**{name: translated(value)})


def scored_own_labels(fitted: object) -> Outcome[None]:
    """A wrapper such as VotingClassifier numbers the labels, unknown to a scorer within it."""
    labels = classes_of(fitted)
    if not isinstance(labels, np.ndarray) or labels.dtype.kind not in "iuf":
        return OK  # No code could be taken for one of these.
    scorers = (each for each in everything_in(fitted) if _has_scorer(each))
    seen = (classes for classes in map(classes_of, scorers) if classes is not None)
    reason = (
        f"has the labels {listed(labels.tolist())}, which {type(fitted).__name__} numbers from 0 "
        "before the scorer within it sees them; pass np.unique(y, return_inverse=True)[1] as y"
    )
    return ensure(all(np.isin(classes, labels).all() for classes in seen), BadColumn("y", reason))


def _has_scorer(estimator: object) -> bool:
    scoring = getattr(estimator, "scoring", None)
    named = scoring.values() if isinstance(scoring, Mapping) else [scoring]
    return any(isinstance(each, Scorer) for each in named)


def searched_soundly(fitted: object) -> Outcome[None]:
    """A search whose scorer always raises scores NaN throughout, and takes its first guess."""
    scores = [getattr(each, "best_score_", 0) for each in everything_in(fitted)]
    return ensure(not any(isinstance(s, float) and s != s for s in scores), _NEVER_SCORED)
