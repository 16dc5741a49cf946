import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

import foldwise as fw

# TP 12, FP 4, FN 8, TN 16
ACTUAL = [1] * 12 + [0] * 4 + [1] * 8 + [0] * 16
PREDICTED = [1] * 16 + [0] * 24
F1 = fw.classification_metric(fw.f1_score, positive=1)


def attached(report, **options):
    return fw.with_intervals(report.unwrap(), seed=0, resamples=100, **options).unwrap()


def is_exact(result, hits, rows):
    made, exact = result.unwrap(), stats.binomtest(hits, rows).proportion_ci()
    return (made.low, made.high) == pytest.approx(tuple(exact))


def test_each_line_gets_the_default_interval():
    report = attached(fw.binary_report(ACTUAL, PREDICTED, positive=1, scores=range(40, 0, -1)))
    assert is_exact(report.interval("recall"), 12, 20)
    assert report.interval("f1_score") == fw.confidence_interval(F1, ACTUAL, PREDICTED)
    auc = fw.confidence_interval(fw.roc_auc, ACTUAL, range(40, 0, -1), positive=1)
    assert report.interval("roc_auc") == auc
    assert "95% interval" in str(report)
    assert set(report.to_dict()["notes"]) == {None}


def test_weights_and_groups_reach_the_intervals():
    weights, groups = [0, 1, 2, 3] * 10, [*range(20)] * 2
    report = attached(
        fw.binary_report(ACTUAL, PREDICTED, positive=1, weights=weights), groups=groups
    )
    expected = fw.confidence_interval(F1, ACTUAL, PREDICTED, weights=weights, groups=groups)
    assert report.interval("f1_score") == expected
    assert report.interval("recall").unwrap().method.endswith(", by group")


def test_notes_are_in_the_table_and_the_columns():
    report = attached(fw.multiclass_report(ACTUAL, PREDICTED), groups=[*range(4)] * 10)
    assert all("only 4 groups" in note for note in report.to_dict()["notes"])
    assert str(report).count("only 4 groups") == 2  # Once under each table.


def test_groups_that_do_not_fit_fail_the_whole_call():
    report = fw.binary_report(ACTUAL, PREDICTED, positive=1).unwrap()
    assert isinstance(fw.with_intervals(report, seed=0, groups=[1]).failure(), fw.LengthMismatch)


def test_each_class_gets_its_own():
    report = attached(fw.multiclass_report(ACTUAL, PREDICTED))
    assert is_exact(report.interval("precision", label=0), 16, 24)


def test_a_metric_without_an_interval_says_why_and_frames_take_the_columns():
    report = attached(fw.regression_report(range(1, 31), np.arange(1, 31) ** 1.1))
    assert "max_error: No interval" in str(report)
    for frame in (pd.DataFrame, pl.DataFrame):
        assert {"low", "high", "method"} <= set(frame(report.to_dict()).columns)


def test_the_interval_is_of_the_data_as_it_was_reported():
    predicted = np.array(PREDICTED)
    report = fw.binary_report(np.array(ACTUAL), predicted, positive=1)
    predicted[:] = 0
    assert is_exact(attached(report).interval("recall"), 12, 20)
