"""Each subgroup against a reference."""

import numpy as np
import pytest
from returns.result import Success
from scipy import stats
from statsmodels.stats.multitest import multipletests

import foldwise as fw

RATES = {
    "selected": fw.classification_metric(fw.selection_rate, positive=True),
    "recall": fw.classification_metric(fw.recall, positive=True),
    "alarms": fw.classification_metric(fw.false_positive_rate, positive=True),
}


def compared(right, by, *, reference=0, level=0.95, **told):
    report = fw.metric_report(
        {"m": fw.accuracy}, np.ones(len(by), int), 1 * np.array(right), **told
    )
    return fw.compare_subgroups(report.unwrap(), "m", by, reference=reference, level=level)


def of_counts(*counts, **options):
    """Each count is so many right, of so many rows. The first is the reference."""
    right = np.concatenate([np.arange(rows) < hits for hits, rows in counts])
    by = np.repeat(np.arange(len(counts)), [rows for _, rows in counts])
    return compared(right, by, **options).unwrap()


def first(table):
    return {key: column[0] for key, column in table.to_dict().items()}


def width(table):
    found = first(table.unwrap())
    return found["high"] - found["low"]


@pytest.mark.parametrize("own", [(48, 80), (0, 10), (12, 12), (1, 3)])
@pytest.mark.parametrize("other", [(56, 70), (20, 20), (0, 20)])
def test_two_rates_get_newcombes_square_and_add_of_exact_intervals(own, other):
    (a, low_a, high_a), (b, low_b, high_b) = (
        (hits / rows, *stats.binomtest(hits, rows).proportion_ci()) for hits, rows in (own, other)
    )
    found = first(of_counts(other, own))
    assert found["difference"] == pytest.approx(a - b)
    assert found["low"] == pytest.approx(a - b - np.hypot(a - low_a, high_b - b))
    assert found["high"] == pytest.approx(a - b + np.hypot(high_a - a, b - low_b))
    if not b:
        assert found["ratio"] is None
        assert "the reference's rate is 0" in found["problem"]
        return
    # Donner and Zou's closed form for the ratio of two independent estimates.
    above, below = low_a * (2 * a - low_a), high_b * (2 * b - high_b)
    assert found["ratio_low"] == pytest.approx(
        (a * b - np.sqrt((a * b) ** 2 - above * below)) / below
    )
    above, below = high_a * (2 * a - high_a), low_b * (2 * b - low_b)
    assert found["ratio_high"] == pytest.approx(
        (a * b + np.sqrt((a * b) ** 2 - above * below)) / below
    )


def test_the_p_value_is_the_level_at_which_the_interval_reaches_zero():
    p_value = first(of_counts((56, 70), (48, 80)))["p_value"]
    assert first(of_counts((56, 70), (48, 80), level=1 - p_value))["high"] == pytest.approx(
        0, abs=1e-4
    )


def test_the_correction_is_holms():
    reference, others = (160, 200), [(60, 100), (35, 50), (66, 100), (8, 10)]
    alone = [first(of_counts(reference, each))["p_value"] for each in others]
    together = of_counts(reference, *others).to_dict()["p_value"]
    assert together == pytest.approx(multipletests(alone, method="holm")[1])


@pytest.mark.parametrize("seed", range(25))
def test_the_interval_the_ratio_and_the_p_value_agree(seed):
    generator = np.random.default_rng(seed)
    by, groups = generator.integers(4, size=400), generator.integers(60, size=400)
    right = generator.uniform(size=400) + groups / 200 < 0.95 - 0.07 * by
    told = {"groups": groups} if seed % 2 else {"weights": generator.uniform(1, 2, 400)}
    for each in compared(right, by, **told).unwrap().subgroups:
        difference, ratio = each.comparison.unwrap().difference, each.ratio.unwrap()
        assert (each.p_value <= 0.05) == (not difference.low <= 0 <= difference.high)
        assert (each.p_value <= 0.05) == (not ratio.low <= 1 <= ratio.high)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_group_in_both_subgroups_gives_about_the_paired_t_interval(sign):
    generator = np.random.default_rng(0)
    shared, noise = generator.normal(size=2000), generator.normal(size=(2, 2000))
    one, other = shared + noise[0], sign * shared + noise[1]
    marks, by, groups = np.append(one, other), np.repeat([0, 1], 2000), np.tile(np.arange(2000), 2)
    report = fw.item_report({"m": marks}, goal="maximise", groups=groups).unwrap()
    low, high = stats.ttest_rel(other, one).confidence_interval()
    assert width(fw.compare_subgroups(report, "m", by, reference=0)) == pytest.approx(
        high - low, rel=0.05
    )


def test_rivals_widen_the_interval_of_a_metric_that_has_no_influence():
    def plain(actual, predicted):
        return Success(float(np.mean(predicted)))

    marks = np.random.default_rng(0).normal(size=200)
    report = fw.metric_report({"m": plain}, np.zeros(400), np.append(marks, -marks)).unwrap()
    by, groups = np.repeat([0, 1], 200), np.tile(np.arange(200), 2)
    low, high = stats.ttest_rel(-marks, marks).confidence_interval()
    found = fw.compare_subgroups(report, "m", by, reference=0, groups=groups)
    assert width(found) == pytest.approx(high - low, rel=0.1)


def test_streaks_that_two_series_share_cancel():
    generator, by = np.random.default_rng(0), np.repeat([0, 1], 200)
    marks = np.tile(np.sin(np.arange(200) / 25), 2) + generator.normal(size=400) / 10

    def at(times):
        report = fw.item_report({"m": marks}, goal="maximise", times=times).unwrap()
        return width(fw.compare_subgroups(report, "m", by, reference=0))

    assert at(np.tile(np.arange(200), 2)) < 0.5 * at(np.arange(400))


def test_strata_steady_only_the_subgroups_that_hold_them_whole():
    strata = np.repeat(np.arange(4), 100)
    right = np.arange(400) % 100 < np.take([5, 95, 10, 90], strata)
    across, of_strata = np.arange(400) % 2, strata // 2
    assert compared(right, across, strata=strata) == compared(right, across)
    # Within these strata the variance is 0.069 a row, against 0.25 over all.
    assert width(compared(right, of_strata, strata=strata)) < 0.65 * width(
        compared(right, of_strata)
    )


def test_across_folds_an_interval_allows_for_shared_training():
    y, by = 1 * (np.arange(400) % 5 > 0), np.arange(400) % 2
    folds, metrics = fw.k_fold(400, 5, seed=0).unwrap(), {"m": fw.accuracy}
    run = fw.evaluate(fw.predict_constant(1), y, y, folds, metrics).unwrap()
    # Half of the rows have half of the whole's extra variance, of 0.75.
    ratio = width(fw.compare_subgroups(run, "m", by, reference=0)) / width(compared(y, by))
    assert ratio == pytest.approx(np.sqrt(1.375), rel=0.02)


@pytest.mark.parametrize(
    ("weighted", "expected"),
    [
        # From fairlearn 0.15.0: the difference and the ratio of demographic parity, and of
        # equalised odds.
        (False, [0.2416810853, 0.4849019293, 0.238948626, 0.1706036745]),
        (True, [0.2965482334, 0.4212822964, 0.2224955923, 0.1273331722]),
    ],
)
def test_demographic_parity_and_equalised_odds_are_fairlearns(weighted, expected):
    generator = np.random.RandomState(0)
    by, actual = generator.choice(list("abc"), 600), generator.uniform(size=600) < 0.4
    predicted = generator.uniform(size=600) < np.where(actual, 0.8, 0.2) - 0.15 * (by == "c")
    weights = generator.lognormal(size=600) if weighted else None
    report = fw.metric_report(RATES, actual, predicted, weights=weights).unwrap()

    def extremes(*names):
        """fairlearn takes the pair of subgroups that lie furthest apart."""
        made = (
            fw.compare_subgroups(report, name, by, reference=it) for name in names for it in "abc"
        )
        tables = [each.unwrap().to_dict() for each in made]
        return max(max(it["difference"]) for it in tables), min(min(it["ratio"]) for it in tables)

    assert [*extremes("selected"), *extremes("recall", "alarms")] == pytest.approx(expected)


def test_a_rate_of_no_rows_is_not_compared_and_not_corrected_for():
    actual, by = [True] * 20 + [False] * 5, ["a"] * 10 + ["b"] * 10 + [None] * 5
    report = fw.metric_report(RATES, actual, [True] * 13 + [False] * 12).unwrap()
    table = fw.compare_subgroups(report, "recall", by, reference="a").unwrap()
    assert table.to_dict()["difference"] == [pytest.approx(-0.7), None]
    assert table.to_dict()["p_value"] == pytest.approx(
        [first(of_counts((10, 10), (3, 10)))["p_value"], None]
    )
    assert "(missing): The comparison is undefined: a rate of 0/0" in str(table)
    assert "0/0" in str(fw.compare_subgroups(report, "recall", by, reference=None).failure())


def test_only_a_rate_has_a_ratio_and_the_verdict_follows_the_metric():
    errors, by = (
        np.append(np.linspace(0, 1, 50), np.linspace(1, 2, 52)),
        [0] * 50 + [1] * 50 + [2] * 2,
    )
    report = fw.metric_report({"MAE": fw.mean_absolute_error}, np.zeros(102), errors).unwrap()
    table = fw.compare_subgroups(report, "MAE", by, reference=0).unwrap()
    assert "ratio" not in table.to_dict()
    assert table.subgroups[0].comparison.unwrap().verdict().unwrap() is fw.Verdict.WORSE
    assert "under 5 rows" in str(table.subgroups[1].comparison.failure())


def test_crossed_columns_have_a_tuple_for_a_reference():
    by = {"sex": list("ffmm") * 5, "band": [1, 2] * 10}
    report = fw.metric_report({"m": fw.accuracy}, [1] * 20, [1, 1, 1, 0] * 5).unwrap()
    found = fw.compare_subgroups(report, "m", by, reference=("m", 1)).unwrap().to_dict()
    assert (found["subgroup"], found["difference"]) == (["f, 1", "f, 2", "m, 2"], [0, 0, -1])


@pytest.mark.parametrize(
    ("by", "options", "sentence"),
    [
        ([0, 1] * 3, {"reference": 2}, "reference must be one of 0, 1, not 2"),
        ([0, 1] * 3, {"reference": [0]}, "reference must be one of 0, 1, not [0]"),
        ([0, 1] * 3, {"level": 95}, "level"),
        ([0] * 6, {}, "only one subgroup"),
        (range(1001), {}, "past the limit of 1,000"),
    ],
)
def test_refusals(by, options, sentence):
    assert sentence in str(compared([1] * len(by), by, **options).failure())
