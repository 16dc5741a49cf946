"""A user's metric gets all that a built-in one does, however it was made."""

import math

import numpy as np
import pytest
from returns.result import Success

import foldwise as fw
from tests.metrics.catalogue import own_ratio
from tests.metrics.helpers import close, refusal

PRECISION = fw.classification_metric(fw.precision, positive="y")
ACTUAL, PREDICTED = list("yyynnnnnyn"), list("ynynnynnyn")


class Wrapper:
    """A `SummaryMetric` that hands both steps to another, and then applies `last`."""

    def __init__(self, inner, last=None):
        self.inner, self.last, self.summaries = inner, last, 0

    def summarise(self, actual, predicted, *, weights=None):
        self.summaries += 1
        return self.inner.summarise(actual, predicted, weights=weights)

    def finish(self, summary):
        value = self.inner.finish(summary)
        return value.map(self.last) if self.last else value

    def __call__(self, actual, predicted, *, weights=None):
        return self.summarise(actual, predicted, weights=weights).bind(self.finish)


def run(metric, y, trainer=fw.predict_majority, **keywords):
    folds = fw.k_fold_sequential(len(y), 2).unwrap()
    return fw.evaluate(trainer, [[0]] * len(y), y, folds, {"own": metric}, **keywords)


@pytest.mark.parametrize("last", [None, math.sqrt])
def test_a_wrapper_keeps_its_marks(last):
    report = fw.metric_report({"own": Wrapper(PRECISION, last)}, ["y", "n"], ["n", "n"]).unwrap()
    assert "0.0000*" in str(report)


def test_a_wrapper_of_a_rate_is_a_rate_and_a_function_of_one_is_not():
    theirs = fw.rate_interval(Wrapper(PRECISION), ACTUAL, PREDICTED)
    assert theirs == fw.rate_interval(PRECISION, ACTUAL, PREDICTED)
    assert theirs.unwrap().estimate == 0.75
    refusal(fw.rate_interval(Wrapper(PRECISION, math.sqrt), ACTUAL, PREDICTED), fw.BadArgument)


def test_a_wrapper_is_bootstrapped_from_its_counts():
    wrapper, settings = Wrapper(PRECISION), {"resamples": 500, "seed": 0}
    theirs = fw.bootstrap(wrapper, ACTUAL * 5, PREDICTED * 5, **settings).unwrap()
    assert theirs == fw.bootstrap(PRECISION, ACTUAL * 5, PREDICTED * 5, **settings).unwrap()
    assert wrapper.summaries < 5


def test_a_wrapper_survives_a_fold_without_positives_but_not_a_mistyped_label():
    y = ["y", "n", "m", "n", "m", "n"]
    assert run(Wrapper(PRECISION), y).unwrap().scores("own") == Success((0, 0))
    mistyped = run(Wrapper(fw.classification_metric(fw.precision, positive="Y")), y)
    assert "'Y'" in str(mistyped.bind(lambda evaluation: evaluation.scores("own")).failure())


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
