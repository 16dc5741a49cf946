"""Looking inside an estimator by scikit-learn's conventions, whatever its class.

`Any` is the honest type for an estimator: they share no base class, and have no types.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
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
    named: Mapping[str, Any] = (
        estimator.get_params(deep=deep) if hasattr(estimator, "get_params") else {}
    )
    return named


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
    found, pending = dict[int, object](), [fitted]
    while pending:
        each = pending.pop()
        if id(each) not in found:
            found[id(each)] = each
            held = getattr(each, "__dict__", {})
            pending += estimators_in(steps_of(each)[-1:] or held.get("final_estimator_", held))
    return list(found.values())


def described(estimator: object) -> dict[str, object]:
    """An estimator's class and its deep parameters, with no estimator left among the values."""
    deep = parameters(estimator, deep=True)
    spelled_out = {id(deep.get(name.rpartition("__")[0])) for name in deep}

    def plain(value: object) -> object:
        if is_estimator(value):
            return type(value).__qualname__ if id(value) in spelled_out else described(value)
        if isinstance(value, Mapping):
            return {key: plain(each) for key, each in value.items()}
        return list(map(plain, value)) if isinstance(value, list | tuple) else value

    # One with no `get_params` is copied whole for each fold, so its attributes are its settings.
    given = deep if hasattr(estimator, "get_params") else getattr(estimator, "__dict__", {})
    return {"class": type(estimator).__qualname__} | {
        name: plain(value) for name, value in given.items()
    }
