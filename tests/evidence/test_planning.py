"""Plans from a pilot lie between the textbook's number and 1.7 times that."""

import numpy as np
import pytest

import foldwise as fw

RNG = np.random.default_rng(0)


def marks(values, **facts):
    return fw.item_report({"m": values}, goal="maximise", **facts).unwrap()


def test_a_share():
    textbook = 1.96**2 * 0.8 * 0.2 / 0.025**2
    planned = fw.rows_for_width(marks([1] * 160 + [0] * 40), "m", width=0.05).unwrap()
    assert textbook < planned < 1.7 * textbook


def test_a_paired_difference():
    first, second = RNG.normal(size=(2, 400))
    textbook = (1.96 + 1.2816) ** 2 * np.var(first - second) / 0.1**2
    planned = fw.rows_for_difference(marks(first), marks(second), "m", difference=-0.1, power=0.9)
    assert textbook < planned.unwrap() < 1.7 * textbook


def test_groups_are_counted_and_not_their_rows():
    values, groups = RNG.random(100), np.arange(100).repeat(10)
    alone = fw.rows_for_width(marks(values), "m", width=0.02).unwrap()
    copied = fw.rows_for_width(marks(values[groups], groups=groups), "m", width=0.02).unwrap()
    assert copied == pytest.approx(alone, rel=0.05)


def regression(metric, errors, **facts):
    return fw.metric_report({"m": metric}, 0 * errors, errors, **facts).unwrap()


@pytest.mark.parametrize(
    ("pilot", "said"),
    [
        (marks([1, 0] * 5), "20 or more"),
        (marks([1] * 99 + [0]), "rare mistakes"),
        (regression(fw.root_mean_squared_error, RNG.lognormal(size=400)), "long tail"),
        (regression(fw.median_absolute_error, RNG.random(100)), "no closed form"),
        (regression(fw.mean_absolute_error, RNG.random(100), times=range(100)), "in time"),
    ],
)
def test_a_pilot_that_cannot_support_a_number_gives_none(pilot, said):
    assert said in str(fw.rows_for_width(pilot, "m", width=0.01).failure())


def test_bad_targets_fail():
    pilot = marks([1, 0] * 50)
    assert fw.rows_for_width(pilot, "m", width=0).failure().argument == "width"
    assert "ask for less" in str(fw.rows_for_width(pilot, "m", width=1e-300).failure())
    assert (
        fw.rows_for_difference(pilot, pilot, "m", difference=0).failure().argument == "difference"
    )


def test_an_undecided_verdict_says_how_many_rows_would_decide_it():
    new, old = [1] * 30 + [0] * 20 + [1] * 350, [0] * 30 + [1] * 370
    made = fw.compare(fw.accuracy, [1] * 400, new, old).unwrap()
    # McNemar's test has a power of 80% on (1.96 + 0.84)² · 0.125 / 0.025² = 1,568 rows.
    assert 1500 <= made.rows_to_decide() <= 2000
    assert f"about {made.rows_to_decide():,} rows" in str(made)
    assert made.rows_to_decide(margin=0.005) < made.rows_to_decide()
    assert made.rows_to_decide(margin=0.1) is None


def test_a_verdict_on_groups_counts_groups_too():
    first, second, groups = *RNG.normal(size=(2, 100)), np.arange(100).repeat(5)
    alone = fw.compare_means(first, first + second - second.mean() + 0.05).unwrap()
    copied = fw.compare_means(
        first[groups], (first + second - second.mean() + 0.05)[groups], groups=groups
    ).unwrap()
    assert copied.rows_to_decide() == pytest.approx(alone.rows_to_decide(), rel=0.1)
    assert "groups would show it" in str(copied)
