"""A digest of any value that depends on its content alone, and so is the same in every process.

Pickle walks the value, and its bytes go into the hash and nowhere else. Where those bytes would
depend on memory layout, hash order or addresses, a plainer form of the value stands in. `Any` is
the honest type here: the features and the settings are the caller's.
"""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Sequence
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from foldwise.columns.containers import is_from, is_pandas, is_sequence, is_sparse, native
from foldwise.storage.frames import library_of, named_columns, values_of
from foldwise.support.arrays import Array, blocks

_PLAIN = frozenset({type(None), bool, int, float, str, bytes})
_BLOCK_BYTES = 2**20


def digest(value: object) -> str:
    """It raises on what pickle cannot walk, such as an open file or a cycle."""
    return _pickled(value, _Walker)


class _Walker(pickle.Pickler):
    def persistent_id(self, value: Any) -> str | None:
        if type(value) in _PLAIN:
            return None
        if type(value) is list and _PLAIN.issuperset(map(type, value)):
            return _pickled(value, pickle.Pickler)  # Spares a call of this method for each cell.
        if isinstance(value, np.ndarray) and not np.ma.isMaskedArray(value):
            return _of_array(np.asarray(value))
        plainer = _of_data(value) or _of_code(value)
        return None if plainer is None else digest(plainer)


def _pickled(value: object, pickler: type[pickle.Pickler]) -> str:
    total = hashlib.sha256()
    walker = pickler(SimpleNamespace(write=total.update), 5)
    walker.fast = True  # No memo, which would tell equal objects from identical ones.
    walker.dump(value)
    return total.hexdigest()


def _of_array(array: Array) -> str:
    if array.dtype.hasobject or not array.ndim:
        return digest((str(array.dtype), array.shape, array.ravel().tolist()))
    total = hashlib.sha256(f"{array.dtype} {array.shape}".encode())
    for rows in blocks(len(array), 1 + _BLOCK_BYTES // max(array[:1].nbytes, 1)):
        total.update(array[rows].tobytes())
    return total.hexdigest()


def _of_data(value: Any) -> tuple[object, ...] | None:
    if isinstance(value, set | frozenset):
        return "set", sorted(map(digest, value))
    if is_sparse(value):
        rows = value.tocsr()
        return "sparse", rows.shape, rows.data, rows.indices, rows.indptr
    if is_from(value, "pandas", "Index"):
        return "index", values_of(value)
    if library := library_of(value):
        columns = [
            (name, _type_of(each), values_of(each)) for name, each in named_columns(native(value))
        ]
        return library, columns, value.index if library == "pandas" else None
    if is_sequence(value) and not isinstance(value, Sequence | np.ndarray) and not is_pandas(value):
        return type(value).__name__, native(value)  # A tensor would pickle its address.
    return None


def _type_of(column: Any) -> object:
    """The order of the categories counts, since a model may see only their codes."""
    kind = getattr(column, "type", None) or column.dtype
    return str(kind), list(getattr(kind, "categories", ())) if str(kind) == "category" else None


def _of_code(value: Any) -> tuple[object, ...] | None:
    """A library's function goes by its name, and a lambda's or a script's by what it does."""
    if isinstance(value, CodeType):
        return "code", value.co_code, value.co_consts, value.co_names
    if isinstance(value, ModuleType):
        return "module", value.__name__
    if not isinstance(value, type | FunctionType):
        return None
    name = f"{value.__module__}.{value.__qualname__}"
    if isinstance(value, type) or not ("<" in name or value.__module__ == "__main__"):
        return "named", name
    captured = [cell.cell_contents for cell in value.__closure__ or ()]
    others = [each for each in captured if each is not value]  # It may call itself.
    return "function", value.__code__, value.__defaults__, value.__kwdefaults__, others
