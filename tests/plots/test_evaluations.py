"""Fold scores, the learning curve and the leaderboard."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from returns.result import Failure, Success

import foldwise as fw
from foldwise import plots
from tests.plots.drawn import (
    against,
    board,
    by_site,
    evaluation,
    fussy,
    inside_figure,
    learning,
    legend,
    points,
    written,
)


def test_fold_scores_of_two_models():
    ax = plots.fold_scores({"zero": evaluation(0), "two": evaluation(2)}, "error")
    assert [points(line) for line in ax.lines] == [
        [(1, 0), (2, 2), (3, 7)],
        [(1, 2), (2, 0), (3, 5)],
    ]
    assert legend(ax) == ["zero (mean 3.0000)", "two (mean 2.3333)"]


@pytest.mark.parametrize("layout", ["constrained", None])
def test_a_failed_fold_is_marked_and_explained(layout):
    ax = Figure(layout=layout).add_subplot()
    scores, crosses = plots.fold_scores(evaluation(0, metric=fussy), "error", ax=ax).lines
    ax.figure.draw_without_rendering()
    np.testing.assert_array_equal(scores.get_ydata(), [0, np.nan, 7])
    assert (list(crosses.get_xdata()), crosses.get_marker()) == ([2], "x")
    assert legend(ax) == ["failed in 1 of 3 folds"]
    assert written(ax).startswith("failed In fold 2 of 3 (folds[1]): No twos.")
    assert all(map(inside_figure, ax.texts))


def test_a_model_without_the_metric_stays_in_the_legend():
    ax = plots.fold_scores({"a": evaluation(0), "b": evaluation(0, "other")}, "error")
    assert legend(ax) == ["a (mean 3.0000)", "b (failed)"]
    assert "In entry 'b': name must be" in written(ax)


def test_a_rate_of_zero_over_zero_is_mentioned():
    run = evaluation(0, "precision", fw.classification_metric(fw.precision, positive=7))
    assert legend(plots.fold_scores(run, "precision")) == [
        "mean 0.0000, 0/0 counted as 0 in 3 folds"
    ]


def test_an_unknown_name():
    sentence = str(evaluation(0).scores("typo").failure())
    assert written(plots.fold_scores(evaluation(0), "typo")) == sentence
    assert written(plots.learning_curve(learning(), "typo")) == sentence


def test_learning_curve():
    ax = plots.learning_curve(learning(), "error")
    test, training = ax.lines
    assert points(test) == [(2, 3), (4, 3)]
    assert points(training)[-1] == pytest.approx((4, (7 + 7 + 2) / 3))
    assert set(ax.collections[0].get_paths()[0].vertices[:, 1]) == {0, 7}
    assert legend(ax) == ["test", "training"]


def test_a_learning_curve_that_failed_throughout_has_no_scale():
    ax = plots.learning_curve(learning(metric=lambda actual, _: fw.max_error(actual, [])), "error")
    assert "The test score at 2 rows: In fold 1 of 3" in written(ax)
    assert written(ax).count("failed") == 4
    assert len(ax.get_yticks()) == 0


def test_leaderboard_has_the_best_on_top():
    ax = plots.leaderboard(ranked := board({"far": 100, "near": 2, "zero": 0}))
    assert [label.get_text() for label in ax.get_yticklabels()] == ["near", "zero", "far"]
    assert ax.yaxis_inverted()
    assert written(ax).startswith("2.3333, best 3.0000, not shown worse 97.0000, worse")
    assert ax.get_xlabel() == "error (score and 95% interval)"
    interval = ranked.standings[2].interval.unwrap()
    assert ax.collections[2].get_segments()[0].tolist() == [[interval.low, 2], [interval.high, 2]]


def test_a_leaderboard_shows_the_notes_of_its_intervals_and_a_contrary_goal():
    runs = {"a": evaluation(0), "b": evaluation(100)}
    assert "A lower error is better" in written(
        plots.leaderboard(fw.leaderboard(runs, "error", goal="maximise").unwrap())
    )
    sound, shaky = (
        Success(fw.Interval(1, 0, 2, 0.95, "any", notes=notes)) for notes in ((), ("Few rows.",))
    )
    standings = (fw.Standing("a", 1, sound, None), fw.Standing("b", 1, shaky, None))
    assert "b: Few rows." in written(plots.leaderboard(fw.Leaderboard("error", standings)))


def test_a_standing_with_no_interval_is_drawn_and_explained():
    failed = fw.proportion_interval(1, 0)
    ax = plots.leaderboard(fw.Leaderboard("error", (fw.Standing("a", 1.5, failed, None),)))
    assert points(ax.lines[0]) == [(1.5, 0)]
    assert not ax.collections
    assert f"a: No interval. {failed.failure()}" in written(ax)


def test_a_long_leaderboard_says_that_it_was_cut():
    standings = board({"a": 0, "b": 100}).standings[1:] * 41
    ax = plots.leaderboard(fw.Leaderboard("error", standings))
    assert len(ax.lines) == 40
    assert "These are the first 40 of 41 models." in written(ax)


def test_subgroups_stand_about_the_overall_value_with_the_worse_marked():
    report = by_site(["north"] * 60 + ["south"] * 40)
    ax = plots.subgroups(report)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["north", "south"]
    assert written(ax) == "1.0000, 60 rows 0.4000, 40 rows, worse"
    overall, north, south = ax.lines
    assert set(overall.get_xdata()) == {0.76}
    assert (points(north), north.get_marker()) == ([(1, 0)], "o")
    assert (points(south), south.get_marker()) == ([(0.4, 1)], "s")
    interval = report.subgroups[1].interval.unwrap()
    assert ax.collections[1].get_segments()[0].tolist() == [[interval.low, 1], [interval.high, 1]]


def test_a_subgroup_shows_its_failure_its_mark_and_its_notes():
    shaky = Success(fw.Interval(0, 0, 1, 0.95, "any", notes=("Few rows.",)))
    failed = Failure(fw.Custom("One class."))
    subgroups = (
        fw.Subgroup("a", "a", 3, Success(0.0), True, shaky),
        fw.Subgroup("b", "b", 1, failed, False, failed),
    )
    said = written(plots.subgroups(fw.SubgroupReport("F1", ("site",), failed, subgroups, None, ())))
    assert said.startswith("0.0000*, 3 rows failed, 1 row * includes a rate that is 0/0")
    assert said.endswith("a: Few rows. b: One class.")


def test_of_many_subgroups_the_flagged_are_drawn():
    ax = plots.subgroups(by_site([*range(76), *[99] * 24]))
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert (len(names), names[0]) == (40, "99")
    assert "These are 40 of 77 subgroups" in written(ax)


def test_differences_stand_about_zero_with_the_clear_ones_marked():
    table = against("north", ["north"] * 50 + ["east"] * 10 + ["south"] * 40)
    ax = plots.subgroup_differences(table)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["east", "south"]
    assert "corrected for 2 comparisons" in written(ax)
    zero, east, south = ax.lines
    assert set(zero.get_xdata()) == {0}
    assert (points(east), east.get_marker()) == ([(0, 0)], "o")
    assert (points(south), south.get_marker()) == ([(-0.6, 1)], "s")
    low, high = (table.to_dict()[end][1] for end in ("low", "high"))
    assert ax.collections[1].get_segments()[0].tolist() == [[low, 1], [high, 1]]


def test_of_many_differences_the_clearest_are_drawn():
    ax = plots.subgroup_differences(against(0, [*[0] * 30, *range(1, 47), *[99] * 24]))
    assert ax.get_yticklabels()[0].get_text() == "99"
    assert "These are the 40 of 47" in written(ax)
