"""Files that were written in format 2 open to the same values for ever.

`python -m tests.storage.test_format_2` writes any that is missing, and never one that is there.
"""

from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from returns.result import Success

import foldwise as fw

FOLDER = Path(__file__).with_name("format_2")
DAYS = [date(2026, 1, day) for day in range(1, 7)]


def echoed(x, y, folds, metrics, **options):
    return fw.evaluate(lambda *_: Success(Success), x, y, folds.unwrap(), metrics, **options)


def own(actual, predicted):
    return Success(1.0)


MAKERS = {
    "labels-and-scores": lambda: fw.binary_report(
        pd.Series(list("yynn"), list("abcd")),
        list("ynnn"),
        positive="y",
        scores=[0.9, 0.3, 0.4, 0.1],
        weights=[1, 1, 1, 3],
        groups=[1, 1, 2, 2],
        ids=list("abcd"),
    ),
    "classes": lambda: fw.multiclass_report([1, 2, 3, 3], [1, 2, 2, 3], strata=list("aabb")),
    "marks": lambda: fw.item_report(
        {"plain": [1, 0] * 12, "judged": [1, 1, 0, None, None, None] * 4},
        goal="maximise",
        proxy={"judged": [0.5] * 24},
        times=range(24),
    ),
    "rankings": lambda: fw.metric_report(
        {"recall": fw.recall_at(1), "own": own}, [{"a"}, {"b"}], [["a", "b"]] * 2
    ).bind(lambda it: fw.with_intervals(it, seed=7, resamples=50)),
    "ranks": lambda: fw.by_query([1, 2], [1, 1], [4, 1], items=["a", "b"], ranks=True).bind(
        lambda columns: fw.metric_report({"MRR": fw.mean_reciprocal_rank()}, *columns)
    ),
    "grouped": lambda: echoed(
        [1, 0, 1, 1],
        [1, 1, 1, 1],
        fw.group_k_fold(list("aabb"), 2),
        {"F2": fw.classification_metric(fw.f_beta(2), positive=1)},
        ids=list("wxyz"),
    ),
    "forecast": lambda: echoed(
        [0, 0, 0, 0, 7, 14],
        [0, 2, 4, 6, 8, 10],
        fw.rolling_origin(DAYS, horizon=1, step=1, n_splits=2, series=["shop"] * 6),
        {"MASE": fw.mean_absolute_scaled_error()},
    ),
}


def opened(name):
    return fw.load_evaluation(FOLDER / f"{name}.foldwise").unwrap()


def test_labels_and_scores():
    report = opened("labels-and-scores")
    assert (report.title, report.rows) == ("Positive label y", 4)
    assert report.value("accuracy").unwrap() == pytest.approx(5 / 6)
    assert report.value("roc_auc").unwrap() == pytest.approx(7 / 8)
    columns = report.predictions().unwrap()
    assert (columns["score"], columns["id"]) == ([0.9, 0.3, 0.4, 0.1], list("abcd"))
    assert fw.mean_interval(report, "roc_auc").unwrap().method.endswith("by group")
    turned = pd.Series(range(4), list("dcba"))
    assert "another order" in str(fw.with_intervals(report, groups=turned).failure())


def test_classes():
    report = opened("classes")
    assert report.value("recall", label=3) == Success(0.5)
    by_task = fw.subgroup_report(report, "accuracy", "stratum").unwrap().to_dict()
    assert (by_task["subgroup"], by_task["value"]) == (["a", "b"], [1, 0.5])


def test_marks():
    report = opened("marks")
    assert report.summary().to_dict()["value"] == pytest.approx([1 / 2, 2 / 3])
    assert report.predictions().unwrap()["judged"][:4] == [1, 1, 0, None]
    assert fw.mean_interval(report, "plain").unwrap().method.endswith("in time")


def test_rankings():
    report = opened("rankings")
    made = report.interval("recall").unwrap()  # One of two, by Clopper and Pearson.
    assert (made.estimate, made.high) == pytest.approx((0.5, 0.975**0.5))
    assert fw.worst_rows(report, "recall").unwrap().values == (0, 1)
    assert "metrics={'own'" in str(fw.worst_rows(report, "own").failure())


def test_ranks_that_skip_places():
    assert fw.worst_rows(opened("ranks"), "MRR").unwrap().values == (1 / 4, 1)


def test_grouped_folds():
    run = opened("grouped")
    assert run.pooled("F2").unwrap() == pytest.approx(15 / 19)
    assert sorted(run.predictions().unwrap()["id"]) == list("wxyz")
    assert "only 2 groups" in str(fw.mean_interval(run, "F2").unwrap())


def test_a_forecast():
    run = opened("forecast")
    assert run.pooled("MASE").unwrap() == pytest.approx((1 / 2 + 4 / 2) / 2)
    columns = run.predictions().unwrap()
    assert (columns["time"], columns["series"]) == (DAYS[4:], ["shop"] * 2)
    assert "2 times" in str(fw.mean_interval(run, "MASE").failure())


def test_a_built_in_metric_of_format_1_is_not_taken_for_ones_own_once_saved_again(tmp_path):
    old = fw.load_evaluation(FOLDER.with_name("format_1") / "forecast.foldwise").unwrap()
    fw.save_evaluation(old, tmp_path / "again").unwrap()
    again = fw.load_evaluation(tmp_path / "again").unwrap()
    assert again == old
    assert not again._evidence.entries[0].metric.is_own


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, make in MAKERS.items():
        if not (path := FOLDER / f"{name}.foldwise").exists():
            fw.save_evaluation(make().unwrap(), path).unwrap()
