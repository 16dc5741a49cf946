"""ROC, precision-recall, calibration and threshold curves."""

import pytest

import foldwise as fw
from foldwise import plots
from tests.plots.drawn import (
    PRECISION_RECALL,
    ROC,
    THRESHOLD,
    inside_figure,
    legend,
    points,
    written,
)

PERFECT = fw.roc_curve([1, 0], [2, 1], positive=1).unwrap()


def test_roc_with_chance():
    ax = plots.roc(ROC)
    assert points(ax.lines[0]) == [(0, 0), (0, 0.5), (0.5, 0.5), (1, 0.5), (1, 1)]
    assert points(ax.lines[1]) == [(0, 0), (1, 1)]
    assert legend(ax) == ["AUC 0.500", "chance"]


def test_folds_share_their_models_style():
    ax = plots.roc({"a": [ROC, PERFECT], "b": PERFECT})
    first, second, other, _ = (line.get_color() for line in ax.lines)
    assert first == second != other
    assert legend(ax) == ["a (2 folds, mean AUC 0.750)", "b (AUC 1.000)", "chance"]


def test_a_failed_fold_or_model_is_named_and_the_rest_are_drawn():
    failed = fw.roc_curve([1], [1], positive=1)
    ax = plots.roc({"a": [ROC, failed], "b": failed})
    assert legend(ax) == ["a (1 of 2 folds failed)", "b (failed)", "chance"]
    assert "In entry 'a': In fold 2 of 2" in written(ax)
    assert f"In entry 'b': {failed.failure()}" in written(ax)


def test_drawing_again_adds_to_the_picture():
    ax = plots.roc({"b": PERFECT}, ax=plots.roc({"a": ROC}))
    assert legend(ax) == ["a (AUC 0.500)", "chance", "b (AUC 1.000)"]
    assert ax.lines[0].get_color() != ax.lines[2].get_color()


def test_precision_holds_up_to_its_own_recall():
    curve, chance = plots.precision_recall(PRECISION_RECALL).lines
    assert points(curve) == [(0, 1), (0.5, 1), (0.5, 0.5), (0.5, 1 / 3), (1, 0.5)]
    assert curve.get_path().vertices[-2].tolist() == [0.5, 0.5]
    assert points(chance) == [(0, 0.5), (1, 0.5)]


def test_chance_is_called_a_mean_when_the_shares_differ():
    rare = fw.precision_recall_curve([1, 0, 0, 0], [4, 3, 2, 1], positive=1).unwrap()
    ax = plots.precision_recall([PRECISION_RECALL, rare])
    assert legend(ax) == ["2 folds, mean AP 0.875", "chance (mean 0.375)"]


def test_between_two_scores_a_threshold_acts_as_the_higher():
    ax = plots.threshold(THRESHOLD)
    assert ax.lines[0].get_path().vertices[-2:].tolist() == [[0.6, 0.5], [0.6, 1.0]]
    assert ax.get_ylabel() == "recall"


def test_a_curve_of_one_point_is_visible():
    curve = fw.threshold_curve(fw.recall, [1, 0], [0.5, 0.5], positive=1).unwrap()
    assert plots.threshold(curve).lines[0].get_marker() == "o"


def test_42_series_differ_and_their_legend_is_clear_of_them():
    ax = plots.roc({f"model {number}": ROC for number in range(42)})
    ax.figure.draw_without_rendering()
    styles = {(line.get_color(), line._unscaled_dash_pattern[1]) for line in ax.lines[:-1]}
    assert len(styles) == 42
    assert inside_figure(ax.get_legend())
    assert not ax.get_legend().get_window_extent().overlaps(ax.bbox)


@pytest.mark.parametrize(
    ("given", "sentence"),
    [
        ({}, "is an empty mapping"),
        ([], "must be of type RocCurve, not list"),
        (PRECISION_RECALL, "must be of type RocCurve, not PrecisionRecallCurve"),
        (dict.fromkeys(range(43), ROC), "43 series is past the limit of 42"),
    ],
)
def test_refusals(given, sentence):
    assert sentence in written(plots.roc(given))


def test_thresholds_too_large_for_an_axis():
    curve = fw.threshold_curve(fw.recall, [1, 0], [1.7e308, -1.7e308], positive=1).unwrap()
    assert "cannot be drawn" in written(plots.threshold(curve))


def test_a_decision_curve_stands_beside_treating_all_and_none():
    # At 0.5 all four rows are treated: (2 - 2) / 4. At 0.85 only a true positive is: 1 / 4.
    curve = fw.decision_curve(
        [1, 0, 0, 1], [0.9, 0.8, 0.7, 0.6], positive=1, thresholds=[0.85, 0.5]
    )
    ax = plots.decision({"a": curve.unwrap(), "b": curve.unwrap()})
    model, _, everyone, no_one = map(points, ax.lines)
    assert model == [(0.5, 0), (0.85, 0.25)]
    assert everyone == [(0.5, 0), (0.85, pytest.approx(0.5 - 0.5 * 0.85 / 0.15))]
    assert no_one == [(0.5, 0), (0.85, 0)]
    assert -0.1 < ax.get_ylim()[0] < 0


def test_each_class_has_its_own_chance_in_its_own_colour():
    rare = fw.precision_recall_curve([1, 0, 0, 0], [4, 3, 2, 1], positive=1).unwrap()
    lines = plots.precision_recall({"common": PRECISION_RECALL, "rare": rare}).lines
    assert [points(line)[0] for line in lines[2:]] == [(0, 0.5), (0, 0.25)]
    assert [line.get_color() for line in lines[2:]] == [line.get_color() for line in lines[:2]]


def test_a_calibration_point_has_a_bar_unless_there_are_folds():
    # No positive among five rows leaves a rate of up to 1 - 0.025 ** (1 / 5).
    curve = fw.calibration_curve([0] * 5 + [1], [0.1] * 5 + [0.9], positive=1).unwrap()
    (bars,) = plots.calibration(curve).collections
    assert bars.get_segments()[0].ravel() == pytest.approx([0.1, 0, 0.1, 1 - 0.025**0.2])
    assert not plots.calibration([curve, curve]).collections


def test_a_decision_curve_is_shaded_between_its_ends():
    curve = fw.decision_curve(
        [1, 0] * 9, [0.9, 0.4] * 9, positive=1, thresholds=[0.5, 0.2]
    ).unwrap()
    (shade,) = plots.decision(curve).collections
    corners = {*zip([0.5, 0.2] * 2, [*curve.lows, *curve.highs], strict=True)}
    assert set(map(tuple, shade.get_paths()[0].vertices)) == corners
    bare = fw.DecisionCurve(curve.thresholds, curve.net_benefits, curve.treat_all)
    assert not plots.decision(bare).collections
