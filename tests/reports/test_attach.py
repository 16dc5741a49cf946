import numpy as np
import pandas as pd
import polars as pl

import foldwise as fw

# TP 12, FP 4, FN 8, TN 16
ACTUAL = [1] * 12 + [0] * 4 + [1] * 8 + [0] * 16
PREDICTED = [1] * 16 + [0] * 24
F1 = fw.classification_metric(fw.f1_score, positive=1)


def attached(report, **options):
    return fw.with_intervals(report.unwrap(), seed=0, resamples=100, **options).unwrap()


def test_shares_get_wilson_and_the_rest_the_bootstrap():
    report = attached(fw.binary_report(ACTUAL, PREDICTED, positive=1, scores=range(40, 0, -1)))
    assert report.interval("recall") == fw.proportion_interval(12, 20)
    assert report.interval("f1_score") == fw.bootstrap(F1, ACTUAL, PREDICTED, resamples=100, seed=0)
    assert report.interval("roc_auc").unwrap().method == "percentile bootstrap"
    assert "95% interval" in str(report)


def test_weights_and_groups_rule_out_wilson():
    weighted = attached(fw.binary_report(ACTUAL, PREDICTED, positive=1, weights=[1, 2] * 20))
    grouped = attached(fw.binary_report(ACTUAL, PREDICTED, positive=1), groups=[*range(10)] * 4)
    assert weighted.interval("recall").unwrap().method == "percentile bootstrap"
    assert grouped.interval("recall").unwrap().method == "percentile group bootstrap"


def test_groups_that_do_not_fit_fail_the_whole_call():
    report = fw.binary_report(ACTUAL, PREDICTED, positive=1).unwrap()
    assert isinstance(fw.with_intervals(report, seed=0, groups=[1]).failure(), fw.LengthMismatch)


def test_each_class_gets_its_own():
    report = attached(fw.multiclass_report(ACTUAL, PREDICTED))
    assert report.interval("precision", label=0) == fw.proportion_interval(16, 24)


def test_a_metric_without_an_interval_says_why_and_frames_take_the_columns():
    report = attached(fw.regression_report(range(1, 31), np.arange(1, 31) ** 1.1))
    assert "max_error has no interval" in str(report)
    for frame in (pd.DataFrame, pl.DataFrame):
        assert {"low", "high", "method"} <= set(frame(report.to_dict()).columns)


def test_the_interval_is_of_the_data_as_it_was_reported():
    predicted = np.array(PREDICTED)
    report = fw.binary_report(np.array(ACTUAL), predicted, positive=1)
    predicted[:] = 0
    assert attached(report).interval("recall") == fw.proportion_interval(12, 20)
