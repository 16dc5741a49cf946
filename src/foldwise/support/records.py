"""Building blocks for frozen values that compare by content and survive pickling."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Concatenate, Generic, ParamSpec, TypeVar, overload

import numpy as np

from foldwise.support.tensors import as_numpy, is_tensor

A = TypeVar("A")
B = TypeVar("B")
V_co = TypeVar("V_co", covariant=True)
Rest = ParamSpec("Rest")


class ArrayRecord:
    """Equality for a frozen dataclass that holds arrays, whose own `==` gives no single answer."""

    __dataclass_fields__: ClassVar[dict[str, Any]]  # Any: as the dataclasses module declares it.

    def __eq__(self, other: object) -> bool:
        names = [each.name for each in fields(self) if each.compare]
        return type(self) is type(other) and all(
            _same(getattr(self, name), getattr(other, name)) for name in names
        )

    def __hash__(self) -> int:
        return hash(type(self))


def _same(first: Any, second: Any) -> bool:  # Any: a field may hold any container.
    if hasattr(first, "tocsr") and hasattr(second, "tocsr"):
        return first.shape == second.shape and not (first != second).nnz
    if (hasattr(first, "__array__") or is_tensor(first)) and not isinstance(first, ArrayRecord):
        first, second = as_numpy(first), as_numpy(second)
        if object not in (first.dtype, second.dtype):
            has_gaps = first.dtype.kind == second.dtype.kind and first.dtype.kind in "fMm"
            return np.array_equal(first, second) or (
                has_gaps and np.array_equal(first, second, equal_nan=True)
            )
        first, second = first.tolist(), second.tolist()
    # What these hold may be arrays, as the rows of a ragged prediction are.
    if type(first) is type(second) and type(first) in (list, tuple):
        return len(first) == len(second) and all(map(_same, first, second))
    if type(first) is type(second) is dict:
        return first.keys() == second.keys() and all(_same(first[k], second[k]) for k in first)
    return first is second or bool(first == second)


class FrozenMapping(Mapping[A, V_co]):
    """A read-only dict that, unlike `MappingProxyType`, can be sent to another process."""

    def __init__(self, items: Mapping[A, V_co] | Iterable[tuple[A, V_co]] = ()) -> None:
        self._items = dict(items)

    def __getitem__(self, key: A) -> V_co:
        return self._items[key]

    def __iter__(self) -> Iterator[A]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(self._items)


class OnDemand(Sequence[V_co]):
    """A sequence whose items are made when they are asked for."""

    def _item(self, position: int) -> V_co:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> V_co: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[V_co]: ...
    def __getitem__(self, index: int | slice) -> V_co | Sequence[V_co]:
        positions = range(len(self))[index]
        if isinstance(positions, range):
            return tuple(map(self._item, positions))
        return self._item(positions)

    def __iter__(self) -> Iterator[V_co]:
        return map(self._item, range(len(self)))


@dataclass(frozen=True)
class Applied(Generic[A, Rest, B]):
    """A function with its first argument filled in.

    Unlike two closures or two `partial`s, two of these are equal when their parts are, which is
    how metrics discover that they can share a summary.
    """

    function: Callable[Concatenate[A, Rest], B]
    first: A

    def __call__(self, *args: Rest.args, **kwargs: Rest.kwargs) -> B:
        return self.function(self.first, *args, **kwargs)


class Caching:
    """A frozen dataclass whose cached properties stay out of its copies and its pickles."""

    __dataclass_fields__: ClassVar[dict[str, Any]]  # Any: as the dataclasses module declares it.

    def __getstate__(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self)}
