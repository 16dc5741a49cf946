"""Evidence at the edges: weights of zero, names that clash, and extreme levels and scales."""

import numpy as np
import pytest

import foldwise as fw

VALUES = np.random.default_rng(0).normal(size=(3, 60))


def marks(values, **options):
    return fw.item_report({"m": values}, goal="maximise", **options).unwrap()


def test_a_sample_of_no_weight_takes_no_share_of_its_item():
    report = marks([1, 1, 0, 1], ids=list("aabc"), weights=[1, 0, 1, 0])
    assert report.value("m").unwrap() == 0.5


def test_a_mark_with_the_name_of_another_column_replaces_nothing():
    report = fw.item_report({"time": [0.5, 0.7], "row": [3, 4]}, goal=None, times=[8, 9]).unwrap()
    assert report.predictions().unwrap() == {
        "fold": [0, 0],
        "row": [0, 1],
        "time_mark": [0.5, 0.7],
        "row_mark": [3, 4],
        "time": [8, 9],
    }


def test_one_query_is_not_listed_beside_the_results_of_another():
    actual, run = fw.by_query(["a", "b"], [0, 1], [0.4, 0.2], items=["x", "y"]).unwrap()
    report = fw.metric_report({"m": fw.mean_reciprocal_rank()}, actual, run.take(np.array([1, 0])))
    assert "another order" in str(report.unwrap().predictions().failure())


def test_levels_next_to_0_and_1_give_intervals():
    in_time = fw.mean_of(VALUES[0] > 0, times=range(60), level=1e-17).unwrap()
    assert in_time.low < in_time.high
    board = fw.leaderboard(dict(zip("abc", map(marks, VALUES), strict=True)), "m", level=1 - 1e-16)
    assert board.unwrap().to_dict()["problem"] == [None] * 3


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_a_plan_does_not_depend_on_the_scale_of_the_marks(scale):
    plan = fw.rows_for_width(marks(VALUES[0] * scale, bounds=(-np.inf, np.inf)), "m", width=scale)
    assert plan.unwrap() == fw.rows_for_width(marks(VALUES[0]), "m", width=1).unwrap()


def test_a_plan_says_why_there_is_none():
    pilot = marks(VALUES[0])
    assert "ask for less" in str(fw.rows_for_width(pilot, "m", width=5e-324).failure())
    assert fw.rows_for_width(pilot, "m", width=1e308).unwrap() == 20
    unchanged = fw.rows_for_difference(pilot, pilot, "m", difference=0.1)
    assert "the same on every row" in str(unchanged.failure())
