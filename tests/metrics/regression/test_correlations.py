"""Pearson's and Spearman's correlations, against SciPy and by hand."""

import numpy as np
import pytest
from scipy import stats

import foldwise as fw
from tests.metrics.helpers import close

PEERS = [(fw.pearson_correlation, stats.pearsonr), (fw.spearman_correlation, stats.spearmanr)]
BOTH = pytest.mark.parametrize("metric", [ours for ours, _ in PEERS], ids=repr)


@pytest.mark.parametrize("digits", [0, 15], ids=["tied", "distinct"])
@pytest.mark.parametrize(("ours", "theirs"), PEERS, ids=["Pearson", "Spearman"])
def test_agrees_with_scipy_and_takes_weights_as_repeats(ours, theirs, digits):
    random = np.random.default_rng(0)
    actual, predicted = random.normal(size=(2, 300)).cumsum(axis=0).round(digits)
    repeats = random.integers(0, 4, 300)
    assert ours(actual, predicted).unwrap() == close(theirs(actual, predicted).statistic)
    repeated = theirs(actual.repeat(repeats), predicted.repeat(repeats)).statistic
    assert ours(actual, predicted, weights=repeats).unwrap() == close(repeated)


@BOTH
@pytest.mark.parametrize(
    "actual",
    [[1e-200, 2e-200, 3e-200], [1e200, 2e200, 3e200], [2**62 + 1, 2**62 + 2, 2**62 + 3]],
    ids=["tiny", "huge", "past float64"],
)
def test_neither_scale_nor_offset_matters(metric, actual):
    assert metric(actual, [1, 3, 2]).unwrap() == close(0.5)


@BOTH
def test_a_constant_column_fails_by_name(metric):
    assert "actual is constant" in str(metric([0.1] * 3, [1, 2, 3]).failure())
    assert "predicted is constant" in str(metric([1, 2, 3], [5, 5, 6], weights=[1, 1, 0]).failure())


@BOTH
@pytest.mark.parametrize("sign", [1, -1])
def test_a_perfect_sample_still_leaves_room_for_doubt(metric, sign):
    interval = fw.confidence_interval(metric, np.arange(30), sign * np.arange(30)).unwrap()
    assert interval.estimate == close(sign)
    assert 0.05 < interval.high - interval.low < 0.5


def test_pearsons_interval_on_many_normal_rows_is_near_fishers():
    actual, predicted = np.random.default_rng(0).normal(size=(2, 20_000)).cumsum(axis=0)
    ours = fw.confidence_interval(fw.pearson_correlation, actual, predicted).unwrap()
    low, high = stats.pearsonr(actual, predicted).confidence_interval()
    assert (ours.low, ours.high) == pytest.approx((low, high), abs=0.05 * (high - low))
