"""A million points become few, and make the same picture."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg

import foldwise as fw
from foldwise import plots

ROWS = 1_000_000


def ink(ax):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba(), dtype=int)


def test_a_long_curve_looks_like_the_whole_of_it():
    random = np.random.default_rng(0)
    actual = random.random(ROWS) < 0.1
    scores = actual + random.normal(size=ROWS)
    curve = fw.precision_recall_curve(actual, scores, positive=True).unwrap()
    ax = plots.precision_recall(curve)
    assert len(ax.lines[0].get_xdata()) <= 8_000
    thinned = ink(ax)
    ax.lines[0].set_data(curve.recalls, curve.precisions)
    assert (np.abs(ink(ax) - thinned).max(axis=2) > 128).sum() < 20


def test_a_spike_one_point_wide_survives():
    values = np.zeros(ROWS + 1)
    values[[123_456, 654_321]] = 5, -3
    line = plots.threshold(fw.ThresholdCurve(np.arange(ROWS)[::-1], values, "spiky")).lines[0]
    assert line.get_ydata()[line.get_ydata() != 0].tolist() == [5, -3]
    assert line.get_xdata()[[0, -1]].tolist() == [ROWS - 1, 0]


def test_residuals_count_every_row_and_keep_an_outlier():
    predicted, errors = np.random.default_rng(0).normal(size=(2, ROWS))
    predicted[500], errors[500] = 1, 40
    dots = plots.residuals(predicted + errors, predicted).collections[0]
    assert len(dots.get_offsets()) <= 30_000
    assert dots.get_array().sum() == ROWS
    assert [1, 40] in dots.get_offsets().tolist()


def test_many_rows_on_one_spot():
    dots = plots.residuals(np.ones(6_000), np.ones(6_000)).collections[0]
    assert (dots.get_offsets().tolist(), dots.get_array().tolist()) == ([[1, 0]], [6_000])
