"""Which metric this is: the call that made it, as a value that can be compared and saved."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Set
from copy import copy
from dataclasses import dataclass
from functools import wraps
from typing import Final, ParamSpec, TypeVar

import numpy as np
from returns.result import Success

from foldwise.columns.cells import Cells, Dictionary, read_cells
from foldwise.columns.containers import is_sequence
from foldwise.columns.labels import plain
from foldwise.columns.sameness import identity_of
from foldwise.metrics.core.names import name_of
from foldwise.problems import shown
from foldwise.results import guarded
from foldwise.support.records import FrozenMapping

Made = TypeVar("Made")
Settings = ParamSpec("Settings")

_PLAIN: Final = frozenset({type(None), bool, int, float, str})
_MOST_SHOWN: Final = 8


@dataclass(frozen=True, eq=False)
class Recipe:
    """The name of a built-in metric, or of the function that made one, with every argument.

    Two spellings of one call are equal, as are two spellings of one date among the labels.

    >>> print(recipe_of(fw.macro_average(fw.f_beta(2), only=["a"])))
    macro_average(formula=f_beta(beta=2), classes=None, only=('a',), if_zero_over_zero=0)
    """

    name: str
    settings: tuple[tuple[str, object], ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        arguments = ", ".join(f"{name}={_text(value)}" for name, value in self.settings)
        return f"{self.name}({arguments})" if arguments else self.name

    def _identity(self) -> object:
        return self.name, dict(identity_of(self.settings))


def recipe_of(metric: object) -> Recipe | None:
    """The recipe of a metric, a formula or a score function, unless any part is the user's own."""
    # `declare` and `functools.wraps` copy attributes, so a recipe names the one object it is for.
    owner, found = getattr(metric, "__dict__", {}).get("_recipe", (None, None))
    return found if owner is metric else None


def with_recipe(metric: Made, name: str, /, **settings: object) -> Made:
    """The metric, knowing that the function of this name makes it from these settings."""
    if any(callable(value) and not recipe_of(value) for value in settings.values()):
        return metric
    made = copy(metric)
    vars(made)["_recipe"] = made, frozen_recipe(name, settings)
    return made


def frozen_recipe(name: str, settings: Mapping[str, object]) -> Recipe:
    """With a frozen copy of each setting, or its own recipe if it has one."""
    return Recipe(name, tuple((key, _setting(value)) for key, value in settings.items()))


def built_in(metric: Made) -> Made:
    """Mark a metric, a formula or a score function that is exported under its own name."""
    return with_recipe(metric, name_of(metric))


def recorded(factory: Callable[Settings, Made]) -> Callable[Settings, Made]:
    """Mark a function that makes metrics, each of which then knows the call that made it."""
    defaults = {name: each.default for name, each in inspect.signature(factory).parameters.items()}

    @wraps(factory)
    def make(*arguments: Settings.args, **keywords: Settings.kwargs) -> Made:
        settings = defaults | dict(zip(defaults, arguments, strict=False)) | keywords
        return with_recipe(factory(*arguments, **keywords), factory.__name__, **settings)

    return make


def _setting(value: object) -> object:
    """What cannot be frozen is a bad setting, of which the metric will complain."""
    return recipe_of(value) or guarded("A setting", lambda: _frozen(value)).value_or(value)


def _frozen(value: object) -> object:
    if type(value) in _PLAIN:
        return value
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    if isinstance(value, Set):
        return frozenset(map(_frozen, value))
    if isinstance(value, Mapping):
        return FrozenMapping(zip(map(_frozen, value), map(_frozen, value.values()), strict=True))
    single = plain(value)
    if not is_sequence(single):
        return single
    return read_cells("A setting", value, lambda cells: Success(_as_tuple(cells))).unwrap()


def _as_tuple(cells: Cells) -> tuple[object, ...]:
    if isinstance(cells, Dictionary):
        return tuple(map(_as_tuple(cells.values).__getitem__, cells.codes.tolist()))
    if isinstance(cells, np.ndarray) and cells.dtype.kind != "O":
        return tuple(cells if cells.dtype.kind in "Mm" else cells.tolist())
    return tuple(map(_frozen, cells))


def _text(value: object) -> str:
    if isinstance(value, Recipe):
        return str(value)
    if not isinstance(value, tuple):
        return shown(value)
    more = f", and {len(value) - _MOST_SHOWN:,} more" if len(value) > _MOST_SHOWN else ""
    return f"({', '.join(map(_text, value[:_MOST_SHOWN]))}{',' if len(value) == 1 else more})"
