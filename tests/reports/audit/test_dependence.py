"""Leaks through groups and times that nobody named, and the audit of forecasts."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import foldwise as fw
from tests.benchmarks import leaky_folds
from tests.reports.audit.auditing import findings, found


@pytest.mark.parametrize("design", leaky_folds.LEAKS + leaky_folds.SOUND)
def test_only_the_designs_that_leak_are_severe(design):
    leaks = leaky_folds.leaks_in(design, 0, classes=False)
    assert any(each.severe for each in leaks) == (design in leaky_folds.LEAKS)


def test_a_leaking_id_is_not_to_be_dropped_and_folds_that_keep_it_whole_are_clear():
    generator, patient = np.random.default_rng(0), np.arange(400) // 10
    y = generator.integers(2, size=40)[patient]
    x = pd.DataFrame({"patient": patient, "pulse": generator.normal(size=400)})
    [finding] = findings(x, y)
    assert (finding.kind.name, finding.column, finding.severe) == ("SHARED_GROUP", "patient", True)
    assert "drop" not in finding.sentence
    [finding] = findings(x[["pulse"]], y, others=x[["patient"]])
    assert (finding.column, finding.severe) == ("patient", False)  # No feature tells them apart.
    whole = list(fw.group_k_fold(patient, 5).unwrap())
    assert found(x[["pulse"]], y, whole, others=x[["patient"]]) == []


def test_a_forecast_may_know_its_series_and_its_past():
    shop, week = np.repeat(["kiosk", "market", "mall"], 60), np.tile(np.arange(60), 3)
    walks = 30 + np.random.default_rng(0).normal(size=(3, 61)).cumsum(axis=1)
    levels = walks * [[1], [10], [100]]
    sales, x = levels[:, 1:].ravel(), pd.DataFrame({"shop": shop, "last": levels[:, :-1].ravel()})
    folds = fw.rolling_origin(week, horizon=3, step=2, initial=20, series=shop).unwrap()
    assert found(x, sales, folds) == []
    assert found(x, sales, fw.timestamp_split(week, 3).unwrap(), times=week) == []
    assert found(x.assign(tax=sales / 5), sales, folds) == [("TARGET_LEAK", "tax")]


@given(st.lists(st.tuples(*[st.integers(0, 4)] * 3), min_size=6, max_size=12), st.integers(2, 6))
def test_folds_that_are_never_built_give_the_same_findings(rows, count):
    y, groups, times = np.array(rows).T
    folds, given = fw.k_fold(len(y), count, seed=0).unwrap(), {"groups": groups, "times": times}
    assert findings(y, y, folds, **given) == findings(y, y, list(folds), **given)


def test_leave_one_out_builds_no_fold():
    rows = np.arange(100_000)
    each = findings(rows % 7, rows % 2, fw.leave_one_out(len(rows)).unwrap(), groups=rows // 2)
    assert [(it.kind.name, len(it.folds)) for it in each] == [("SHARED_GROUP", len(rows))]
