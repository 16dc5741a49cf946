"""The arrays of PyTorch, JAX, CuPy and their like, known by their protocols and never imported.

`Any` is the honest type here: they share no base class.
"""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from foldwise.results import guarded
from foldwise.support.arrays import Array, Indices
from foldwise.support.precision import BFLOAT16

_MARKS = ("__dlpack__", "__array_namespace__", "detach")


def is_tensor(value: object) -> bool:
    """Whether this is an array from another library than NumPy or Arrow, which speak DLPack too."""
    return is_tensor_type(type(value))


def is_tensor_type(kind: type) -> bool:
    """As `is_tensor`, for asking once about many cells."""
    if issubclass(kind, np.ndarray | np.generic) or hasattr(kind, "__arrow_c_array__"):
        return False
    return any(hasattr(kind, mark) for mark in _MARKS) and (
        hasattr(kind, "__array__") or hasattr(kind, "__dlpack__")
    )


def as_numpy(value: Any) -> Array:
    """The values in main memory, without their gradient, and uncopied where that is possible."""
    # PyTorch may put off a change of sign, and DLPack would then export the numbers without it.
    on_host = _after(value, "detach", "cpu", "resolve_conj", "resolve_neg")
    dtype = str(getattr(value, "dtype", ""))
    if "bfloat16" in dtype:
        return _exported(_after(on_host, "float")).astype(BFLOAT16)
    return _exported(on_host)


def scalar_of(value: object) -> object:
    """The number in a tensor or array of no dimensions, as a sum gives. Anything else is kept."""
    if getattr(value, "ndim", None) != 0 or not (is_tensor(value) or type(value) is np.ndarray):
        return value
    return guarded("Reading a tensor", lambda: as_numpy(value)[()]).value_or(value)


def tensor_rows(tensor: Any, rows: Indices) -> Any:
    """A copy of some rows, on the same device and without their gradient."""
    if hasattr(tensor, "__array_namespace__"):
        library = tensor.__array_namespace__()
        return library.take(tensor, library.asarray(rows, device=_device(tensor)), axis=0)
    if not hasattr(tensor, "__getitem__"):
        return as_numpy(tensor)[rows]
    return _after(tensor, "detach")[rows.copy()]  # PyTorch warns of positions that are read-only.


def tensor_like(tensor: Any, array: Array) -> Any:
    """The array with the library, dtype and device of a tensor; as it is, if there is no way."""
    if hasattr(tensor, "__array_namespace__"):
        library = tensor.__array_namespace__()
    else:
        library = sys.modules.get(type(tensor).__module__.partition(".")[0])
    if not hasattr(library, "asarray"):
        return array
    return library.asarray(array, dtype=tensor.dtype, device=_device(tensor))


def _device(tensor: object) -> object:
    return getattr(tensor, "device", None)


def _after(tensor: Any, *methods: str) -> Any:
    """The tensor after each of these methods that it has."""
    for method in methods:
        tensor = getattr(tensor, method)() if hasattr(type(tensor), method) else tensor
    return tensor


def _exported(value: Any) -> Array:
    if not hasattr(value, "__dlpack__"):
        return np.asarray(value)
    if not hasattr(value, "__array__"):
        return np.from_dlpack(value)
    try:
        return np.asarray(value)
    except (TypeError, RuntimeError):
        # An array on a device refuses `__array__`, but DLPack can be asked for a copy.
        return np.from_dlpack(value, device="cpu")
