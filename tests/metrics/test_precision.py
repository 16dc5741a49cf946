"""Values that rounding, or a narrow type, could silently spoil."""

import math

import numpy as np
import pytest

import foldwise as fw
from tests.metrics.helpers import close, refusal


@pytest.mark.parametrize("heavy", [1e17, 1e60])
def test_a_small_count_survives_beside_a_large_one(heavy):
    value = fw.multiclass_matthews_correlation([0, 1, 1, 0], [0, 1, 0, 1], weights=[heavy, 3, 1, 1])
    assert value.unwrap() == close(0.75)


@pytest.mark.parametrize("metric", [fw.r2_score, fw.d2_tweedie_score(power=0)])
def test_a_far_row_of_almost_no_weight_does_not_move_the_mean(metric):
    value = metric([1e17, 1, 2, 3], [1e17, 1, 2, 4], weights=[1e-60, 1, 1, 1])
    assert value.unwrap() == close(0.5)


@pytest.mark.parametrize("hair", [1e-15, -1e-15, 1e-12])
def test_a_power_a_hair_from_two_gives_the_gamma_deviance(hair):
    gamma = sum(2 * (math.log(p / a) + a / p - 1) for a, p in [(1, 2), (2, 2), (5, 3)]) / 3
    value = fw.tweedie_deviance(power=2 + hair)([1, 2, 5], [2, 2, 3])
    assert value.unwrap() == pytest.approx(gamma, rel=1e-9)


def test_a_power_a_hair_from_one_gives_the_poisson_deviance():
    poisson = sum(2 * (a * math.log(a / p) - a + p) for a, p in [(1, 2), (2, 2), (5, 3)]) / 3
    value = fw.tweedie_deviance(power=1 + 1e-15)([1, 2, 5], [2, 2, 3])
    assert value.unwrap() == pytest.approx(poisson, rel=1e-9)


@pytest.mark.parametrize("narrow", [np.float32, np.float16])
def test_a_narrow_score_falls_in_the_bin_of_the_number_that_it_spells(narrow):
    scores, actual = np.arange(11) / 10, np.arange(11) % 2
    wide, small = (
        fw.calibration_curve(actual, each, positive=1, bins=10).unwrap()
        for each in (scores, scores.astype(narrow))
    )
    assert small.weights.tolist() == wide.weights.tolist()
    binned = fw.binned_roc_auc(bins=10)
    assert binned(actual, scores.astype(narrow), positive=1) == binned(actual, scores, positive=1)


def test_small_integers_in_a_matrix_do_not_wrap():
    assert fw.f1_score(fw.ConfusionMatrix(*np.uint8([200, 10, 10, 200]))) == close(400 / 420)


@pytest.mark.parametrize("cell", [math.nan, -1, math.inf, None, "3"])
def test_a_matrix_with_an_impossible_cell_gives_no_number(cell):
    matrix = fw.ConfusionMatrix(3, cell, 1, 2)
    refusal(fw.positive_likelihood_ratio(matrix), fw.BadArgument, "finite counts")
    with pytest.raises(fw.BadArgument, match="finite counts"):
        fw.precision(matrix)


@pytest.mark.parametrize("narrow", [np.float32, np.float16])
@pytest.mark.parametrize("threshold", [0.7, 0.3, 0.1])
def test_a_narrow_score_reaches_the_threshold_that_it_spells(narrow, threshold):
    scores = narrow([threshold, threshold - 0.01])
    matrix = fw.confusion_at_threshold([1, 0], scores, positive=1, threshold=threshold)
    assert matrix.unwrap() == fw.ConfusionMatrix(1, 0, 0, 1)


@pytest.mark.parametrize(
    "curve", [None, [1, 2], [fw.RocPoint(None, 0, 0), fw.RocPoint(1, math.nan, 1)]]
)
def test_the_area_of_what_is_no_curve_is_refused(curve):
    with pytest.raises(fw.BadArgument, match="roc_curve"):
        fw.auc(curve)
