"""Keywords for an estimator's `fit`, which may be made from the rows that it trains on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from returns.result import Failure, Result, Success

from foldwise.adapters.anatomy import parameters, steps_of
from foldwise.adapters.routing import group_keywords, wants_weights, weight_keyword
from foldwise.adapters.targets import plainly
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import take_rows
from foldwise.problems import BadArgument, shown
from foldwise.results import OK, Outcome, ensure, guarded, is_success
from foldwise.splits.folds import Fold
from foldwise.support.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class FitRows:
    """The rows that an estimator is about to be fitted on, as a `fit_params` function sees them.

    `y` is in the form that the estimator gets. `weights`, `groups` and `times` come from the
    context, and are `None` if it has none. The test rows are never among these.
    """

    x: Any  # Any: these go to an estimator, in whatever container the caller's data came in.
    y: Any
    weights: Floats | None
    groups: Any
    times: Any
    _validation: FitRows | None = field(default=None, repr=False)

    @property
    def validation(self) -> FitRows:
        """The rows that `validation=` set aside, which the estimator is not fitted on."""
        if self._validation is None:  # The adapter catches this, and gives it as a failure.
            reason = "is needed to set rows aside; pass a split, such as a holdout of the rows"
            raise BadArgument("validation", reason)
        return self._validation


# `None` is within, since mypy does not look into a nested union for the type of a lambda.
FitParams: TypeAlias = Mapping[str, object] | Callable[[FitRows], Mapping[str, object]] | None


def set_aside(rows: FitRows, fold: Fold) -> FitRows:
    """The fold's training rows, with its test rows as their validation rows."""
    return replace(_taken(rows, fold.train), _validation=_taken(rows, fold.test))


def fit_keywords(
    estimator: object, rows: FitRows, fit_params: FitParams
) -> Outcome[dict[str, object]]:
    """The caller's keywords, with the weights and the groups wherever the estimator takes them."""
    return Result.do(
        {**groups, **weights, **given}
        for given in _given(fit_params, rows)
        for _ in _prepared_alike(estimator, rows, given)
        for weights in _weights(estimator, rows.weights, given)
        for groups in _groups(estimator, rows.groups)
    )


def _taken(rows: FitRows, positions: Indices) -> FitRows:
    columns = {name: each for name, each in vars(rows).items() if each is not None}
    return replace(rows, **{name: take_rows(each, positions) for name, each in columns.items()})


def _given(fit_params: FitParams, rows: FitRows) -> Outcome[Mapping[str, object]]:
    def named(keywords: object) -> Outcome[Mapping[str, object]]:
        if isinstance(keywords, Mapping) and all(isinstance(key, str) for key in keywords):
            return Success(keywords)
        reason = f"must be a dict of keywords, or a function that gives one, not {shown(keywords)}"
        return Failure(BadArgument("fit_params", reason))

    if callable(fit_params):
        return guarded("fit_params", lambda: fit_params(rows)).bind(named)
    return named({} if fit_params is None else fit_params)


def _prepared_alike(estimator: object, rows: FitRows, given: Mapping[str, object]) -> Outcome[None]:
    """A pipeline would train its last step on transformed rows, and validate it on raw ones."""
    steps, aside = steps_of(estimator), rows._validation
    if aside is None or not any(hasattr(step, "transform") for _, step in steps[:-1]):
        return OK
    transformed = parameters(estimator).get("transform_input") or ()
    for keyword, value in given.items():
        if (
            not keyword.startswith(f"{steps[0][0]}__")
            and keyword not in transformed
            and _holds(value, aside.x)
        ):
            reason = (
                f"gives {keyword} the validation rows as they were before the pipeline's earlier "
                "steps; name it in the pipeline's transform_input, or move those steps into "
                "preprocess() around the adapter"
            )
            return Failure(BadArgument("fit_params", reason))
    return OK


def _holds(value: object, part: object) -> bool:
    return value is part or (
        isinstance(value, list | tuple) and any(_holds(each, part) for each in value)
    )


def _weights(
    estimator: object, weights: Floats | None, given: Mapping[str, object]
) -> Outcome[Mapping[str, object]]:
    def unless_replaced(keyword: str) -> Outcome[Mapping[str, object]]:
        reason = f"gives {keyword}, and so does context.weights; combine them in the context"
        is_free = given.get(keyword, weights) is weights
        return ensure(is_free, BadArgument("fit_params", reason)).map(lambda _: {keyword: weights})

    if weights is None:
        return Success({})
    keyword = wants_weights(estimator).bind(lambda _: weight_keyword(estimator))
    if not is_success(keyword) and any(each is weights for each in given.values()):
        return Success({})  # The caller knows a way in that scikit-learn does not.
    return keyword.bind(unless_replaced)


def _groups(estimator: object, groups: object) -> Outcome[Mapping[str, object]]:
    keywords = set() if groups is None else group_keywords(estimator)
    if not keywords:
        return Success({})
    return read_labels("groups", groups).map(
        lambda read: dict.fromkeys(sorted(keywords), plainly(read).values)
    )
