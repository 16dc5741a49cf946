"""What a metric is called, in messages, in `help` and in pickles."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

Made = TypeVar("Made", bound="Named")


class Named:
    """An object that stands in for the function that it was made from, in `help` and pickles."""

    __name__: str

    def __reduce_ex__(self, protocol: object) -> str | tuple[object, ...]:
        # Pickling the parts would look the function up by its name, and find this object instead.
        return getattr(self, "__name__", None) or super().__reduce_ex__(2)


def named_after(function: Callable[..., object], made: Made) -> Made:
    """Give an object the name and the docstring of the function that it replaces."""
    for attribute in ("__name__", "__doc__", "__module__"):
        object.__setattr__(made, attribute, getattr(function, attribute))
    function.__qualname__ += ".formula"  # Where pickle will find it, now that its name is taken.
    return made


def name_of(function: object) -> str:
    """What to call a function in a message."""
    name = getattr(function, "name", None) or getattr(function, "__name__", "<lambda>")
    return "The metric" if name == "<lambda>" else str(name)
