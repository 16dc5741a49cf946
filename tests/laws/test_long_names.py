"""One very long name costs about its own length, and not that length in every row."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import GroupKFold
from sklearn.tree import DecisionTreeClassifier

import foldwise as fw

ROWS, NAMES, LONG = 2000, 100, "x" * 5000
TIMES, VALUES = np.arange(ROWS) // NAMES, np.random.default_rng(0).normal(size=ROWS)
X = VALUES[:, np.newaxis]


def forecast(names):
    folds = fw.rolling_origin(TIMES, horizon=2, step=2, n_splits=2, series=names).unwrap()
    return fw.evaluate(fw.predict_mean, X, VALUES, folds, {"mase": fw.mean_absolute_scaled_error()})


def classified(names):
    trainer = fw.from_estimator(DecisionTreeClassifier(max_depth=1))
    return fw.evaluate(trainer, X, names, fw.k_fold(ROWS, 2, seed=0).unwrap(), {"a": fw.accuracy})


CALLS = {
    "series": lambda names: forecast(names).bind(
        lambda it: fw.subgroup_report(it, "mase", "series")
    ),
    "an estimator's classes": classified,
    "a splitter's groups": lambda names: fw.from_splitter(GroupKFold(2), X, groups=names),
    "groups": lambda names: fw.mean_of(VALUES, groups=names),
    "a row metric": lambda names: fw.row_metric(np.equal, goal="maximise")(names, names),
    "queries": lambda names: fw.by_query(names, VALUES > 0, VALUES, items=TIMES),
    "features": lambda names: fw.audit(names, VALUES, fw.k_fold(ROWS, 2, seed=0).unwrap()),
    "gaps": lambda names: fw.fill_gaps(fw.predict_mean)(names, VALUES),
}


@pytest.mark.parametrize("container", [list, pd.Series, pl.Series])
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_memory_does_not_multiply(call, container):
    def column(first):
        return container([first, *map("name {}".format, range(1, NAMES))] * (ROWS // NAMES))

    call(column("x")).unwrap()  # Imports take memory too.
    names = column(LONG)
    tracemalloc.start()
    try:
        call(names).unwrap()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < ROWS * len(LONG) / 2  # NumPy would take four bytes a character.


def test_a_table_is_not_padded_to_it():
    classes = [LONG, "a", "b"]
    lines = str(fw.multiclass_report(classes, classes).unwrap()).splitlines()
    assert [line[: len(LONG)] for line in lines if len(line) > 200] == [LONG]


def test_an_estimator_is_given_it_as_it_is():
    tree = DecisionTreeClassifier(class_weight={LONG: 3, "a": 1})
    predictor = fw.from_estimator(tree)([[0]] * 3, [LONG, "a", "a"]).unwrap()
    assert list(predictor([[0]]).unwrap()) == [LONG]


def test_a_row_metric_can_use_the_string_functions_on_it():
    same = fw.row_metric(lambda a, p: np.char.lower(a) == np.char.lower(p), goal="maximise")
    assert same([LONG, "a"], [LONG.upper(), "b"]).unwrap() == 0.5
