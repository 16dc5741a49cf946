"""Curves and areas, worked by hand."""

from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.result import Success

import foldwise as fw
from tests.metrics.helpers import close, refusal

ACTUAL, SCORES = [0, 1, 0, 1, 0], [0.1, 0.9, 0.5, 0.5, 0.3]


@pytest.mark.parametrize(
    ("curve", "points"),
    [
        (
            fw.roc_curve,
            [(None, 0, 0), (0.9, 0, 0.5), (0.5, 1 / 3, 1), (0.3, 2 / 3, 1), (0.1, 1, 1)],
        ),
        (
            fw.det_curve,
            [(None, 0, 1), (0.9, 0, 0.5), (0.5, 1 / 3, 0), (0.3, 2 / 3, 0), (0.1, 1, 0)],
        ),
        (
            fw.precision_recall_curve,
            [(None, 0, 1), (0.9, 0.5, 1), (0.5, 1, 2 / 3), (0.3, 1, 0.5), (0.1, 1, 0.4)],
        ),
        (fw.gain_curve, [(None, 0, 0), (0.9, 0.2, 0.5), (0.5, 0.6, 1), (0.3, 0.8, 1), (0.1, 1, 1)]),
        (fw.lift_curve, [(0.9, 0.2, 2.5), (0.5, 0.6, 1 / 0.6), (0.3, 0.8, 1.25), (0.1, 1, 1)]),
    ],
)
def test_one_point_for_each_distinct_score_descending(curve, points):
    made = curve(ACTUAL, SCORES, positive=1).unwrap()
    assert [astuple(point) for point in made] == points
    assert {type(field) for point in made for field in astuple(point)} <= {float, type(None)}
    assert (astuple(made[-1]), list(made[1:3])) == (points[-1], list(made)[1:3])
    assert not any(array.flags.writeable for array in vars(made).values())


def test_areas():
    assert fw.roc_auc(ACTUAL, SCORES, positive=1).unwrap() == close(5.5 / 6)
    assert fw.average_precision(ACTUAL, SCORES, positive=1).unwrap() == close((1 + 2 / 3) / 2)
    assert fw.auc(list(fw.roc_curve(ACTUAL, SCORES, positive=1).unwrap())) == close(5.5 / 6)


@given(st.lists(st.integers(-3, 3), min_size=1), st.lists(st.integers(-3, 3), min_size=1))
def test_auc_is_the_pairwise_win_rate(positives, negatives):
    wins = np.mean([(one > other) + (one == other) / 2 for one in positives for other in negatives])
    columns = [1] * len(positives) + [0] * len(negatives), positives + negatives
    assert fw.roc_auc(*columns, positive=1).unwrap() == close(wins)
    assert fw.auc(fw.roc_curve(*columns, positive=1).unwrap()) == close(wins)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (fw.recall_at_precision(0.7), 0.5),
        (fw.recall_at_precision(2 / 3), 1),
        (fw.recall_at_specificity(1), 0.5),
        (fw.recall_at_specificity(2 / 3), 1),
    ],
)
def test_a_requirement_that_is_exactly_met_is_met(function, expected):
    assert function(ACTUAL, SCORES, positive=1) == Success(expected)


def test_a_precision_out_of_reach_fails():
    refusal(fw.recall_at_precision(0.6)([0, 1], [2, 1], positive=1), fw.Undefined, "0.6")


def test_a_class_of_very_little_weight_is_still_ranked():
    weights = [1e-200, 1e-200, 1e-140]
    assert fw.roc_auc([1, 1, 0], [3, 1, 2], positive=1, weights=weights).unwrap() == close(0.5)
    assert fw.average_precision([1, 0], [2, 1], positive=1, weights=[1e-200, 1]) == Success(1)
    refusal(fw.lift_curve([1, 0], [2, 1], positive=1, weights=[5e-324, 10]), fw.Undefined, "weight")
