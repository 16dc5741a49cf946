"""Arrays as `.npy` files. Like arrays share one, so that many folds are not many files."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.lib import format as npy

from foldwise.support.arrays import Array

_MOST_HEADER_BYTES = 4096


@dataclass
class Pool:
    """Arrays of one dtype and one shape of row, to be written end to end."""

    name: str
    parts: list[Array] = field(default_factory=list)
    rows: int = 0

    def chunks(self) -> Iterator[bytes]:
        """The file, a part at a time."""
        first, header = self.parts[0], io.BytesIO()
        shape = (self.rows, *first.shape[1:])
        npy.write_array_header_1_0(
            header, {"descr": first.dtype.str, "fortran_order": False, "shape": shape}
        )
        yield header.getvalue()
        yield from (part.tobytes() for part in self.parts)


class Pools:
    """The arrays of one file, gathered while its document is being made."""

    def __init__(self) -> None:
        self._pools: dict[tuple[object, ...], Pool] = {}

    def __iter__(self) -> Iterator[Pool]:
        return iter(self._pools.values())

    def add(self, role: str, array: Array) -> list[object]:
        """Keep an array, and say where it will be: the file, and the rows from and until."""
        key = (role, array.dtype.str, array.shape[1:])
        pool = self._pools.setdefault(key, Pool(f"{role}-{len(self._pools)}.npy"))
        pool.parts.append(array)
        pool.rows += len(array)
        return [pool.name, pool.rows - len(array), pool.rows]


def array_in(content: bytes) -> Array:
    """A read-only view of the bytes. It refuses Python objects, so nothing is unpickled."""
    header = io.BytesIO(content[:_MOST_HEADER_BYTES])
    npy.read_magic(header)
    shape, by_column, dtype = npy.read_array_header_1_0(header)
    cells = np.frombuffer(content, dtype, offset=header.tell())
    return cells.reshape(shape, order="F" if by_column else "C")
