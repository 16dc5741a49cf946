import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from scipy import sparse

from foldwise.storage.digests import digest
from foldwise.storage.libraries import is_library, versions_of
from tests.storage import changes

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
    assert digest(pd.DataFrame(GRID, columns=["a", "b"])) == digest(
        pd.DataFrame({"a": GRID[:, 0], "b": GRID[:, 1]})
    )
    assert digest(pa.chunked_array([["a"], ["b"]])) == digest(pa.chunked_array([["a", "b"]]))


def test_a_new_process_resumes_only_the_same_script(tmp_path):
    changed = [
        *("ufunc", "partial", "closure", "helper", "dataclass", "cached helper", "frozen"),
        *("module's helper", "module's constant", "from within", "function to estimator"),
        *("state that pickle is not shown", "library's version", "seed of a search", "ordered"),
    ]
    same = [
        "comments",
        "other code in the module",
        "sets",
        "classes",
        "loguniform",
        "frozen forest",
    ]

    def run(turn):
        command = [sys.executable, changes.__file__, tmp_path, turn, *changed, *same, "eval"]
        return json.loads(
            subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": turn})
        )

    first, second = run("0"), run("1")
    assert [name for name in first if first[name] == "trained"] == changed + same
    assert [name for name in second if "were made with" in second[name]] == changed
    assert [name for name in second if second[name] == "reused"] == same
    assert "uses eval" in first["eval"]


def test_a_library_brings_the_versions_of_those_that_it_requires():
    assert (is_library("pandas.core.frame"), is_library("json"), is_library(changes.__name__)) == (
        True,
        True,
        False,
    )
    assert "python-dateutil" in versions_of(["pandas.core.frame"]).keys() - versions_of([])
