"""The interval at each point of a calibration curve or a decision curve."""

import numpy as np
import pytest
from scipy import stats

import foldwise as fw


def drawn(seed, weighted, grouped):
    """Sharp probabilities, so that the outer bins lack a class, and negatives that weigh more."""
    generator = np.random.default_rng(seed)
    scores = generator.beta(0.3, 0.3, 240).round(2)
    actual = generator.uniform(size=240) < scores
    weights = generator.integers(0, 4, 240) * np.where(actual, 0.5, 6.0)
    groups = generator.integers(0, 40, 240)
    return actual, scores, weights if weighted else None, groups if grouped else None


def ends(curve):
    return np.column_stack([curve.lows, curve.highs])


def test_a_bin_has_clopper_and_pearsons_interval():
    actual, scores = [0] * 20 + [1] * 7 + [0] * 3 + [1] * 5, [0.05] * 20 + [0.6] * 10 + [1] * 5
    curve = fw.calibration_curve(actual, scores, positive=1, level=0.9).unwrap()
    exact = [stats.binomtest(*each).proportion_ci(0.9) for each in ((0, 20), (7, 10), (5, 5))]
    assert ends(curve) == pytest.approx(np.array(exact))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_each_net_benefit_has_the_default_interval(seed, weighted, grouped):
    actual, scores, weights, groups = drawn(seed, weighted, grouped)
    told = {"positive": True, "weights": weights, "groups": groups, "level": 0.9}
    cuts, scores = [0.7, 0, 0.01, 0.3, 0.99, 0.3], scores.astype([np.float32, float][seed % 2])
    curve = fw.decision_curve(actual, scores, thresholds=cuts, **told).unwrap()
    for cut, *point in zip(cuts, curve.net_benefits, curve.lows, curve.highs, strict=True):
        made = fw.confidence_interval(
            fw.net_benefit(threshold=cut), actual, scores, **told
        ).unwrap()
        assert point == pytest.approx([made.estimate, made.low, made.high])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("weighted", "grouped"), [(True, False), (False, True), (True, True)])
def test_each_frequency_has_the_default_interval_of_a_precision(seed, weighted, grouped):
    actual, scores, weights, groups = drawn(seed, weighted, grouped)
    told = {"weights": weights, "groups": groups}
    bins = 10
    if weighted and grouped:  # Then a bin's own rows must show what a row of each class weighs.
        bins, told["weights"] = 2, np.sign(weights) * np.where(actual, 0.5, 6.0)
    curve = fw.calibration_curve(actual, scores, positive=True, bins=bins, **told).unwrap()
    precision = fw.classification_metric(fw.precision, positive=True)
    for number, found in enumerate(ends(curve)):
        inside = np.searchsorted(np.arange(1, bins) / bins, scores) == number
        # Only the groups that have rows in a bin say how its rows are clustered.
        rows = inside if grouped else slice(None)
        own = {key: column[rows] for key, column in told.items() if column is not None}
        made = fw.confidence_interval(precision, actual[rows], inside[rows], **own).unwrap()
        assert found == pytest.approx([made.low, made.high])


def test_a_bin_with_no_negative_allows_for_one_as_heavy_as_the_others():
    # One negative that weighs 20, beside 20 positives, would halve the frequency.
    actual, scores, weights = [1] * 20 + [0] * 9, [0.9] * 20 + [0.1] * 9, [1] * 20 + [20] * 9
    assert fw.calibration_curve(actual, scores, positive=1, weights=weights).unwrap().lows[1] < 0.5


def test_a_mistake_that_is_light_by_luck_does_not_narrow_the_interval():
    def low(actual, weights):
        curve = fw.calibration_curve(actual, [0.9] * 41 + [0.1] * 40, positive=1, weights=weights)
        return curve.unwrap().lows[1]

    # The other rows of its bin, and of its class, weigh 1. So may the next mistake.
    actual = [1] * 40 + [0] * 41
    assert low(actual, [1] * 40 + [0.01] + [1] * 40) == pytest.approx(0.025 ** (1 / 40), abs=0.002)


def test_one_group_shows_nothing():
    actual, scores = [0, 1, 0, 1, 1, 0], [0.2] * 3 + [0.8] * 3
    curve = fw.calibration_curve(actual, scores, positive=1, groups=list("aaabcd")).unwrap()
    assert ends(curve)[0].tolist() == [0, 1]
    curve = fw.decision_curve(actual, scores, positive=1, thresholds=[0.75], groups=[1] * 6)
    assert ends(curve.unwrap()).tolist() == [[-3, 1]]


def test_past_a_thousand_points_a_calibration_curve_has_no_intervals():
    scores = np.linspace(0, 1, 1001)
    curve = fw.calibration_curve(scores > 0.5, scores, positive=True, bins=5000).unwrap()
    assert (len(curve), curve.lows, curve.highs) == (1001, None, None)


@pytest.mark.parametrize("curve", [fw.calibration_curve, fw.decision_curve])
@pytest.mark.parametrize("scale", [1e-149, 1e147])
def test_the_scale_of_the_weights_is_nothing_to_the_intervals(curve, scale):
    actual, scores, weights, _ = drawn(0, True, False)
    plain, scaled = (
        curve(actual, scores, positive=True, weights=weights * by / 9) for by in (1, scale)
    )
    assert ends(scaled.unwrap()) == pytest.approx(ends(plain.unwrap()))


@pytest.mark.parametrize("curve", [fw.calibration_curve, fw.decision_curve])
@pytest.mark.parametrize("bad", [{"level": 95}, {"groups": [1]}, {"groups": [1, None]}])
def test_a_bad_level_or_bad_groups_fail(curve, bad):
    assert next(iter(bad)) in str(curve([0, 1], [0.2, 0.7], positive=1, **bad).failure())
