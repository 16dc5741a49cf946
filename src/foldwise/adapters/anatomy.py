"""Looking inside an estimator by scikit-learn's conventions, whatever its class.

`Any` is the honest type for an estimator: they share no base class, and have no types.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sized
from typing import Any

from foldwise.columns.containers import native


def is_estimator(value: object) -> bool:
    """Whether this is an instance with a `fit` method."""
    return hasattr(value, "fit") and not isinstance(value, type)


def cloned(estimator: object) -> Any:
    """An unfitted copy with the same settings. A frozen estimator is its own."""
    from sklearn.base import clone

    return clone(estimator, safe=False)


def readable(estimator: object, data: object) -> object:
    """Tensors and their like as plain arrays, unless the estimator may want them as they are."""
    from sklearn import get_config

    is_theirs = type(estimator).__module__.startswith("sklearn.")
    return native(data) if is_theirs and not get_config()["array_api_dispatch"] else data


def parameters(estimator: Any, *, deep: bool = False) -> Mapping[str, Any]:
    """What an estimator was made with, if it will say."""
    return dict(estimator.get_params(deep=deep)) if hasattr(estimator, "get_params") else {}


def classes_of(fitted: object) -> Any:
    """A classifier's labels, and otherwise `None`. CatBoost's regressors have an empty list."""
    classes = getattr(fitted, "classes_", None)
    return None if isinstance(classes, Sized) and not len(classes) else classes


def steps_of(estimator: object) -> list[tuple[str, Any]]:
    """The named steps of a pipeline, and none for anything else."""
    steps = parameters(estimator).get("steps")
    return list(steps) if isinstance(steps, list | tuple) else []


def estimators_in(value: object) -> Iterator[Any]:
    """The estimators among some values, however those are nested in lists and dicts."""
    if isinstance(value, Mapping | list | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from estimators_in(each)
    elif is_estimator(value):
        yield value


def deciders(fitted: object) -> list[Any]:
    """A fitted estimator, and each one within it whose output may be handed on as its own.

    Only those known to feed another model are left out, so an unknown wrapper is searched whole.
    """
    return _reached(
        fitted, lambda it, held: steps_of(it)[-1:] or held.get("final_estimator_", held)
    )


def everything_in(fitted: object) -> list[Any]:
    """A fitted estimator, and each one within it."""
    return _reached(fitted, lambda _, held: held)


def _reached(fitted: object, within: Callable[[object, dict[str, object]], object]) -> list[Any]:
    found, pending = dict[int, object](), [fitted]
    while pending:
        each = pending.pop()
        if id(each) not in found:
            found[id(each)] = each
            pending += estimators_in(within(each, getattr(each, "__dict__", {})))
    return list(found.values())
