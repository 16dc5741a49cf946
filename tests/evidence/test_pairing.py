"""Models meet row for row, whatever their order, or else the comparison fails."""

import math

import numpy as np
import pandas as pd
import pytest

import foldwise as fw

RNG = np.random.default_rng(0)
ROWS = np.arange(60)
NEW, OLD = (RNG.random(60) < 0.8) * 1, (RNG.random(60) < 0.6) * 1
ORDER = RNG.permutation(60)


def marks(values, **options):
    return fw.item_report({"m": values}, goal="maximise", **options).unwrap()


def accuracy(right, **options):
    truth = right * 0 + 1
    return fw.metric_report({"m": fw.accuracy}, truth, right, **options).unwrap()


def compared(first, second, **options):
    return fw.compare_evaluations(first, second, "m", **options)


@pytest.mark.parametrize("report", [marks, accuracy])
def test_pandas_columns_in_another_order_are_not_paired_by_position(report, tmp_path):
    new, old = (pd.Series(it, [f"k{row}" for row in ROWS]) for it in (NEW, OLD))
    fw.save_evaluation(report(old.iloc[ORDER]), tmp_path / "old").unwrap()
    for shuffled in (report(old.iloc[ORDER]), fw.load_evaluation(tmp_path / "old").unwrap()):
        assert "indexes differ" in str(compared(report(new), shuffled).failure())
        board = fw.leaderboard({"a": report(NEW), "b": report(new), "c": shuffled}, "m")
        assert "indexes differ" in str(board.failure())
    assert (
        compared(report(new), report(old)).unwrap() == compared(report(NEW), report(OLD)).unwrap()
    )


def test_entries_with_ids_are_paired_by_them_though_the_first_has_none():
    same = {"a": accuracy(NEW, ids=ROWS), "b": accuracy(NEW[ORDER], ids=ORDER)}
    board = fw.leaderboard({"none": accuracy(OLD), **same}, "m").unwrap()
    assert board.to_dict()["verdict"][:2] == ["best", "no worse"]


def test_groups_follow_the_ids_in_a_leaderboard_and_on_the_page():
    new, groups = marks(NEW, ids=ROWS), ROWS // 4
    models = {"new": new, "old": marks(OLD[ORDER], ids=ORDER)}
    expected = fw.compare_means(OLD, NEW, groups=groups).unwrap()
    board = fw.leaderboard(models, "m", groups=groups).unwrap()
    assert board.to_dict()["p_value"][1] == pytest.approx(expected.p_value)
    assert "by group" in fw.html_report(models, groups=groups).unwrap()


def test_times_in_another_order_are_other_times():
    assert "times" in str(compared(marks(NEW, times=ROWS), marks(OLD, times=ORDER)).failure())


@pytest.mark.parametrize("fact", ["weights", "times"])
def test_the_samples_of_an_item_are_matched_by_their_weights_and_times(fact):
    def report(values, rows):
        return marks(values[rows], ids=rows // 3, **{fact: rows + 1})

    straight, shuffled = (compared(report(NEW, ROWS), report(OLD, it)) for it in (ROWS, ORDER))
    assert shuffled.unwrap().p_value == pytest.approx(straight.unwrap().p_value)


@pytest.mark.parametrize(
    ("one", "other", "both"),
    [((0, 10), (-9, 1), (-9, 10)), ((0, math.inf), None, (-math.inf, math.inf))],
)
def test_marks_of_two_ranges_get_the_range_that_spans_both(one, other, both):
    made = compared(marks(NEW * 2, bounds=one), marks(OLD - 7, bounds=other)).unwrap()
    assert made.difference == fw.compare_means(NEW * 2, OLD - 7, bounds=both).unwrap().difference


def test_marks_are_not_compared_with_predictions_or_with_fewer_marks():
    predicted = fw.metric_report({"m": fw.r2_score}, ROWS, ROWS + OLD).unwrap()
    for pair in ((marks(NEW), predicted), (predicted, marks(NEW))):
        assert "two kinds" in str(compared(*pair).failure())
    assert "number of items" in str(compared(marks(NEW), marks(OLD[:30])).failure())
