"""Scoring a stream."""

import math
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.result import Success

import foldwise as fw
from tests.metrics.helpers import close, refusal

F1 = fw.classification_metric(fw.f1_score, positive="yes")
AUC = fw.plain_score_metric(fw.roc_auc, positive=1)


def test_the_first_bad_batch_is_named_and_ends_the_stream():
    batches = iter([([1], [1]), ([], []), ([1, None], [1, 1]), "unread"])
    problem = refusal(fw.summarise_batches(fw.accuracy, batches), fw.PartFailed, "batch 2", "row 1")
    assert (problem.name, type(problem.cause)) == (2, fw.BadValue)
    assert list(batches) == ["unread"]


def test_a_source_that_raises_is_a_failure():
    def source():
        yield [1], [1]
        raise OSError("disk gone")

    refusal(fw.summarise_batches(fw.accuracy, source()), fw.PartFailed, "batch 1", "disk gone")


def test_misuse_is_explained():
    refusal(fw.summarise_batches(fw.accuracy, []), fw.EmptyInput, "batches")
    refusal(fw.summarise_batches(fw.accuracy, [([1],)]), fw.PartFailed, "(actual, predicted)")
    refusal(fw.summarise_batches(fw.roc_auc, [([1], [1])]), fw.BadArgument, "plain_score_metric")
    refusal(fw.summarise_batches(fw.accuracy, [([], [])]).bind(fw.accuracy.finish), fw.EmptyInput)


@pytest.mark.parametrize("count", [1, 7, 1024, 1500])
def test_merging_keeps_the_order_and_is_not_quadratic(count):
    copied = []

    @dataclass(frozen=True)
    class Kept:
        rows: tuple

        def __add__(self, other):
            copied.append(len(self.rows) + len(other.rows))
            return Kept(self.rows + other.rows)

    metric = SimpleNamespace(summarise=lambda actual, predicted: Success(Kept(tuple(actual))))
    summary = fw.summarise_batches(metric, (([row], [row]) for row in range(count))).unwrap()
    assert summary.rows == tuple(range(count))
    assert len(copied) == count - 1
    assert sum(copied) <= 2 * count * math.log2(count)


def test_the_positive_label_is_judged_when_the_stream_ends():
    batches = [(["no"], ["no"]), (["Yes"], ["Yes"]), (["no"], ["no"])]
    summary = fw.summarise_batches(F1, batches).unwrap()
    refusal(F1.finish(summary), fw.BadLabel, "'yes' in positive", "'no', 'Yes'")
    refusal(summary.counts(fw.ConfusionMatrix), fw.BadLabel)
    assert F1.finish(summary + F1.summarise(["yes"], ["yes"]).unwrap()) == Success(1.0)


@pytest.mark.parametrize("metric", [fw.accuracy, F1, fw.macro_average(fw.recall)])
def test_batches_of_text_and_of_numbers_do_not_mix(metric):
    batches = [*(([str(n)], ["yes"]) for n in range(20)), ([1], [1])]
    refusal(fw.summarise_batches(metric, batches).bind(metric.finish), fw.BadLabel, "one kind")


@pytest.mark.parametrize(
    ("metric", "other"),
    [
        (fw.mean_squared_error, fw.mean_absolute_error),
        (fw.huber_loss(delta=1), fw.huber_loss(delta=2)),
        (AUC, fw.plain_score_metric(fw.roc_auc, positive=0)),
        (AUC, fw.accuracy),
        tuple(fw.plain_score_metric(fw.binned_roc_auc(high=high), positive=1) for high in (1, 2)),
    ],
)
def test_summaries_of_different_metrics_do_not_mix(metric, other):
    own, foreign = (each.summarise([0, 1], [0, 1]).unwrap() for each in (metric, other))
    for summary in (
        foreign,
        own + foreign,
        foreign + own,
        own + (own + foreign),
        own + foreign + own,
    ):
        refusal(metric.finish(summary), fw.BadArgument, "another metric")


def test_one_pass_feeds_several_metrics_and_equal_steps_share_a_summary():
    metrics = {
        "f1": F1,
        "recall": fw.classification_metric(fw.recall, positive="yes"),
        "table": fw.confusion_table,
    }
    batches = iter([(["yes", "no"], ["yes", "yes"]), (["maybe"], ["no"])])
    summaries = fw.summarise_batches(metrics, batches).unwrap()
    assert summaries["f1"] is summaries["recall"]
    assert summaries["f1"].counts(fw.ConfusionMatrix) == Success(fw.ConfusionMatrix(1, 1, 0, 1))
    assert summaries["table"].counts(fw.ConfusionTable).unwrap().classes == ("maybe", "no", "yes")
    refusal(summaries["f1"].counts(fw.ScoreCounts), fw.BadArgument, "ConfusionMatrix")


def test_batches_of_large_integers_and_of_floats_are_ranked_exactly():
    batches = [([1], [2**53 + 1]), ([0, 1], [2.0**53, 0.5])]
    counts = fw.summarise_batches(AUC, batches).unwrap().counts(fw.ScoreCounts).unwrap()
    assert list(counts.roc_curve().unwrap()[1:3]) == [
        fw.RocPoint(2**53 + 1, 0, 0.5),
        fw.RocPoint(2**53, 1, 0.5),
    ]


def test_an_empty_list_goes_with_an_empty_column_of_sets():
    metric, nothing = fw.macro_average(fw.recall), fw.label_sets([], classes=["a"]).unwrap()
    batches = [(nothing, []), ([], nothing), ([{"a"}], [{"a"}])]
    assert fw.summarise_batches(metric, batches).bind(metric.finish) == Success(1.0)


def binned(actual, scores, **settings):
    metric = fw.plain_score_metric(fw.binned_roc_auc(**settings), positive=1)
    summary = metric.summarise(actual, scores).unwrap()
    return metric.finish(summary).unwrap(), summary.counts(fw.BinnedCounts).unwrap()


@given(st.lists(st.floats(-2, 3), min_size=2), st.integers(1, 20))
def test_binned_auc_is_within_its_bound(scores, bins):
    actual = np.arange(len(scores)) % 2
    value, counts = binned(actual, scores, bins=bins, low=-2, high=3)
    assert abs(value - AUC(actual, scores).unwrap()) <= counts.error_bound().unwrap() + 1e-12
    assert len(counts.positives) == bins


def test_the_bound_can_be_reached():
    # One of the four pairs shares a bin, and is truly a win.
    value, counts = binned([1, 1, 0, 0], [0.9, 0.5, 0.4, 0.1], bins=3)
    assert (value, counts.error_bound().unwrap()) == close((0.875, 0.125))


def test_a_score_outside_the_bins_fails():
    refusal(fw.binned_roc_auc()([0, 1], [0.5, 2], positive=1), fw.BadValue, "row 1", "high=")
