import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from returns.result import Success

import foldwise as fw


def echoing(metric, actual, predicted, folds=None, **options):
    """An evaluation in which each row's prediction is its feature."""
    folds = folds or fw.k_fold(len(actual), 2, seed=0).unwrap()
    trainer = lambda x, y: Success(Success)  # noqa: E731
    return fw.evaluate(trainer, predicted, actual, folds, {"m": metric}, **options).unwrap()


def worst(metric, actual, predicted, **options):
    found = fw.worst_rows(echoing(metric, actual, predicted), "m", **options).unwrap()
    return dict(zip(found.rows, found.values, strict=True))


@pytest.mark.parametrize(
    ("metric", "values"),
    [
        (fw.mean_absolute_error, [4, 2, 2]),
        (fw.mean_squared_error, [16, 4, 4]),
        (fw.root_mean_squared_error, [4, 2, 2]),
        (fw.row_metric(lambda a, p: -abs(a - p), goal="maximise"), [-4, -2, -2]),
    ],
)
def test_a_value_is_the_metric_on_that_row_and_ties_keep_their_order(metric, values):
    found = worst(metric, [1, 2, 3, 4, 5], [3, 2, 1, 8, 6], count=3)
    assert list(found.items()) == list(zip([3, 0, 2], values, strict=True))


def test_a_share_lists_its_misses_first_and_only_the_rows_that_it_counts():
    actual, predicted = list("yynnyn"), list("ynynnn")
    recall, precision = (
        fw.classification_metric(rate, positive="y") for rate in (fw.recall, fw.precision)
    )
    assert list(worst(fw.accuracy, actual, predicted)) == [1, 2, 4, 0, 3, 5]
    assert list(worst(recall, actual, predicted).items()) == [(1, 0), (4, 0), (0, 1)]
    assert list(worst(precision, actual, predicted).items()) == [(2, 0), (0, 1)]
    assert "0/0" in str(fw.worst_rows(echoing(precision, actual, ["n"] * 6), "m").unwrap())


def test_log_loss_finds_the_confident_mistakes():
    found = worst(
        fw.plain_score_metric(fw.log_loss, positive=1), [1, 0, 1, 0], [0.9, 0.8, 0.1, 0.5]
    )
    assert list(found) == [2, 1, 3, 0]
    assert list(found.values()) == pytest.approx([-math.log(p) for p in (0.1, 0.2, 0.5, 0.9)])


@pytest.mark.parametrize(
    "metric",
    [
        fw.classification_metric(fw.f1_score, positive=1),
        fw.plain_score_metric(fw.roc_auc, positive=1),
        fw.macro_average(fw.recall),
        fw.r2_score,
        fw.max_error,
        lambda actual, predicted: Success(0.5),
    ],
)
def test_any_other_metric_is_refused_with_the_way_out(metric):
    run = echoing(metric, [0, 1] * 10, [0, 1, 1, 1] * 5)
    assert "with_metric()" in str(fw.worst_rows(run, "m").failure())


def test_a_row_that_is_held_out_twice_is_listed_once_with_its_worst_prediction():
    folds = [fw.Fold([0], [2, 3]), fw.Fold([1], [2])]
    y, metrics = [0, 10, 4, 1], {"MAE": fw.mean_absolute_error}
    found = fw.worst_rows(fw.evaluate(fw.predict_mean, y, y, folds, metrics).unwrap(), "MAE")
    expected = {"row": [2, 3], "actual": [4, 1], "predicted": [10, 0], "value": [5, 1]}
    assert found.unwrap().to_dict() == expected
    assert "more than once" in str(found.unwrap())


def test_rows_are_positions_and_those_of_no_weight_are_left_out():
    actual = pd.Series([0, 0, 0, 0], index=[9, 8, 7, 6])
    run = echoing(fw.mean_absolute_error, actual, [9, 1, 3, 2], weights=[0, 5, 1, 1])
    found = fw.worst_rows(run, "m").unwrap()
    assert pl.DataFrame(found.to_dict())["row", "predicted"].rows() == [(2, 3), (3, 2), (1, 1)]
    assert "weights" in str(found)


def test_a_mean_over_outputs_is_a_mean_over_rows_unless_it_is_of_roots():
    actual, predicted = np.zeros((4, 2)), np.array([[1, 2], [0, 8], [3, 3], [0, 1]])
    found = worst(fw.output_average(fw.mean_absolute_error), actual, predicted, count=2)
    assert found == {1: 4, 2: 3}
    roots = echoing(fw.output_average(fw.root_mean_squared_error), actual, predicted)
    assert "not a mean over rows" in str(fw.worst_rows(roots, "m").failure())


@pytest.mark.filterwarnings("error")
def test_a_certain_prediction_gives_no_warning():
    metric = fw.plain_score_metric(fw.log_loss, positive=1)
    assert list(worst(metric, [1, 0, 1, 0], [1.0, 0.0, 0.5, 0.0], count=1)) == [2]


def test_a_skipped_query_is_left_out():
    metric = fw.mean_reciprocal_rank(if_none_relevant="skip")
    found = worst(metric, [{"a"}, set(), {"b"}, {"a"}], [["a", "b"]] * 4)
    assert list(found.items()) == [(2, 0.5), (0, 1), (3, 1)]


def test_a_row_comes_with_its_id_and_a_query_with_its_name_and_not_its_items():
    report = fw.metric_report({"m": fw.mean_absolute_error}, [1, 2], [1, 5], ids=["a", "b"])
    found = fw.worst_rows(report.unwrap(), "m").unwrap()
    assert (found.to_dict()["id"], found.imperfect) == (["b", "a"], 1)
    truth, run = fw.by_query(["x", "x", "y", "y"], [1, 0, 1, 0], [0.9, 0.1, 0.1, 0.9]).unwrap()
    ranked = fw.metric_report({"m": fw.mean_reciprocal_rank()}, truth, run).unwrap()
    lines = str(fw.worst_rows(ranked, "m").unwrap()).splitlines()
    assert [line.split() for line in lines[1:3]] == [
        ["row", "query", "value"],
        ["1", "y", "0.5000"],
    ]


def test_the_goal_is_needed_only_if_the_metric_has_none():
    bias = echoing(fw.row_metric(lambda a, p: p - a, goal=None), [0, 0, 0], [1, -5, 3])
    assert fw.worst_rows(bias, "m").failure().argument == "goal"
    assert fw.worst_rows(bias, "m", goal="minimise").unwrap().rows == (2, 0, 1)
    run = echoing(fw.mean_absolute_error, [0, 0, 0], [1, -5, 3])
    contrary = fw.worst_rows(run, "m", goal="maximise").unwrap()
    assert contrary.rows == (0, 2, 1)
    assert "A lower m is better" in str(contrary)


def test_bad_arguments_fail_by_name():
    run = echoing(fw.accuracy, [0, 1], [0, 0])
    assert fw.worst_rows(run, "other").failure().argument == "name"
    assert fw.worst_rows(run, "m", count=0).failure().argument == "count"
    assert ".unwrap()" in str(fw.worst_rows(Success(run), "m").failure())


def test_long_or_marked_up_labels_are_shown_as_short_text():
    found = fw.worst_rows(echoing(fw.accuracy, ["<b>", "x" * 500], ["a", "a"]), "m").unwrap()
    assert "<b>" not in found._repr_html_()
    assert max(map(len, str(found).splitlines())) < 80
    assert found.actual[1] == "x" * 500


def test_a_loaded_evaluation_needs_a_metric_of_ones_own(tmp_path):
    own = fw.row_metric(lambda a, p: abs(a - p), goal="minimise")
    run, path = echoing(own, np.arange(6), np.ones(6)), tmp_path / "run"
    fw.save_evaluation(run, path).unwrap()
    loaded = fw.load_evaluation(path, metrics={"m": own}).unwrap()
    assert fw.worst_rows(loaded, "m") == fw.worst_rows(run, "m")
    assert "metrics=" in str(fw.worst_rows(fw.load_evaluation(path).unwrap(), "m").failure())
