"""Fitting an estimator that must know the labels by number, without a setting going astray."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

from returns.result import Failure, Success

from foldwise.adapters.anatomy import deciders, estimators_in, parameters
from foldwise.adapters.scorers import Scorer
from foldwise.adapters.targets import Numbered, Target, numbered
from foldwise.columns.labels import Labels, kind_of
from foldwise.columns.sameness import identity_of, places_of
from foldwise.problems import BadColumn, Problem, Raised, listed
from foldwise.results import Outcome, ensure

_NEVER_SCORED = BadColumn(
    "y",
    "had to be numbered for this estimator, and its search could then score no candidate; "
    "give it a scorer from to_scorer(), which is told your labels",
)


def demands_numbers(problem: Problem, labels: Iterable[object] = ()) -> bool:
    """Whether an estimator refused labels other than 0 to k-1. No tag says so beforehand.

    XGBoost always does, and LightGBM cannot read text in `eval_y`.
    """
    message = problem.message if isinstance(problem, Raised) else ""
    unread = message.partition("could not convert string to float")[2]
    is_a_label = any(isinstance(each, str) and str.__repr__(each) in unread for each in labels)
    return is_a_label or "Invalid classes inferred" in message


def renumbered(estimator: object, labels: Labels[object]) -> Outcome[Target]:
    """Labels as 0 to k-1, unless a number in some wrapper's settings might then mean another."""
    classes = labels.observed()[1]
    is_wrapper = bool(list(estimators_in(parameters(estimator))))
    if kind_of(classes[0]) != "a number" or not is_wrapper:
        return Success(numbered(labels))
    reason = (
        f"has the labels {listed(classes)}, but a model within {type(estimator).__name__} demands "
        "0 to k-1 in every fit; pass np.unique(y, return_inverse=True)[1] as y, and stratify the "
        "folds so that each trains on every class"
    )
    return Failure(BadColumn("y", reason))


def translate_settings(estimator: Any, coding: Numbered) -> None:  # Any: as in anatomy.py.
    """Put a clone's class weights into the numbers, and tell its scorers what those stand for."""
    number_of = places_of(coding.classes)

    def translated(value: object) -> object:
        if isinstance(value, Scorer):
            return replace(value, coding=coding)
        if not isinstance(value, Mapping):
            return value
        if all(
            identity_of(key) in number_of and isinstance(each, Real) for key, each in value.items()
        ):
            return {number_of[identity_of(key)]: each for key, each in value.items()}
        return {key: translated(each) for key, each in value.items()}

    for name, value in parameters(estimator, deep=True).items():
        if isinstance(value, Scorer | Mapping):
            estimator.set_params(**{name: translated(value)})


def searched_soundly(fitted: object) -> Outcome[None]:
    """A search whose own scorer names a label scores NaN throughout, and takes its first guess."""
    scores = [getattr(each, "best_score_", 0) for each in deciders(fitted)]
    return ensure(not any(isinstance(s, float) and s != s for s in scores), _NEVER_SCORED)
