"""Many classes, and labels that are far apart."""

import tracemalloc

import numpy as np
import pytest

import foldwise as fw
from tests.metrics.helpers import close, refusal


def with_peak_bytes(action):
    tracemalloc.start()
    try:
        return action(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "call",
    [
        fw.confusion_table,
        fw.multiclass_report,
        lambda *columns: fw.ordinal_kappa(classes=columns[0], penalty="linear")(*columns),
    ],
)
def test_a_table_of_more_than_5000_classes_is_refused(call):
    labels = np.arange(5001)
    result, peak = with_peak_bytes(lambda: call(labels, labels))
    problem = refusal(result, fw.TooLarge, "5,001 classes", "macro_average")
    assert problem.limit == 5000
    assert peak < 10_000_000


def test_a_table_of_5000_classes_is_made_and_prints_briefly():
    labels = np.arange(5000)
    table = fw.confusion_table(labels, labels // 2).unwrap()
    assert table.count(4999, 2499).unwrap() == 1
    assert len(str(table).splitlines()) < 40


def test_averages_take_100000_classes_in_little_memory():
    actual = np.arange(100_000)
    predicted = np.where(actual % 4, actual, actual + 1)
    summary, peak = with_peak_bytes(
        lambda: fw.macro_average(fw.f1_score).summarise(actual, predicted)
    )
    assert peak < 1000 * len(actual)
    # Of every four classes one is never found, one also takes its row, and two are perfect.
    assert summary.bind(fw.macro_average(fw.f1_score).finish).unwrap() == close((2 / 3 + 2) / 4)


def test_labels_far_apart_cost_no_more_than_neighbours():
    labels = np.array([0, 10**12, 10**12])
    table, peak = with_peak_bytes(lambda: fw.confusion_table(labels, labels[::-1]).unwrap())
    assert table.classes == (0, 10**12)
    assert table.to_array().unwrap().tolist() == [[0, 1], [1, 1]]
    assert peak < 100_000


@pytest.mark.parametrize("metric", [fw.mean_squared_error, fw.mean_absolute_error, fw.r2_score])
def test_errors_need_no_temporary_as_long_as_the_data(metric):
    actual = np.arange(1_000_000, dtype=np.float32)
    result, peak = with_peak_bytes(lambda: metric(actual, actual[::-1]))
    assert result.unwrap() != 0
    assert peak < actual.nbytes / 2
