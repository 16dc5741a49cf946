import os
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from scipy import sparse

from foldwise.storage.digests import digest

GRID = np.arange(6.0).reshape(3, 2)


def adding(amount):
    return lambda x: x + amount


def test_values_that_a_model_could_tell_apart_differ():
    frame, wide = pd.DataFrame(GRID, columns=["a", "b"]), np.zeros((3, 200_000))
    changed = wide.copy()
    changed[2, 100_000] = 1
    values = [
        *([1], [1.0], [True], ["1"], (1,), [[1]], {1}, [{"a": 1}], [{"a": 2}]),
        *(GRID, GRID.T, GRID.astype(np.float32), GRID.astype(object), wide, changed),
        *(np.ma.masked_equal(GRID, cell) for cell in (1, 2)),
        *(sparse.csr_array(GRID), sparse.csr_array(GRID[::-1])),
        *(frame, frame[["b", "a"]], frame.set_axis(["a", "c"], axis=1), frame.set_axis([2, 1, 0])),
        *(pd.Series(pd.Categorical(["a", "b"], order)) for order in (["a", "b"], ["b", "a"])),
        *(pd.Series(pd.Categorical(["a"], [*map(str, range(n)), "a"])) for n in (200, 201)),
        *(make({"a": cells}) for make in (pl.DataFrame, pa.table) for cells in (["x"], ["y"])),
        *(adding(1), adding(2), np.log, np.exp, np.random.RandomState(0), np.random.RandomState(1)),
    ]
    assert len(set(map(digest, values))) == len(values)


def test_layout_in_memory_makes_no_difference():
    word = "".join(["wo", "rd"])
    assert digest([[word, word]]) == digest([["word", word]])
    assert digest(GRID) == digest(np.asfortranarray(GRID))
    assert digest(pd.DataFrame(GRID)) == digest(pd.DataFrame({0: GRID[:, 0], 1: GRID[:, 1]}))
    assert digest(pa.chunked_array([["a"], ["b"]])) == digest(pa.array(["a", "b"]))


def test_another_process_gets_the_same_digest():
    letters = set("abcdefghijklmnopqrstuvwxyz")  # Too many for two orders to agree by luck.
    value = f"[{letters}, lambda word: word in {letters}, {{'h': np.ones(2)}}]"
    script = f"import numpy as np; from {digest.__module__} import digest; print(digest({value}))"
    seed = {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    theirs = subprocess.check_output([sys.executable, "-c", script], env=os.environ | seed)
    assert theirs.decode().strip() == digest(eval(value))
