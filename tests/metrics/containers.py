"""Every container that a column may arrive in, each made from a list."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa


def _read_only(values):
    array = np.array(values)
    array.flags.writeable = False
    return array


def _big_endian(values):
    array = np.array(values)
    return array.astype(array.dtype.newbyteorder(">"))


def _arrow_backed(values):
    return pd.Series(values, dtype=pd.ArrowDtype(pa.array(values).type))


def _with_unused_categories(values):
    spare = "unused" if isinstance(values[0], str) else -77
    return pd.Series(pd.Categorical([spare, *values]))[1:].reset_index(drop=True)


def _polars_categorical(values):
    return pl.Series(values, dtype=pl.Categorical if isinstance(values[0], str) else None)


CONTAINERS = {
    "tuple": tuple,
    "list of NumPy scalars": lambda values: list(np.array(values)),
    "array": np.array,
    "object array": lambda values: np.array(values, object),
    "strided array": lambda values: np.repeat(values[::-1], 2)[::-2],
    "read-only array": _read_only,
    "big-endian array": _big_endian,
    "masked array": lambda values: np.ma.array(values, mask=False),
    "column vector": lambda values: np.array(values)[:, np.newaxis],
    "pandas": pd.Series,
    "pandas object": lambda values: pd.Series(values, dtype=object),
    "pandas nullable": lambda values: pd.Series(pd.array(values)),
    "pandas categorical": _with_unused_categories,
    "pandas Arrow": _arrow_backed,
    "pandas Index": pd.Index,
    "pandas frame": lambda values: pd.DataFrame({"only": values}),
    "polars": pl.Series,
    "polars categorical": _polars_categorical,
    "Arrow": pa.array,
    "Arrow slice": lambda values: pa.array(values[:1] + values)[1:],
    "Arrow chunks": lambda values: pa.chunked_array([values[:1], values[1:]]),
    "Arrow dictionary": lambda values: pa.array(values).dictionary_encode(),
}
