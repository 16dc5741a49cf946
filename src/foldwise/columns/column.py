"""The type of a column of data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol, SupportsFloat, TypeAlias, TypeVar

T_co = TypeVar("T_co", covariant=True)

Number: TypeAlias = SupportsFloat
"""Wider than `float`, because to a type checker `np.int64` and `np.float32` are not floats."""


class Column(Protocol[T_co]):
    """One value a row: a list, a tuple, a NumPy array, or a pandas or polars Series.

    `__getitem__` is here to keep sets out, and `__contains__` to keep strings out. Do not call
    either on a column that you were handed: pandas reads their argument as an index label.
    """

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T_co]: ...
    def __getitem__(self, position: int, /) -> object: ...
    def __contains__(self, value: object, /) -> bool: ...
