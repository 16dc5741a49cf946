"""The trainer behind the adapters: clone, put the truth in the estimator's terms, and fit."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from typing import Any

from returns.result import Failure, Result, Success

from foldwise.adapters.anatomy import cloned, is_estimator, readable
from foldwise.adapters.fit_params import FitParams, FitRows, fit_keywords, set_aside
from foldwise.adapters.fitted import FittedEstimator, Response
from foldwise.adapters.numbering import (
    demands_numbers,
    reads_eval_y,
    renumbered,
    scored_own_labels,
    searched_soundly,
    translate_settings,
)
from foldwise.adapters.routing import TURN_ON_ROUTING, is_routing
from foldwise.adapters.targets import Coding, Indicated, Numbered, Target, class_target
from foldwise.columns.column import Column
from foldwise.columns.ownership import owned
from foldwise.columns.read_labels import read_labels
from foldwise.evaluation.inner_folds import Split, inner_folds
from foldwise.problems import BadArgument, Problem, Raised
from foldwise.results import OK, Outcome, attempt, ensure, guarded
from foldwise.splits.folds import Fold
from foldwise.training.fitting import fit_weights
from foldwise.training.types import RowContext

_NOT_INSTALLED = BadArgument("scikit-learn", "is not installed; install foldwise's `sklearn` extra")
_NO_ESTIMATOR = BadArgument("estimator", "must be an instance with a fit method")
_UNUSED = BadArgument(
    "validation", "sets rows aside, but nothing uses them; pass a function as fit_params too"
)


@dataclass(frozen=True)
class Adapted:
    """An estimator as a trainer."""

    estimator: Any  # Any: as in anatomy.py.
    response: Response
    fit_params: FitParams
    validation: Split | None

    def __call__(
        self, x: object, y: Column[object], /, *, context: RowContext | None = None
    ) -> Outcome[FittedEstimator]:
        name, known = type(self.estimator).__name__, context or RowContext()
        return Result.do(
            fitted
            for _ in ensure(find_spec("sklearn"), _NOT_INSTALLED)
            for _ in ensure(is_estimator(self.estimator), _NO_ESTIMATOR)
            for weights in fit_weights(x, y, context)
            for aside in self._validation_fold(y, context)
            for fitted in self._fit(FitRows(x, y, weights, known.groups, known.times), aside)
            for _ in ensure(
                hasattr(fitted.estimator, self.response),
                BadArgument(name, f"has no {self.response}"),
            )
        )

    @property
    def pairwise(self) -> bool:
        tagged = guarded("tags", lambda: self.estimator.__sklearn_tags__().input_tags.pairwise)
        return bool(tagged.value_or(False))

    def _validation_fold(
        self, y: Column[object], context: RowContext | None
    ) -> Outcome[Fold | None]:
        if self.validation is None:
            return OK
        if not callable(self.fit_params):
            return Failure(_UNUSED)
        return inner_folds("validation", self.validation, y, context).map(lambda folds: folds[-1])

    def _classifies(self) -> bool:
        from sklearn.base import is_classifier

        tagged = guarded("tags", lambda: is_classifier(self.estimator))
        return tagged.value_or(self.response != "predict")

    def _fit(self, rows: FitRows, aside: Fold | None) -> Outcome[FittedEstimator]:
        def fit_to(target: Target) -> Outcome[FittedEstimator]:
            return attempt(
                type(self.estimator).__name__, lambda: self._fit_clone(rows, aside, target)
            )

        def by_number(problem: Problem) -> Outcome[FittedEstimator]:
            labels = read_labels("y", rows.y).value_or(None) if demands_numbers(problem) else None
            if labels is None:
                return Failure(problem)
            return renumbered(self.estimator, self.fit_params, labels).bind(fit_to)

        if not self._classifies():
            return fit_to(Target(rows.y))
        return class_target(rows.y).bind(fit_to).lash(by_number)

    def _fit_clone(
        self, given: FitRows, aside: Fold | None, target: Target
    ) -> Outcome[FittedEstimator]:
        model, coding = cloned(self.estimator), target.coding
        whole = replace(given, x=readable(model, given.x), y=readable(model, target.values))
        rows = whole if aside is None else set_aside(whole, aside)
        if isinstance(coding, Numbered | Indicated):
            translate_settings(model, coding)
        return Result.do(
            FittedEstimator(model, self.response, coding)
            for keywords in fit_keywords(model, rows, self.fit_params)
            for _ in (reads_eval_y(rows.y, keywords) if self._classifies() else OK)
            for fit in Success(partial(model.fit, rows.x, rows.y, **keywords))
            for _ in guarded(type(model).__name__, fit).alt(partial(_advised, coding, keywords))
            for _ in searched_soundly(model)
            for _ in scored_own_labels(model)
        )


def adapted(
    estimator: object, response: Response, fit_params: FitParams, validation: Split | None
) -> Adapted:
    """It keeps copies, so that changing the estimator afterwards does not change the trainer."""
    own = guarded("clone", lambda: cloned(estimator)).value_or(estimator)  # A fit will say why not.
    keywords = owned(fit_params) if isinstance(fit_params, Mapping) else fit_params
    return Adapted(own, response, keywords, validation)


def _advised(coding: Coding, keywords: Mapping[str, object], problem: Problem) -> Problem:
    """Add the way out, where the estimator complains of something that the caller never saw."""
    if not isinstance(problem, Raised):
        return problem
    has_groups = any(name.endswith("groups") for name in keywords)
    if has_groups and "groups" in problem.message and not is_routing():
        advice = f"most wrappers take groups for their splitter only if you {TURN_ON_ROUTING}"
    elif isinstance(coding, Indicated) and "1d array" in problem.message:
        advice = "for sets of labels, wrap it in OneVsRestClassifier"
    elif isinstance(coding, Numbered) and demands_numbers(problem):
        advice = "stratify the inner split, so that every fit has every class"
    else:
        return problem
    return replace(problem, message=f"{problem.message.rstrip('. ')}; {advice}")
