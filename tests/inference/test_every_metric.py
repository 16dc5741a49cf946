"""What the default interval and comparison promise, for every metric in the catalogue."""

from functools import partial

import numpy as np
import pytest

import foldwise as fw
from tests.metrics.catalogue import ROWS, Data, generate

EVERY = pytest.mark.parametrize("row", [row for row in ROWS if row.export != "max_error"], ids=str)
SIZE = 60
interval, compare = (partial(each, resamples=40) for each in (fw.confidence_interval, fw.compare))


def ends(interval):
    return interval.low, interval.high


@EVERY
def test_the_interval_holds_the_metrics_value_within_its_bounds(row):
    columns, uneven = generate(row.kind, 0, SIZE).columns(), np.arange(SIZE) % 4
    for options in ({}, {"weights": uneven, "groups": np.arange(SIZE) // 2}):
        made = interval(row.metric, *columns, **options).unwrap()
        value = row.metric(*columns, weights=options.get("weights")).unwrap()
        assert made.estimate == pytest.approx(value)
        assert row.bounds[0] <= made.low <= made.estimate <= made.high <= row.bounds[1]
        assert made.low < made.high
        assert {type(each) for each in (made.estimate, *ends(made))} == {float}


@EVERY
def test_equal_weights_and_groups_of_one_change_no_closed_form(row):
    columns = generate(row.kind, 1, SIZE).columns()
    plain = interval(row.metric, *columns).unwrap()
    equal = [1 if row.counts_rows else 3] * SIZE
    other = interval(row.metric, *columns, weights=equal, groups=range(SIZE))
    slack = (0.5 if plain.resamples else 0.001) * (plain.high - plain.low)
    assert ends(other.unwrap()) == pytest.approx(ends(plain), abs=slack)


@EVERY
def test_a_comparison_agrees_with_its_interval_and_turns_with_its_arguments(row):
    data = generate(row.kind, 2, SIZE)
    actual, first = data.columns()
    _, second = Data(row.kind, data.truth, data.guess[:30] + data.guess[:29:-1]).columns()
    forth = compare(row.metric, actual, first, second, level=0.6).unwrap()
    back = compare(row.metric, actual, second, first, level=0.6).unwrap()
    gap = row.metric(actual, first).unwrap() - row.metric(actual, second).unwrap()
    assert forth.difference.estimate == pytest.approx(gap)
    assert forth.significant == (forth.difference.low > 0 or forth.difference.high < 0)
    if not forth.difference.resamples:
        assert (-back.difference.high, -back.difference.low, back.p_value) == pytest.approx(
            (*ends(forth.difference), forth.p_value)
        )


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_identical_predictions_are_no_worse(row):
    actual, predicted = generate(row.kind, 3, SIZE).columns()
    made = compare(row.metric, actual, predicted, predicted).unwrap()
    assert (made.difference.estimate, made.p_value) == (0, 1)
    assert made.verdict(goal="maximise").unwrap() is fw.Verdict.NO_WORSE
