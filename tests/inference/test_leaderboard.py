import numpy as np
import polars as pl
import pytest
from returns.result import Success

import foldwise as fw
from foldwise.metrics.core.traits import declare
from tests.inference.test_across_folds import scoring


def plain_error(actual, predicted):
    return Success(float(np.abs(np.subtract(actual, predicted)).mean()))


def runs(metric):
    scores = {"far": [7, 9, 8, 9], "near": [1, 2, 1, 3]}
    return {name: scoring(each, metrics={"error": metric}) for name, each in scores.items()}


DECLARED = declare(goal="minimise")(lambda actual, predicted: plain_error(actual, predicted))


def test_the_goal_is_the_metrics_own_unless_another_is_given():
    board = fw.leaderboard(runs(DECLARED), "error").unwrap()
    assert ([each.name for each in board.standings], board.notes) == (["near", "far"], ())
    assert board.standings[1].against_best.unwrap().verdict() == Success(fw.Verdict.WORSE)
    contrary = fw.leaderboard(runs(DECLARED), "error", goal="maximize").unwrap()
    assert contrary.standings[0].name == "far"
    assert "A lower error is better" in str(contrary)
    assert fw.leaderboard(runs(plain_error), "error").failure().argument == "goal"


def test_a_comparison_of_evaluations_remembers_the_goal():
    far, near = runs(DECLARED).values()
    assert fw.compare_evaluations(near, far, "error").unwrap().verdict().unwrap().name == "BETTER"


def test_a_leaderboard_as_columns():
    board = fw.leaderboard(runs(DECLARED), "error").unwrap()
    frame = pl.DataFrame(board.to_dict())
    assert frame["model", "mean", "difference", "verdict"].rows() == [
        ("near", 1.75, None, "best"),
        ("far", 8.25, pytest.approx(6.5), "worse"),
    ]
    assert frame["high"][1] == board.standings[1].interval.unwrap().high


def test_a_note_that_all_share_is_said_once_and_any_other_under_its_model():
    def standing(name, *notes):
        return fw.Standing(name, 1, Success(fw.Interval(1, 0, 2, 0.95, "any", notes=notes)), None)

    board = fw.Leaderboard("m", (standing("a", "All."), standing("b", "All.", "Own.")))
    assert str(board).splitlines()[-2:] == ["All.", "b: Own."]
    assert board.to_dict()["notes"] == ["All.", "All. Own."]
