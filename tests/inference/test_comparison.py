import math

import pandas as pd
import pytest

import foldwise as fw

BETTER, NO_WORSE, UNDECIDED, WORSE = fw.Verdict


def between(low, high, notes=(), **fields):
    gap = fw.Interval((low + high) / 2, low, high, 0.95, "any", notes=notes)
    return fw.Comparison(gap, 1.5, 0.25, "a test", **fields)


@pytest.mark.parametrize(
    ("low", "high", "margin", "verdict"),
    [
        (1, 3, 0, BETTER),
        (1, 3, 5, BETTER),
        (0, 3, 0, NO_WORSE),
        (0, 0, 0, NO_WORSE),
        (-2, -1, 2, NO_WORSE),
        (-1, 3, 0, UNDECIDED),
        (-3, 0, 0, UNDECIDED),
        (-3, -1, 1, UNDECIDED),
        (-3, -1, 0, WORSE),
        (-3, -2, 1, WORSE),
    ],
)
def test_the_verdict_reads_the_gain(low, high, margin, verdict):
    assert between(low, high).verdict(goal="maximise", margin=margin).unwrap() is verdict
    assert between(-high, -low).verdict(goal="minimize", margin=margin).unwrap() is verdict


def test_the_metrics_goal_serves_unless_another_is_given():
    assert between(1, 3, goal="minimise").verdict().unwrap() is WORSE
    assert between(1, 3, goal="minimise").verdict(goal="maximise").unwrap() is BETTER
    assert between(1, 3).verdict().failure().argument == "goal"
    assert between(1, 3).verdict(goal="up").failure().argument == "goal"


@pytest.mark.parametrize("margin", [-0.1, math.nan, math.inf, True, "0.1", None])
def test_a_margin_is_a_finite_loss(margin):
    assert between(1, 3).verdict(goal="maximise", margin=margin).failure().argument == "margin"


def test_names_stay_text_and_notes_are_shown():
    made = between(-1, 3, notes=("Use more groups.",), first="\x1b[31mred", second="a\nb")
    assert r"cannot tell \x1b[31mred from a\nb" in str(made)
    assert "Use more groups" in str(made)
    row = pd.DataFrame(made.to_dict()).iloc[0]
    assert list(row[["difference", "low", "high", "p_value"]]) == [1, -1, 3, 0.25]
    assert (row["first"], row["notes"]) == ("\x1b[31mred", "Use more groups.")
