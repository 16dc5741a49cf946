"""What holds of every metric in the catalogue."""

import copy
import enum
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from returns.result import Success

import foldwise as fw
from tests.metrics.catalogue import (
    CLASSES,
    NOT_METRICS,
    ROWS,
    STRUCTURES,
    TABLES,
    UNLABELLED,
    generate,
)
from tests.metrics.containers import CONTAINERS
from tests.metrics.helpers import close, refusal

every_metric = pytest.mark.parametrize("row", ROWS, ids=str)
LABELLED = [row for row in ROWS if row.kind not in UNLABELLED]
SEEDS = range(3)


class Colour(enum.Enum):
    RED = 3
    GREEN = 1
    BLUE = 2


RELABELLINGS = [
    ("z", "m", "a"),
    (10**12, -5, 0),
    (2**70, 2**64, 1),
    (2.0, 0.0, 1.0),
    (Colour.BLUE, Colour.RED, Colour.GREEN),
    ((1, "a"), (0, "b"), ("c", 0)),
]


def value(metric, data, weights=None):
    return metric(*data.columns(), weights=weights).unwrap()


def whole_weights(seed, rows=24):
    return np.random.default_rng(seed).integers(1, 4, rows)


def test_every_exported_metric_has_a_row():
    exported = {name: getattr(fw, name) for name in fw.__all__}
    metrics = {
        name
        for name, thing in exported.items()
        if getattr(thing, "__module__", "").startswith(
            ("foldwise.metrics.", "foldwise.reports.making", "foldwise.reports.curves")
        )
        and not isinstance(thing, type)
        and name[0].islower()
    }
    assert metrics == {row.export for row in ROWS} | STRUCTURES.keys() | NOT_METRICS


@every_metric
def test_the_order_of_rows_changes_nothing(row):
    for seed in SEEDS:
        data, weights = generate(row.kind, seed), row.allowed(whole_weights(seed) / 3)
        order = np.random.default_rng(seed + 99).permutation(24)
        assert value(row.metric, data.take(order)) == close(value(row.metric, data))
        shuffled = value(row.metric, data.take(order), weights[order])
        assert shuffled == close(value(row.metric, data, weights))


@pytest.mark.parametrize("row", LABELLED, ids=str)
def test_the_names_of_classes_change_nothing(row):
    data = generate(row.kind, 0)
    for names in RELABELLINGS:
        assert value(row.make(names), replace(data, names=names)) == close(value(row.metric, data))


@pytest.mark.parametrize("row", LABELLED, ids=str)
def test_swapping_two_classes_matters_only_on_an_ordinal_scale(row):
    data = generate(row.kind, 1)
    # The positive label is class 1, which stays. A reversal would keep an ordinal scale too.
    names = (1, 0, 2) if row.ordinal else CLASSES[::-1]
    swapped = value(row.metric, replace(data, names=names))
    assert (swapped == close(value(row.metric, data))) is not row.ordinal


@every_metric
def test_whole_weights_are_repeated_rows(row):
    for seed in SEEDS:
        data, weights = generate(row.kind, seed), whole_weights(seed)
        repeated = data.take(np.repeat(np.arange(24), weights))
        assert value(row.metric, data, weights) == close(value(row.metric, repeated))


@pytest.mark.parametrize("row", [row for row in ROWS if not row.counts_rows], ids=str)
def test_the_scale_of_weights_changes_nothing(row):
    data, weights = generate(row.kind, 0), whole_weights(0)
    for scale in (0.1, 1e-140, 1e140):
        assert value(row.metric, data, weights * scale) == close(value(row.metric, data, weights))


@every_metric
def test_a_row_of_zero_weight_is_absent(row):
    for seed in SEEDS:
        data = generate(row.kind, seed)
        # Dropping every row that mentions class 2 makes a whole class vanish.
        kept = np.array(
            [truth != 2 and guess != 2 for truth, guess in zip(data.truth, data.guess, strict=True)]
        )
        kept[seed::5] = False
        weighted = row.metric(*data.columns(), weights=kept)
        expected = row.metric(*data.take(np.flatnonzero(kept)).columns())
        assert weighted == expected.map(close)


@every_metric
def test_values_keep_their_bounds(row):
    low, high = row.bounds
    random, values = np.random.default_rng(0), []
    for seed in range(30):
        data = generate(row.kind, seed).take(range(1 + seed % 10))
        if seed % 3 == 0 and row.kind in ("labels", "sets", "numbers", "queries", "outputs"):
            data = replace(data, guess=data.truth)
        weights = row.allowed(10 ** random.uniform(-9, 9, len(data.truth))) if seed % 2 else None
        result = row.metric(*data.columns(), weights=weights)
        values += [result.unwrap()] if isinstance(result, Success) else []
    assert values
    assert all(type(each) is float and low <= each <= high for each in values), values


@pytest.mark.parametrize(
    "row", [row for row in ROWS if row.kind not in ("sets", "queries", *TABLES)], ids=str
)
def test_the_container_makes_no_difference(row):
    weights = whole_weights(0).tolist()
    for names in [CLASSES] if row.kind == "numbers" else [CLASSES, ("b", "c", "a")]:
        metric = row.make(names)
        actual, predicted = replace(generate(row.kind, 0), names=names).columns()
        expected = Success(close(metric(actual, predicted, weights=weights).unwrap()))
        packers = list(CONTAINERS.items())
        # Each container meets the next, so that the two columns are never stored alike.
        for (name, pack), (_, other) in zip(packers, packers[1:] + packers[:1], strict=True):
            second = predicted if row.kind == "matrix" else other(predicted)
            assert metric(pack(actual), second, weights=pack(weights)) == expected, name


@pytest.mark.parametrize("row", [row for row in ROWS if row.kind == "sets"], ids=str)
def test_the_container_of_sets_makes_no_difference(row):
    actual, predicted = generate("sets", 0).columns()
    expected = Success(close(row.metric(actual, predicted).unwrap()))
    for name in ("tuple", "object array", "pandas", "pandas frame"):
        pack = CONTAINERS[name]
        assert row.metric(pack(actual), pack(list(map(frozenset, predicted)))) == expected, name
    marks = [[label in labels for label in CLASSES] for labels in actual]
    assert row.metric(fw.label_sets(marks, classes=CLASSES).unwrap(), predicted) == expected


@pytest.mark.parametrize("row", [row for row in ROWS if row.kind in TABLES], ids=str)
def test_the_container_of_a_matrix_makes_no_difference(row):
    actual, predicted = generate(row.kind, 0).columns()
    expected = Success(close(row.metric(actual, predicted).unwrap()))
    for pack in (
        np.array,
        np.asfortranarray,
        pd.DataFrame,
        pd.Series,
        pl.Series,
        pa.array,
        lambda rows: pl.DataFrame(np.array(rows)),
    ):
        assert row.metric(pack(actual), pack(predicted)) == expected, pack
        assert row.metric(actual, pack(predicted)) == expected, pack


@every_metric
def test_arguments_are_left_unchanged(row):
    actual, predicted = generate(row.kind, 0).columns()
    arguments = [np.array(actual), predicted if row.kind == "matrix" else np.array(predicted)]
    for weights in (None, row.allowed(whole_weights(0) / 2)):
        before = copy.deepcopy([*arguments, weights])
        row.metric(*arguments, weights=weights).unwrap()
        for given, kept in zip([*arguments, weights], before, strict=True):
            assert np.array_equal(given, kept) if isinstance(given, np.ndarray) else given == kept
            assert not isinstance(given, np.ndarray) or given.flags.writeable


@every_metric
def test_unequal_lengths_no_rows_and_no_weight_fail(row):
    data = generate(row.kind, 0)
    actual, predicted = data.columns()
    refusal(row.metric(actual[:-1], predicted), fw.LengthMismatch, "23", "24")
    refusal(row.metric(actual, predicted, weights=[1]), fw.LengthMismatch, "weights")
    refusal(row.metric(*data.take([]).columns()), fw.EmptyInput, "actual")
    refusal(row.metric(actual, predicted, weights=[0] * 24), fw.BadColumn, "weights", "all zero")


@every_metric
def test_metrics_and_summaries_survive_pickling(row):
    data = generate(row.kind, 0)
    summary = row.metric.summarise(*data.columns()).unwrap()
    metric, revived = (pickle.loads(pickle.dumps(each)) for each in (row.metric, summary))
    assert revived == summary
    assert value(metric, data) == value(row.metric, data)
    twice = value(row.metric, data, [2] * 24 if row.counts_rows else None)
    assert metric.finish(summary + revived).unwrap() == close(twice)


def numbers_in(structure):
    if isinstance(structure, fw.Report):
        return structure.to_dict()["value"]
    if isinstance(structure, fw.CalibrationCurve):
        return [*structure.probabilities, *structure.frequencies, *structure.weights]
    if isinstance(structure, fw.DecisionCurve):  # To an interval, a heavy row is still one row.
        return [*structure.thresholds, *structure.net_benefits, *structure.treat_all]
    return None


@pytest.mark.parametrize("name", STRUCTURES)
def test_tables_curves_and_reports_treat_weights_as_shuffled_repeats(name):
    kind, function = STRUCTURES[name]
    data, weights = generate(kind, 0), whole_weights(0) - 1
    rows = np.random.default_rng(0).permutation(np.repeat(np.arange(24), weights))
    weighted = function(*data.columns(), weights=weights).unwrap()
    repeated = function(*data.take(rows).columns()).unwrap()
    if numbers_in(weighted) is None:
        assert weighted == repeated
    else:
        assert numbers_in(weighted) == close(numbers_in(repeated))
    assert pickle.loads(pickle.dumps(weighted)) == weighted
