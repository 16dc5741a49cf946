"""Values to JSON and arrays. `reading.py` is the inverse.

A value of an unknown type raises its problem, which `write_archive` returns as a failure. `Any`
is the honest type here: the labels and the containers are the caller's.
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import Enum
from typing import Any

import numpy as np

from foldwise.columns.cells import is_missing
from foldwise.columns.containers import is_from, is_sequence, is_sparse, is_table, native
from foldwise.columns.encoding import encode_objects
from foldwise.problems import BadColumn, Raised, a_kind, shown
from foldwise.results import guarded
from foldwise.storage.frames import library_of, named_columns, values_of
from foldwise.storage.pools import Pools
from foldwise.storage.soundness import sound
from foldwise.storage.spellings import ATOMS, COLLECTIONS, RECORDS
from foldwise.support.arrays import Array
from foldwise.support.precision import was_bfloat16
from foldwise.support.tensors import as_numpy

_AS_THEY_ARE = frozenset({type(None), bool, int, str})
_ATOM_TAGS = {spelling.kind: tag for tag, spelling in ATOMS.items()}
_COLLECTION_TAGS = {kind: tag for tag, kind in COLLECTIONS.items()}
_RECORD_TAGS = {kind: tag for tag, kind in RECORDS.items()}
_NATIVE = "biufcMmUS"
_FOLDERS = re.compile(r'(?<=File ")[^"\n]*[/\\]')
_SAMPLED = 10_000
_LONG = 32  # From this length a list goes into an array, which is faster than JSON.


@dataclass(frozen=True)
class Writer:
    """Writes the values of one `role`, such as "truth", which names their arrays and faults."""

    pools: Pools
    role: str

    def value(self, value: Any) -> object:
        kind = type(value)
        if kind in _AS_THEY_ARE or (kind is float and math.isfinite(value)):
            return value
        if kind is list:
            return self._list(value)
        if tag := _ATOM_TAGS.get(kind):
            return {tag: ATOMS[tag].write(value)}
        if tag := _COLLECTION_TAGS.get(kind):
            return {tag: self._list(list(value))}
        if tag := _RECORD_TAGS.get(kind):
            return {tag: self._record(value)}
        return self._container(value)

    def _record(self, record: Any) -> object:
        sound(record)  # A file that could not be read again is not written.
        if isinstance(record, Raised):  # A file is shared, and the user's folders are not.
            record = replace(record, traceback=_FOLDERS.sub("", record.traceback))
        kept = (each.name for each in fields(record) if each.name != "exception")
        return {name.lstrip("_"): self.value(getattr(record, name)) for name in kept}

    def _list(self, cells: list[Any]) -> object:
        kinds = set(map(type, cells))
        # Ids are all different, and numbering them would save nothing.
        if len(cells) >= _LONG and kinds == {str} and len(set(cells[:_SAMPLED])) < _SAMPLED:
            codes, names = encode_objects(cells)
            narrow = codes.astype(np.min_scalar_type(len(names)))
            return {"texts": [names, self.pools.add(self.role, narrow)]}
        if len(cells) >= _LONG and len(kinds) == 1 and (array := _packed(cells)) is not None:
            tag = "scalars" if isinstance(cells[0], np.generic) else "numbers"
            return {tag: self.pools.add(self.role, array)}
        return cells if kinds <= _AS_THEY_ARE else list(map(self.value, cells))

    def _container(self, value: Any) -> object:
        if isinstance(value, np.ndarray):
            return self._array(native(value))
        if isinstance(value, Mapping):
            return {"dict": [self._list(list(value)), self._list(list(value.values()))]}
        if isinstance(value, Set):
            return self.value(frozenset(value))
        if library_of(value):
            return self._columns(native(value))
        if is_sparse(value):
            rows = value.tocsr()
            parts = map(self.value, (rows.data, rows.indices, rows.indptr))
            is_matrix = is_from(value, "scipy.sparse", "spmatrix")
            return {"sparse": [*parts, list(map(int, rows.shape)), is_matrix]}
        if is_from(value, "torch", "Tensor"):
            return {"torch": self._array(as_numpy(value))}
        return self._foreign(value)

    def _array(self, array: Array) -> object:
        if array.dtype.names:
            return self._columns(array)
        if was_bfloat16(array):
            return {"bfloat16": self._array(array.view(array.dtype.str))}
        if not array.ndim:
            return self.value(array[()])
        if array.dtype.kind in _NATIVE and not np.ma.is_masked(array):
            return {"array": self.pools.add(self.role, np.asarray(array))}
        return {"objects": [self._list(array.ravel().tolist()), list(array.shape)]}

    def _columns(self, value: Any) -> object:
        library, index = library_of(value), None
        if library == "pandas":
            # pandas aligns by index, so without its own a column is safer as a plain array.
            index = guarded("index", lambda: self.value(values_of(value.index))).value_or(None)
            library = None if index is None else library
        pairs = [[name, values_of(column)] for name, column in named_columns(value)]
        tag = "table" if is_table(value) or isinstance(value, np.ndarray) else "column"
        return {tag: {"library": library, "columns": self.value(pairs), "index": index}}

    def _foreign(self, value: Any) -> object:
        if isinstance(value, np.str_ | np.bytes_):
            return self.value(value.item())
        if isinstance(value, np.generic) and value.dtype.kind in _NATIVE:
            return {"scalar": self.pools.add(self.role, np.array([value]))}
        if is_missing(value):
            return None
        if is_from(value, "pandas", "Timestamp") and not value.nanosecond:
            return self.value(value.to_pydatetime())
        if is_from(value, "pandas", "Timedelta") and not value.nanoseconds:
            return self.value(value.to_pytimedelta())
        if is_from(value, "pandas", "Index") or is_from(
            value, "pandas.api.extensions", "ExtensionArray"
        ):
            return self.value(values_of(value))
        # As a list, a subclass or a record would lose its other fields, such as its scores.
        if is_sequence(value) and not (
            isinstance(value, list | tuple | Enum) or is_dataclass(value)
        ):
            return self.value(native(value))
        raise BadColumn(self.role, _refusal(value))


def _packed(cells: Sequence[Any]) -> Array | None:
    """Cells of one type as an array, if that gives each of them back exactly."""
    first = cells[0]
    if isinstance(first, np.generic) and first.dtype.kind in "biufMm":
        return np.array(cells) if len({cell.dtype for cell in cells}) == 1 else None
    if type(first) is int:
        return guarded("Packing", lambda: np.array(cells, np.int64)).value_or(None)
    return np.array(cells) if type(first) in (float, bool) else None


def _refusal(value: object) -> str:
    advice = (
        "evaluate with the members' .name or .value instead"
        if isinstance(value, Enum)
        else "evaluate with text, numbers or dates, or with arrays, tuples, sets or dicts of those"
    )
    return (
        f"holds {shown(value)}, {a_kind(value)}, which cannot be saved without its code; {advice}"
    )
