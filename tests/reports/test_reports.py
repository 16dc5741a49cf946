"""Reports: their text, their HTML and their plain dicts."""

import html

import numpy as np
import pandas as pd
import polars as pl
import pytest
from returns.result import Success

import foldwise as fw
from tests.metrics.helpers import close, refusal

NOTHING_FLAGGED = """\
Positive label y, 4 rows
metric                       value
accuracy                    0.7500
precision                  0.0000*
recall                      0.0000
f1_score                    0.0000
specificity                 1.0000
negative_predictive_value   0.7500
balanced_accuracy           0.5000
matthews_correlation       0.0000*
cohen_kappa                 0.0000
* includes a rate that is 0/0, counted as 0."""

BY_CLASS = """\
By class
class  precision  recall  f1_score  support
a         0.5000  0.5000    0.5000        2
b         0.5000  1.0000    0.6667        1
c        0.0000*  0.0000    0.0000        1
* includes a rate that is 0/0, counted as 0."""


def test_only_rates_that_are_zero_over_zero_are_marked():
    assert (
        str(fw.binary_report(list("ynnn"), list("nnnn"), positive="y").unwrap()) == NOTHING_FLAGGED
    )


def test_a_multiclass_report_has_a_line_for_each_class():
    report = fw.multiclass_report(list("aabc"), list("abba")).unwrap()
    assert str(report).endswith(BY_CLASS)
    assert report.value("recall", label="b") == Success(1.0)
    assert report.value("macro_precision").unwrap() == close(1 / 3)
    marked = pd.DataFrame(report.to_dict()).query("zero_over_zero").metric.tolist()
    assert marked == ["macro_precision", "weighted_precision", "precision"]
    refusal(report.value("recal"), fw.BadArgument, "'recal'", "'accuracy'")


def test_a_failed_metric_gives_its_reason_and_leaves_the_others():
    report = fw.regression_report([0, 0], [1, 3]).unwrap()
    assert report.value("mean_absolute_error") == Success(2.0)
    refusal(report.value("r2_score"), fw.Undefined)
    lines = [line.split() for line in str(report).splitlines()]
    assert ["r2_score", "failed"] in lines
    assert "mean_absolute_percentage_error: actual at row 0 is 0" in str(report)


def test_bad_input_fails_the_whole_report():
    refusal(fw.binary_report(["y", "n"], ["y", "n"], positive="Y"), fw.BadLabel)
    refusal(fw.binary_report([1, 0], [1, 0], positive=1, scores=[1]), fw.LengthMismatch, "scores")
    refusal(fw.multiclass_report([1, None], [1, 0]), fw.BadValue, "actual at row 1")
    refusal(fw.regression_report([], []), fw.EmptyInput)
    refusal(fw.regression_report([1], [1], weights=[0]), fw.BadColumn, "all zero")
    refusal(fw.metric_report({1: fw.accuracy}, [1], [1]), fw.BadArgument, "names")
    labels = pd.Series([1, 0])
    refusal(
        fw.binary_report([1, 0], labels, positive=1, scores=labels[::-1]), fw.BadColumn, "order"
    )


def test_the_kind_of_prediction_decides_the_lines():
    def extra(predicted, **scores):
        return fw.binary_report([0, 1], predicted, positive=1, **scores).unwrap().names[9:]

    ranking = ("roc_auc", "average_precision")
    assert extra([0, 1]) == ()
    assert extra([0, 1], scores=[0.1, 0.2]) == ranking
    assert extra(fw.class_scores(np.eye(2), classes=[0, 1]).unwrap()) == ranking
    assert extra(fw.probabilities(np.eye(2), classes=[0, 1]).unwrap()) == (
        *ranking,
        "log_loss",
        "brier_score",
    )


def test_users_metrics_stand_beside_ours_and_never_ignore_weights():
    metrics = {"own": lambda actual, predicted: Success(len(actual)), "broken": lambda *_: 1 / 0}
    report = fw.metric_report(metrics | {"accuracy": fw.accuracy}, [1, 0], [1, 1]).unwrap()
    assert report.to_dict()["value"] == [2, None, 0.5]
    refusal(report.value("broken"), fw.Raised, "ZeroDivisionError")
    refusal(fw.metric_report(metrics, [1], [1], weights=[2]), fw.BadArgument, "weights")


def test_metrics_that_share_a_tally_count_once():
    calls = []

    def total(rows):
        calls.append(len(rows))
        return rows.total(rows.predicted)

    of_total = fw.define_metric(fw.Summariser(fw.FLOATS, total), goal=None)
    metrics = {"once": of_total(lambda it: it), "twice": of_total(lambda it: 2 * it)}
    report = fw.metric_report(metrics, [1, 2], [1, 2]).unwrap()
    assert (report.to_dict()["value"], calls) == ([3, 6], [2])


LABEL = "<b>&\x1b[2J\n"


@pytest.mark.parametrize(
    "made",
    [
        fw.binary_report([LABEL, "a"], [LABEL, "a"], positive=LABEL),
        fw.multiclass_report([LABEL, "a"], [LABEL, "a"]),
        fw.confusion_table([LABEL, "a"], [LABEL, "a"]),
        fw.metric_report({LABEL: fw.max_error}, [LABEL], [1]),
    ],
)
def test_a_label_stays_text(made):
    page, text = made.unwrap()._repr_html_(), str(made.unwrap())
    assert html.escape(LABEL) in page
    assert "<b>" not in page
    assert "<b>&\\x1b[2J\\n" in text
    assert "\x1b" not in text


@pytest.mark.parametrize("weights", [None, [0.5, 1, 2]])
@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_dicts_make_data_frames(frame, weights):
    table = frame(fw.multiclass_report([0, 1, 1], [1, 1, 1], weights=weights).unwrap().to_dict())
    assert list(table.columns) == [
        "metric",
        "value",
        "zero_over_zero",
        "problem",
        "label",
        "support",
    ]
    assert list(table["label"])[-6:] == ["0"] * 3 + ["1"] * 3
    assert list(table["support"])[-1] == (3 if weights else 2)
    assert "only one class" in list(table["problem"])[2]
