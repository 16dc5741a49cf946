"""`confidence_interval` and `compare` at the edges: notes, verdicts, plain functions, much data."""

import numpy as np
import pytest
from returns.result import Success
from scipy import stats

import foldwise as fw

MACRO = fw.macro_average(fw.f1_score)
DRAWS = {"method": "percentile", "resamples": 100}
RANDOM = np.random.default_rng(3)
TRUTH = RANDOM.integers(2, size=200)
SCORES = TRUTH + RANDOM.normal(size=200)


def own_error(actual, predicted):
    return Success(float(np.abs(np.subtract(actual, predicted)).mean()))


def width(result):
    return result.unwrap().high - result.unwrap().low


def many_classes(classes, rows):
    random = np.random.default_rng(0)
    actual = random.integers(classes, size=rows)
    return actual, np.where(random.random(rows) < 0.7, actual, random.integers(classes, size=rows))


@pytest.mark.parametrize(
    ("metric", "predicted"),
    [
        (fw.classification_metric(fw.f1_score, positive=1), TRUTH),
        (fw.classification_metric(fw.matthews_correlation, positive=1), TRUTH),
        (MACRO, TRUTH),
        (fw.plain_score_metric(fw.roc_auc, positive=1), TRUTH + 0.5),
        (fw.plain_score_metric(fw.average_precision, positive=1), TRUTH + 0.5),
        (fw.plain_score_metric(fw.recall_at_specificity(0.9), positive=1), TRUTH + 0.5),
        (fw.plain_score_metric(fw.brier_score, positive=1), TRUTH),
        (fw.plain_score_metric(fw.log_loss, positive=1), TRUTH),
    ],
)
def test_a_perfect_score_is_not_taken_for_certainty(metric, predicted):
    made = fw.confidence_interval(metric, TRUTH, predicted)
    assert 0.01 < width(made) < 0.15
    assert made.unwrap().notes == ()


def test_an_error_that_never_varies_has_no_interval():
    for metric in (fw.mean_absolute_error, own_error):
        assert "does not vary" in str(fw.confidence_interval(metric, SCORES, SCORES).failure())


def test_many_tiny_classes_are_noted_by_every_method():
    actual, predicted = many_classes(100, 500)
    results = [
        fw.confidence_interval(MACRO, actual, predicted),
        fw.confidence_interval(MACRO, actual, predicted, **DRAWS),
        fw.compare(MACRO, actual, predicted, np.roll(predicted, 1)).map(lambda c: c.difference),
    ]
    for result in results:
        assert "100 of the 100 classes have under 30 rows" in str(result.unwrap())
    assert fw.confidence_interval(MACRO, *many_classes(100, 10_000)).unwrap().notes == ()
    assert (
        fw.confidence_interval(fw.micro_average(fw.f1_score), actual, predicted).unwrap().notes
        == ()
    )


def test_the_calibration_error_of_a_calibrated_model_may_be_nothing():
    risks = np.random.default_rng(0).random(2000)
    actual = np.random.default_rng(1).random(2000) < risks
    error = fw.plain_score_metric(fw.expected_calibration_error(bins=50), positive=True)
    made = fw.confidence_interval(error, actual, risks).unwrap()
    assert made.low == 0 < made.estimate < made.high
    assert "fewer bins" in made.notes[0]
    assert "fall above the estimate" in str(fw.confidence_interval(error, actual, risks, **DRAWS))


def test_two_groups_prove_nothing_and_one_fails():
    actual, groups = np.zeros(200), np.arange(200) // 100
    first, second = 1 + np.abs(SCORES), 1.5 + np.abs(SCORES) + groups / 2
    columns = fw.mean_absolute_error, actual, first, second
    made = fw.compare(*columns, groups=groups).unwrap()
    assert made.p_value > 0.1
    assert "only 2 groups" in made.to_dict()["notes"][0]
    assert "10 or more groups" in str(fw.compare(*columns, groups=groups, **DRAWS).failure())
    alone = fw.confidence_interval(fw.mean_absolute_error, actual, first, groups=groups * 0)
    assert "one group" in str(alone.failure())


def test_rows_that_are_copies_within_groups_count_once():
    once = fw.confidence_interval(fw.roc_auc, TRUTH, SCORES, positive=1)
    actual, scores, groups = (np.repeat(each, 5) for each in (TRUTH, SCORES, np.arange(200)))
    copied = fw.confidence_interval(fw.roc_auc, actual, scores, positive=1, groups=groups)
    assert width(copied) == pytest.approx(width(once), rel=0.03)


def test_a_metric_that_merges_a_group_drawn_twice_is_allowed_for():
    def by_id(ids, errors):
        return Success(float(np.mean(list(dict(zip(ids, errors, strict=True)).values()))))

    ids, errors = np.arange(100).repeat(2), SCORES[:100].repeat(2)
    made = fw.confidence_interval(by_id, ids, errors, groups=ids)
    assert width(made) == pytest.approx(width(fw.mean_of(SCORES[:100])), rel=0.1)
    drawn = fw.confidence_interval(by_id, ids, errors, groups=ids, method="percentile")
    assert width(drawn) == pytest.approx(width(fw.mean_of(SCORES[:100])), rel=0.15)


def test_a_plain_function_is_bootstrapped_to_about_its_closed_form():
    made = fw.confidence_interval(own_error, TRUTH, SCORES)
    assert (made.unwrap().method, made.unwrap().resamples) == ("bootstrap", 1000)
    assert width(made) == pytest.approx(width(fw.mean_of(np.abs(TRUTH - SCORES))), rel=0.1)
    surer = fw.confidence_interval(own_error, TRUTH, SCORES, level=1 - 1e-6)
    assert width(surer) == pytest.approx(
        width(fw.mean_of(np.abs(TRUTH - SCORES), level=1 - 1e-6)), rel=0.1
    )


def test_batches_stand_in_for_resamples_on_much_data():
    """Over all false positive rates, partial AUC is AUC. The labels share the default seed."""
    random = np.random.default_rng(0)
    actual = random.integers(2, size=100_000)
    scores, whole = (
        actual + random.normal(size=len(actual)),
        fw.partial_auc(max_false_positive_rate=1),
    )
    made = fw.confidence_interval(whole, actual, scores, positive=1)
    assert made.unwrap().method == "random batches"
    assert width(made) == pytest.approx(
        width(fw.confidence_interval(fw.roc_auc, actual, scores, positive=1, method="delong")),
        rel=0.2,
    )


@pytest.mark.parametrize(
    "metric",
    [fw.mean_absolute_error, fw.root_mean_squared_error, fw.median_absolute_error, fw.r2_score],
)
def test_a_constant_loss_is_worse_and_no_change_is_no_worse(metric):
    worse = fw.compare(metric, SCORES, SCORES + 2, SCORES + 1).unwrap()
    assert worse.verdict().unwrap() is fw.Verdict.WORSE
    for options in ({}, DRAWS):
        same = fw.compare(metric, SCORES, TRUTH, TRUTH, **options).unwrap()
        assert (same.difference.estimate, same.p_value) == (0, 1)
        assert same.verdict().unwrap() is fw.Verdict.NO_WORSE


def test_a_ranking_that_is_wrong_on_every_row_is_worse():
    made = fw.compare(fw.roc_auc, TRUTH, -TRUTH, TRUTH, positive=1).unwrap()
    assert (made.difference.estimate, made.verdict().unwrap()) == (-1, fw.Verdict.WORSE)


def test_a_textbook_method_takes_no_constant_difference_for_certain():
    for result in (
        fw.compare(fw.mean_absolute_error, SCORES, SCORES + 2, SCORES + 1, **DRAWS),
        fw.compare(fw.roc_auc, TRUTH, -TRUTH, TRUTH, positive=1, method="delong"),
    ):
        assert "certainty" in str(result.failure())


def test_a_constant_loss_on_three_rows_decides_nothing():
    made = fw.compare(fw.mean_absolute_error, [0, 1, 2], [2, 3, 4], [1, 2, 3]).unwrap()
    assert (made.p_value, made.verdict().unwrap()) == (2 / 2**3, fw.Verdict.UNDECIDED)


def test_stratified_bca_leaves_out_a_bounded_number_of_rows_however_many_classes():
    calls = []

    def accuracy(actual, predicted):
        calls.append(len(actual))
        return Success(float(np.mean(actual == predicted)))

    actual, predicted = many_classes(300, 9000)
    made = fw.confidence_interval(
        accuracy, actual, predicted, strata=actual, method="bca", resamples=100
    )
    assert len(calls) < 3200
    assert width(made) == pytest.approx(
        width(fw.confidence_interval(fw.accuracy, actual, predicted, method="wilson")), rel=0.25
    )


@pytest.mark.parametrize(
    ("options", "argument"),
    [
        ({"level": 1}, "level"),
        ({"seed": -1}, "seed"),
        ({"groups": [1]}, "groups"),
        ({"positive": 1}, "positive"),
    ],
)
def test_a_bad_option_is_named(options, argument):
    assert argument in str(fw.confidence_interval(fw.accuracy, TRUTH, TRUTH, **options).failure())
    assert argument in str(fw.compare(fw.accuracy, TRUTH, TRUTH, TRUTH, **options).failure())


@pytest.mark.parametrize(
    ("metric", "method", "options"),
    [
        (fw.accuracy, "delong", {}),
        (fw.accuracy, "logit", {}),
        (fw.accuracy, "Wilson's", {}),
        (fw.accuracy, "wilson", {"groups": np.arange(200) // 2}),
        (fw.accuracy, "clopper-pearson", {"strata": TRUTH}),
        (fw.accuracy, "bca", {"groups": np.arange(200) % 9}),
        (fw.roc_auc, "wilson", {"positive": 1}),
        (fw.roc_auc, "delong", {"positive": 1, "groups": np.arange(200) // 2}),
        (fw.roc_auc, "delong", {"positive": 1, "weights": TRUTH + 1}),
        (fw.average_precision, "delong", {"positive": 1}),
        (fw.partial_auc(max_false_positive_rate=0.5), "delong", {"positive": 1}),
        (MACRO, "clopper-pearson", {}),
        (own_error, "wilson", {}),
        (own_error, "delong", {}),
    ],
)
def test_a_method_that_does_not_suit_fails(metric, method, options):
    first, second = (SCORES > 0.5).astype(int), (SCORES > 1).astype(int)
    for result in (
        fw.confidence_interval(metric, TRUTH, first, method=method, **options),
        fw.compare(metric, TRUTH, first, second, method=method, **options),
    ):
        assert (type(result.failure()), result.failure().argument) == (fw.BadArgument, "method")


def test_an_extreme_has_no_interval():
    assert "extreme" in str(fw.confidence_interval(fw.max_error, TRUTH, SCORES).failure())
    assert "extreme" in str(fw.compare(fw.max_error, TRUTH, SCORES, SCORES + 1).failure())


def test_a_perfect_precision_of_two_rows_does_not_beat_a_good_one_of_fifty():
    precision, actual = fw.classification_metric(fw.precision, positive=1), [0, 1] * 40
    shy, bold = [0, 1] * 2 + [0] * 76, [0, 1] * 30 + [1, 1] * 10
    assert (
        fw.compare(precision, actual, shy, bold).unwrap().verdict().unwrap() is fw.Verdict.UNDECIDED
    )


def test_one_loss_is_not_taken_for_the_least_there_can_be():
    """One more row moves it down by 1/2 or up by 1: gammas of shape 4, with means 1 and 2."""
    made = fw.confidence_interval(fw.mean_absolute_error, [0], [1]).unwrap()
    expected = stats.gamma.ppf([0.025, 0.975], 4, scale=[1 / 4, 2 / 4])
    assert (made.low, made.high) == pytest.approx(tuple(expected))


def test_a_closed_form_needs_no_more_resamples_at_a_high_level():
    made = fw.confidence_interval(fw.accuracy, [1] * 50, [1] * 50, level=0.9999).unwrap()
    assert made.low == pytest.approx(0.00005 ** (1 / 50))
    drawn = fw.confidence_interval(own_error, TRUTH, SCORES, level=0.9999, method="percentile")
    assert "at least 10000" in str(drawn.failure())


def test_weights_that_rest_on_one_row_are_noted():
    weights = [1e6] + [1] * 199
    results = [
        fw.confidence_interval(fw.mean_absolute_error, TRUTH, SCORES, weights=weights),
        fw.compare(fw.mean_absolute_error, TRUTH, SCORES, SCORES / 2, weights=weights),
        fw.mean_of(SCORES, weights=weights),
    ]
    assert all("count as about 1," in str(result.unwrap()) for result in results)


def test_a_mean_of_average_precisions_of_tiny_classes_allows_for_its_bias():
    """Scores of noise have a true average precision of each class's share, here 1 / 60."""
    random, metric = np.random.default_rng(0), fw.one_vs_rest(fw.average_precision)
    noise = fw.class_scores(random.random((300, 60)), classes=range(60)).unwrap()
    made = fw.confidence_interval(metric, np.arange(300) % 60, noise).unwrap()
    assert made.estimate > 1.5 / 60
    assert made.estimate - made.low > 0.6 * (made.estimate - 1 / 60)
    assert "biased" in made.notes[0]


def test_bca_has_the_same_ends_by_influence_as_by_the_jackknife():
    """With groups, both metrics see the very same resamples, and only the acceleration differs."""
    errors = np.abs(SCORES) ** 3
    quick, plain = (
        fw.confidence_interval(metric, TRUTH * 0, errors, groups=range(200), method="bca").unwrap()
        for metric in (fw.mean_absolute_error, own_error)
    )
    assert (quick.low, quick.high) == pytest.approx((plain.low, plain.high))


def test_weighted_rows_that_are_all_positive_have_an_interval():
    made = fw.confidence_interval(
        fw.average_precision, [1] * 3, [2, 5, 9], positive=1, weights=[1, 2, 1]
    )
    assert made.unwrap().low < made.unwrap().estimate == 1


@pytest.mark.parametrize("metric", [fw.explained_variance, fw.r2_score])
def test_integers_that_floats_cannot_tell_apart_are_resampled(metric):
    actual = 2**62 + np.arange(24)
    made = fw.confidence_interval(metric, actual, actual + TRUTH[:24]).unwrap()
    assert (
        made.low
        < made.estimate
        == pytest.approx(metric(np.arange(24), np.arange(24) + TRUTH[:24]).unwrap())
    )
