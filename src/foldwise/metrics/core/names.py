"""What a metric is called, in messages, in `help` and in pickles."""

from __future__ import annotations

from types import FunctionType
from typing import TypeVar

Made = TypeVar("Made")


def name_of(function: object) -> str:
    """What to call a function in a message."""
    name = getattr(function, "name", None) or getattr(function, "__name__", "<lambda>")
    return "The metric" if name == "<lambda>" else str(name)


def named_after(formula: object, made: Made) -> Made:
    """Give what a decorator made the name and the docstring of the formula that it replaces."""
    if isinstance(formula, FunctionType):
        for attribute in ("__name__", "__doc__", "__module__"):
            object.__setattr__(made, attribute, getattr(formula, attribute))
        # Pickle finds a function by its name, which may now be taken. Either way this leads to it.
        formula.__qualname__ += ".formula"
        vars(formula)["formula"] = formula
    return made
