"""Where the measures for clinical models have no value."""

import pytest

import foldwise as fw
from tests.metrics.helpers import refusal


@pytest.mark.parametrize("scores", [[0.1, 0.2, 0.8, 0.9], [0.9, 0.8, 0.2, 0.1], [0.5] * 4])
def test_a_slope_needs_classes_that_overlap(scores):
    refusal(fw.calibration_slope([0, 0, 1, 1], scores, positive=1), fw.Undefined, "separate")


@pytest.mark.parametrize("function", [fw.calibration_slope, fw.calibration_intercept])
def test_a_certain_row_or_one_class_fails(function):
    refusal(function([0, 1, 0], [0.2, 1, 0.3], positive=1), fw.BadValue, "exactly 0 or 1")
    refusal(function([1, 1], [0.2, 0.3], positive=1), fw.Undefined)


def test_net_benefit_needs_probabilities_and_a_threshold_below_one():
    refusal(fw.net_benefit(threshold=1)([0, 1], [0.2, 0.6], positive=1), fw.BadArgument, "below 1")
    refusal(fw.net_benefit(threshold=0.5)([0, 1], [0.2, 3], positive=1), fw.BadValue, "outside")
    curve = fw.decision_curve([0, 1], [0.2, 0.6], positive=1, thresholds=[0.5, 1])
    refusal(curve, fw.BadArgument, "thresholds")
