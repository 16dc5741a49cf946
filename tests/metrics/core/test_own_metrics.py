"""A user's metric gets all that a built-in one does, however it was made."""

import math

import numpy as np
import pytest
from returns.result import Success

import foldwise as fw
from tests.metrics.catalogue import own_ratio
from tests.metrics.helpers import close, refusal


def run(metric, y, trainer=fw.predict_majority, **keywords):
    folds = fw.k_fold_sequential(len(y), 2).unwrap()
    return fw.evaluate(trainer, [[0]] * len(y), y, folds, {"own": metric}, **keywords)


def gap(actual, predicted):
    return abs(actual - predicted)


def test_a_row_metric_is_treated_as_the_built_in_mean_that_it_equals():
    own, ours = fw.row_metric(gap, goal="minimize", bounds=(0, math.inf)), fw.mean_absolute_error
    columns = np.random.default_rng(0).normal(size=(2, 60))
    assert own(*columns).unwrap() == close(np.abs(columns[0] - columns[1]).mean())
    first, second = (fw.confidence_interval(each, *columns).unwrap() for each in (own, ours))
    assert (first.low, first.high) == close((second.low, second.high))
    assert first.method == second.method


def test_a_row_metric_takes_labels():
    same_initial = fw.row_metric(lambda a, p: a.astype("U1") == p.astype("U1"), goal="maximise")
    assert same_initial(["cat", "dog"], ["cow", "ant"], weights=[3, 1]) == Success(0.75)


@pytest.mark.parametrize(
    ("function", "case", "fragment"),
    [
        (lambda a, p: 1.0, fw.BadArgument, "one a row"),
        (lambda a, p: a / p, fw.BadValue, "not a finite number"),
        (lambda a, p: a + 5, fw.BadValue, "from 0 to 2"),
        (lambda a, p: a.sort(), fw.Raised, "read-only"),
    ],
)
def test_a_faulty_row_function_fails(function, case, fragment):
    refusal(fw.row_metric(function, goal=None, bounds=(0, 2))([1, 2], [1, 0]), case, fragment)


@pytest.mark.parametrize("settings", [{"goal": "best"}, {"goal": None, "bounds": (1, 0)}])
def test_a_faulty_declaration_fails_where_the_metric_is_used(settings):
    refusal(fw.row_metric(gap, **settings)([1], [1]), fw.BadArgument, list(settings)[-1])


def test_a_declared_goal_need_not_be_repeated():
    y = [1.0, 2.0, 3.0, 2.0]
    runs = {name: run(own_ratio, y, fw.predict_constant(value)) for name, value in GUESSES.items()}
    assert fw.leaderboard(runs, "own").unwrap().standings[0].name == "near"
    contrary = fw.leaderboard(runs, "own", goal="maximize").unwrap()
    assert contrary.standings[0].name == "far"
    assert "A lower own is better" in str(contrary)


GUESSES = {"far": 9.0, "near": 2.0}


def test_a_defined_metric_reaches_workers():
    y = [1.0, 3.0, 2.0, 2.0]
    evaluation = run(own_ratio, y, fw.predict_constant(2.0), n_jobs=2).unwrap()
    assert evaluation.scores("own") == Success((0.5, 0.0))


def test_a_value_may_be_an_array_of_no_dimensions_as_a_tensors_mean_is():
    report = fw.metric_report({"own": lambda a, p: Success(np.array(0.5))}, [1], [1]).unwrap()
    assert report.value("own") == Success(0.5)


@pytest.mark.parametrize("container", [tuple, list, lambda sums: dict(enumerate(sums))])
def test_a_tally_that_would_not_add_up_fails(container):
    summariser = fw.Summariser(fw.FLOATS, lambda rows: container([rows.total(rows.actual), 1]))
    metric = fw.define_metric(summariser, goal=None)(lambda sums: sums[0])
    refusal(metric([1], [1]), fw.BadArgument, "does not add up")


def test_a_value_outside_the_declared_bounds_fails():
    declared = fw.declare(goal="minimise", bounds=(0, 1))
    defined = fw.define_metric(own_ratio.summarise, goal="minimise", bounds=(0, 1))
    for metric in (
        defined(lambda totals: 5),
        fw.classification_metric(declared(lambda matrix: 5), positive=1),
        declared(lambda actual, predicted: Success(5)),
    ):
        refusal(fw.confidence_interval(metric, [1, 0], [1, 0]), fw.BadArgument, "gave 5; widen")


def test_a_metric_of_numbers_values_the_positive_probability():
    squared = fw.row_metric(lambda a, p: (a - p) ** 2, goal="minimise", bounds=(0, 1))
    actual, chances = ["y", "n", "m", "y"], np.array([0.9, 0.3, 0.5, 0.2])
    predicted = fw.probabilities(np.c_[1 - chances, chances], classes=["n", "y"]).unwrap()
    for inner in (squared, fw.mean_squared_error):
        metric = fw.probability_metric(inner, positive="y")
        assert metric(actual, predicted, weights=[1, 2, 0, 1]).unwrap() == close(0.83 / 4)
        report = fw.metric_report({"own": metric}, actual, predicted).unwrap()
        assert fw.worst_rows(report, "own", count=1).unwrap().to_dict()["row"] == [3]
    ratio = fw.plain_score_metric(fw.mean_absolute_percentage_error, positive="y")
    assert refusal(ratio(actual, chances, weights=[1, 0, 1, 1]), fw.BadValue).row == 2


def test_a_formula_on_sums_has_the_delta_methods_error_with_no_resampling():
    """A row pulls a ratio of totals, A / B, by (a - b A / B) / B."""
    random = np.random.default_rng(0)
    actual = random.uniform(5, 15, 2000)
    first, second = actual + random.normal(size=(2, 2000))
    pulls = [
        (gap(actual, each) - actual * gap(actual, each).sum() / actual.sum()) / actual.sum()
        for each in (first, second)
    ]
    made = fw.confidence_interval(own_ratio, actual, first).unwrap()
    assert made.high - made.low == pytest.approx(2 * 1.96 * np.linalg.norm(pulls[0]), rel=0.01)
    compared = fw.compare(own_ratio, actual, first, second).unwrap()
    lead = (gap(actual, first).sum() - gap(actual, second).sum()) / actual.sum()
    assert compared.statistic == pytest.approx(lead / np.linalg.norm(pulls[0] - pulls[1]), rel=1e-3)
    assert not made.resamples
    assert not compared.difference.resamples


def test_a_tally_that_is_no_sum_of_rows_is_resampled():
    def totals(rows):
        return np.array([gap(rows.actual, rows.predicted).sum(), len(rows)])

    own = fw.define_metric(fw.Summariser(fw.FLOATS, totals), goal=None)(lambda it: it[0] / it[1])
    columns = np.random.default_rng(0).normal(size=(2, 300))
    made, ours = (
        fw.confidence_interval(each, *columns).unwrap() for each in (own, fw.mean_absolute_error)
    )
    assert made.resamples == 1000
    assert (made.low, made.high) == pytest.approx((ours.low, ours.high), rel=0.03)


def plain_error(actual, predicted):
    return fw.mean_absolute_error(actual, predicted)


@pytest.mark.parametrize("metric", [plain_error, fw.mean_signed_error])
def test_declaring_gives_a_new_metric_and_leaves_the_old_one(metric):
    declared = fw.declare(goal="minimise")(metric)
    columns = np.zeros(40), np.linspace(1, 2, 40), np.linspace(3, 5, 40)
    assert declared(*columns[:2]) == metric(*columns[:2])
    new, old = (fw.compare(each, *columns, resamples=100).unwrap() for each in (declared, metric))
    assert new.difference == old.difference
    assert new.verdict() == old.verdict(goal="minimise")
    refusal(old.verdict(), fw.BadArgument, "goal")


@pytest.mark.parametrize("metric", [plain_error, fw.mean_absolute_error])
@pytest.mark.parametrize("bounds", [(1, 0), (0,), (0, math.nan), ("0", "1"), None])
def test_unsound_bounds_make_a_metric_that_fails(metric, bounds):
    refusal(fw.declare(goal="minimise", bounds=bounds)(metric)([1], [1]), fw.BadArgument, "bounds")
    assert metric([1], [1]) == Success(0)
