"""JSON and arrays back to the values that `writing.py` was given.

What makes no sense raises, and `read_archive` returns that as a failure. `Any` is the honest
type here: this is outside data.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from operator import itemgetter
from typing import Any, Final

import numpy as np

from foldwise.columns.rows import has_rows
from foldwise.storage.frames import as_array, as_tensor, rebuilt
from foldwise.storage.soundness import require, sound, typed, with_rows
from foldwise.storage.spellings import ATOMS, COLLECTIONS, RECORDS
from foldwise.support.arrays import Array
from foldwise.support.precision import BFLOAT16

_FROM_ROWS: Final[dict[str, Callable[[Array], object]]] = {
    "array": np.asarray,
    "numbers": np.ndarray.tolist,
    "scalars": list,
    "scalar": itemgetter(0),
}


@dataclass(frozen=True)
class Reader:
    """Reads the values of one file, whose arrays it has by name."""

    arrays: Mapping[str, Array]

    def value(self, written: Any) -> Any:
        if type(written) is list:
            nested = not {list, dict}.isdisjoint(map(type, written))
            return list(map(self.value, written)) if nested else written
        if type(written) is not dict:
            return written
        ((tag, content),) = written.items()
        if tag in ATOMS:
            return ATOMS[tag].read(content)
        if tag in COLLECTIONS:
            return COLLECTIONS[tag](typed(tag, self.value(content), list))
        if tag in RECORDS:
            return self._record(RECORDS[tag], content)
        if tag in _FROM_ROWS:
            return _FROM_ROWS[tag](self._rows(*content))
        return self._container(tag, content)

    def _record(self, kind: type, content: Any) -> object:
        """A field that a record has gained since the file was written takes its default."""
        names = {each.name.lstrip("_"): each.name for each in fields(kind)}
        values = {names[name]: self.value(each) for name, each in content.items()}
        return sound(kind(**values, **({"exception": None} if "exception" in names else {})))

    def _container(self, tag: str, content: Any) -> object:
        match tag:
            case "texts":
                return as_array(content[0])[self._rows(*content[1])].tolist()
            case "objects":
                return as_array(self.value(content[0])).reshape(content[1])
            case "bfloat16":
                return np.asarray(self.value(content)).view(BFLOAT16)
            case "torch":
                return as_tensor(np.asanyarray(self.value(content)))
            case "dict":
                return dict(zip(*self.value(content), strict=True))
            case "sparse":
                return _sparse(*self.value(content))
            case "column" | "table":
                columns, index = self.value(content["columns"]), self.value(content["index"])
                return rebuilt(content["library"], tag == "table", columns, index)
            case _:
                raise ValueError(f"unknown tag {tag!r}")

    def _rows(self, name: str, start: int, stop: int) -> Array:
        if not 0 <= start <= stop <= len(self.arrays[name]):
            raise ValueError(f"{name} has no rows {start} to {stop}")
        return self.arrays[name][start:stop]


def _sparse(cells: Array, columns: Array, starts: Array, shape: Any, is_matrix: bool) -> object:
    from scipy.sparse import csr_array, csr_matrix

    made = (csr_matrix if is_matrix else csr_array)(
        (cells, columns, starts), tuple(shape), copy=True
    )
    made.check_format()
    return made


def read_column(document: Any, reader: Reader, role: str, rows: int) -> Any:
    """The column of so many rows that a document has under this key, or `None`."""
    column = reader.value(document[role])
    require(column is None or has_rows(column), role)
    return with_rows(role, column, rows)
