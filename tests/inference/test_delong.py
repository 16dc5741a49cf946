from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import special, stats

import foldwise as fw

Z = stats.norm.ppf(0.975)
interval = partial(fw.confidence_interval, fw.roc_auc, method="delong")
compare = partial(fw.compare, fw.roc_auc, method="delong")


@pytest.fixture(scope="module")
def patients(data_dir):
    return pd.read_csv(data_dir / "aSAH.csv")


def test_proc_variance(patients):
    made = interval(patients.outcome, patients.wfns, positive="Poor").unwrap()
    assert made.estimate == pytest.approx(0.823678861788618, abs=1e-12)
    assert ((made.high - made.low) / (2 * Z)) ** 2 == pytest.approx(0.00146991470882363, rel=1e-12)


def test_proc_paired_test(patients):
    columns = patients.outcome, patients.wfns, patients.s100b
    made = compare(*columns, positive="Poor").unwrap()
    found = made.statistic, made.p_value, made.difference.low, made.difference.high
    published = 2.20898359144091, 0.0271757822291882, 0.0104061769564846, 0.174214419249478
    assert found == pytest.approx(published, abs=1e-12)
    assert str(made).startswith("The score is 0.0923 higher for the first than for the second")


def test_the_logit_form_carries_the_published_variance(patients):
    auc, error = 0.823678861788618, 0.00146991470882363**0.5
    expected = special.expit(special.logit(auc) + np.array([-Z, Z]) * error / (auc * (1 - auc)))
    made = interval(patients.outcome, patients.wfns, positive="Poor", method="logit")
    assert (made.unwrap().low, made.unwrap().high) == pytest.approx(tuple(expected), abs=1e-12)


SCORES = st.lists(st.integers(0, 5), min_size=2, max_size=15)


@given(SCORES, SCORES)
def test_matches_the_definition_over_all_pairs(positives, negatives):
    wins = (np.sign(np.subtract.outer(positives, negatives)) + 1) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assume(variance > 1e-20)
    actual = [1] * len(positives) + [0] * len(negatives)
    made = interval(actual, positives + negatives, positive=1).unwrap()
    expected = np.clip(wins.mean() + np.array([-Z, Z]) * variance**0.5, 0, 1)
    assert (made.low, made.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("actual", "scores", "change", "named"),
    [
        ([0, 0, 1, 1], [1, 2, 3, 4], {}, "certainty"),
        ([0, 0, 1, 1], [1, 1, 1, 1], {"method": "logit"}, "certainty"),
        ([0, 0, 0, 1], [1, 4, 3, 2], {}, "two positive"),
        ([0, 1, 0, 1], [1, 2, 3, 4], {"weights": [1, 1, 1, 1]}, "weights"),
        ([0, 1, 0, 1], [1, 2, 3, 4], {"level": 1}, "level"),
        ([0, 2, 0, 2], [1, 2, 3, 4], {}, "does not occur"),
        ([], [], {}, "empty"),
    ],
)
def test_refusals(actual, scores, change, named):
    assert named in str(interval(actual, scores, positive=1, **change).failure())


def test_only_identical_scores_are_certain_to_be_no_different():
    actual, scores = [0, 1, 0, 1], [1, 2, 3, 4]
    same = compare(actual, scores, scores, positive=1).unwrap()
    assert (same.difference.estimate, same.p_value) == (0, 1)
    assert same.verdict().unwrap() is fw.Verdict.NO_WORSE
    assert "certainty" in str(compare(actual, scores, [2, 4, 6, 8], positive=1).failure())


def test_a_bad_column_is_named():
    actual, scores = [0, 1, 0, 1], [1, 2, 3, 4]
    gap = compare(actual, scores, [1, None, 3, 4], positive=1).failure()
    assert (gap.argument, gap.row) == ("second", 1)
