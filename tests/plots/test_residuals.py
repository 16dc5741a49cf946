"""Residuals."""

import numpy as np
import pytest

import foldwise as fw
from foldwise import plots
from tests.plots.drawn import written


def test_unsigned_columns_have_negative_residuals():
    ax = plots.residuals(np.array([1, 5], np.uint8), np.array([2, 3], np.uint8))
    assert ax.collections[0].get_offsets().tolist() == [[2, -1], [3, 2]]
    assert list(ax.lines[0].get_ydata()) == [0, 0]


@pytest.mark.parametrize("columns", [([1, 2], [1]), ([1, None], [1, 2]), ([1], ["a"]), ([], [])])
def test_bad_columns_get_the_sentence_that_a_metric_gives(columns):
    assert written(plots.residuals(*columns)) == str(fw.max_error(*columns).failure())


def test_residuals_that_would_overflow():
    assert "cannot be drawn" in written(plots.residuals([1.7e308], [-1.7e308]))
