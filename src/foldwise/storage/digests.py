"""A digest of any value that depends on its content alone, and so is the same in every process.

cloudpickle walks the value, and its bytes go into the hash and nowhere else. Where those bytes
would depend on memory layout, hash order or chance, a plainer form of the value stands in. `Any`
is the honest type here: the features and the trainer are the caller's.
"""

from __future__ import annotations

import hashlib
import os
import pickle
import random
import sys
from copy import deepcopy
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any, TypeVar

import cloudpickle
import numpy as np

from foldwise.columns.containers import is_from, is_sparse, native
from foldwise.storage.definitions import Definition, content_of, goes_by_name, name_of
from foldwise.storage.frames import library_of, named_columns, values_of
from foldwise.storage.libraries import is_library
from foldwise.support.arrays import Array, blocks
from foldwise.support.tensors import is_tensor

_PLAIN = frozenset({type(None), bool, int, float, str, bytes})
_BLOCK_BYTES = 2**20
_CACHED_FUNCTION = type(cache(len))
# Each process has its own, so they are no part of any value that refers to them.
_OF_THE_PROCESS = {
    id(np.random.mtrand._rand): "numpy.random",
    id(vars(random)["_inst"]): "random",
    id(os.environ): "os.environ",
}


def fingerprint(value: object) -> tuple[str, set[str]]:
    """The digest, and the modules that were met. It raises on what pickle cannot walk."""
    walker = _Walker()
    walker.dump(value)
    while walker.pending:  # One after another, so that a long chain of calls needs no deep stack.
        walker.dump(walker.pending.pop())
    return walker.total.hexdigest(), walker.modules


def digest(value: object) -> str:
    """The digest alone."""
    return fingerprint(value)[0]


class _Walker(cloudpickle.Pickler):
    def __init__(self) -> None:
        self.total = hashlib.sha256()
        super().__init__(SimpleNamespace(write=self.total.update), 5)
        self.fast = True  # No memo, which would tell equal texts and tuples from identical ones.
        self.modules: set[str] = set()
        self.pending: list[object] = []
        self._met: dict[int, tuple[int, object]] = {}  # Each is held, so that its id stays its own.

    def persistent_id(self, value: Any) -> object:
        """What stands in for the value, or `None` to pickle it as it is."""
        kind = type(value)
        if kind in _PLAIN or kind is tuple:
            return None
        if kind is list and _PLAIN.issuperset(map(type, value)):
            return _of_cells(value)
        if id(value) in self._met:
            return self._met[id(value)][0]
        if isinstance(value, Definition):
            return self._of_definition(value)
        if plainer := _of_data(value):
            return kind, plainer
        if kind in (list, dict) or hasattr(value, "__dict__"):  # It may lead back to itself.
            self._met[id(value)] = len(self._met), value
        if callable(value):  # A compiled function is pickled by its name.
            self.modules.add(str(getattr(value, "__module__", None)))
        if hasattr(value, "__dict__") and not is_library(kind.__module__):
            self.pending.append((kind, vars(value)))  # Its own __getstate__ may leave some out.
        return _OF_THE_PROCESS.get(id(value)) or _of_wrapper(value) or _of_search(value)

    def _of_definition(self, definition: Definition) -> object:
        name = name_of(definition)
        bases = definition.__mro__ if isinstance(definition, type) else ()
        self.modules.update([name[0], *(str(each.__module__) for each in bases)])
        self._met[id(definition)] = len(self._met), definition
        if not goes_by_name(definition):
            self.pending.append(content_of(definition))
        return name


def _of_cells(cells: list[object]) -> str:
    """Spares a call of `persistent_id` for each cell."""
    total = hashlib.sha256()
    plain = pickle.Pickler(SimpleNamespace(write=total.update), 5)
    plain.fast = True
    plain.dump(cells)
    return total.hexdigest()


def _of_data(value: Any) -> tuple[object, ...] | None:
    if isinstance(value, np.ndarray) and not np.ma.isMaskedArray(value):
        own = None if isinstance(value, np.memmap) else getattr(value, "__dict__", None)
        return str(value.dtype), value.shape, _of_array(np.asarray(value)), own
    if isinstance(value, set | frozenset):
        return (sorted(value, key=_place_in_set),)
    if is_sparse(value):
        rows = value.tocsr()
        return rows.shape, rows.data, rows.indices, rows.indptr
    if is_from(value, "pandas", "Index"):
        return tuple(value.names), str(getattr(value, "freq", None)), _of_column(value)
    if library := library_of(value):
        columns = [(name, _of_column(each)) for name, each in named_columns(native(value))]
        return (columns, value.axes, value.attrs) if library == "pandas" else (columns,)
    if is_tensor(value):  # It would pickle its address.
        return str(value.dtype), getattr(value, "requires_grad", None), native(value)
    return None


def _of_array(array: Array) -> object:
    if array.dtype.names:  # The bytes between the fields, as in a fitted tree, are arbitrary.
        return [array[name] for name in array.dtype.names]
    if array.dtype.hasobject or not array.ndim:
        return array.ravel().tolist()
    total = hashlib.sha256()
    for rows in blocks(len(array), 1 + _BLOCK_BYTES // max(array[:1].nbytes, 1)):
        total.update(array[rows].tobytes())
    return total.hexdigest()


def _place_in_set(member: object) -> str:
    if type(member) in _PLAIN:
        return repr(member)
    walker = _Walker()
    walker.dump(member)  # Code goes by its name here, since it may refer to this very set.
    return walker.total.hexdigest()


def _of_column(column: Any) -> object:
    """The categories and their order count, since a model may see only their codes."""
    if library_of(column) == "pyarrow":
        chunks = getattr(column, "chunks", [column])
        categories = [each.dictionary for each in chunks if hasattr(each, "dictionary")]
        return str(column.type), categories, values_of(column)
    if library_of(column) == "polars":  # Python's own times have no nanoseconds.
        exact = column.to_physical() if column.dtype.is_temporal() else column
        return str(column.dtype), values_of(exact)
    return column.dtype, values_of(column)


def _of_wrapper(value: object) -> object:
    """Pickle would refuse these, or record only a name, or add a random id."""
    if isinstance(value, _CACHED_FUNCTION):
        return "cache", value.__wrapped__
    if isinstance(value, cached_property):
        return "cached_property", value.func
    return repr(value) if isinstance(value, TypeVar) else None


def _of_search(value: Any) -> object:
    """A search of scikit-learn's, without its timings or the generators that it never draws from.

    Each of SciPy's distributions holds one, which is a copy of the process's once it is cloned.
    """
    base = getattr(sys.modules.get("sklearn.model_selection._search"), "BaseSearchCV", ())
    if not isinstance(value, base):
        return None
    state = vars(value) | {"refit_time_": None}
    results = state.get("cv_results_", {})
    state["cv_results_"] = {name: results[name] for name in results if not name.endswith("_time")}
    spaces = state["param_distributions"] = deepcopy(state.get("param_distributions", ()))
    for space in spaces if isinstance(spaces, list | tuple) else [spaces]:
        for each in space.values():
            if hasattr(each, "rvs") and hasattr(each, "random_state"):
                each.random_state = None
    return type(value), state
