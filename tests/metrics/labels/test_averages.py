"""Choosing the classes of an average, and what 0/0 counts as."""

from datetime import date

import numpy as np
import pytest

import foldwise as fw
from tests.metrics.helpers import refusal


def test_a_mistyped_class_fails_but_a_batch_may_lack_one():
    metric = fw.macro_average(fw.recall, only=["cat", "dog"])
    refusal(metric(["cat", "dgo"], ["cat", "sky"]), fw.BadLabel, "only", "dog")
    batches = [(["cat", "sky"], ["cat", "sky"]), (["dog", "dog"], ["dog", "sky"])]
    assert fw.summarise_batches(metric, batches).bind(metric.finish).unwrap() == 0.75


def test_a_chosen_date_is_found_in_any_spelling():
    days = np.array(["2020-01-01", "2020-01-01", "2020-01-02"], "M8[ns]")
    metric = fw.macro_average(fw.recall, only=[date(2020, 1, 1), date(2020, 1, 2)])
    assert metric(days, days[[0, 2, 2]].astype("M8[D]")).unwrap() == 0.75


@pytest.mark.parametrize(
    ("settings", "fragment"),
    [({"only": []}, "at least one"), ({"if_zero_over_zero": 0.5}, '0, 1 or "skip"')],
)
def test_a_bad_setting_is_named(settings, fragment):
    refusal(fw.macro_average(fw.recall, **settings)([1], [1]), fw.BadArgument, fragment)


def test_skipping_every_class_fails():
    metric = fw.macro_average(fw.precision, only=["a"], if_zero_over_zero="skip")
    refusal(metric(["a", "b"], ["b", "b"]), fw.Undefined, "0/0")


def test_one_positive_label_may_count_zero_over_zero_as_one():
    metric = fw.classification_metric(fw.precision, positive=1, if_zero_over_zero=1)
    assert metric([1, 0], [0, 0]).unwrap() == 1
    assert metric([1, 0], [1, 1]).unwrap() == 0.5


def test_classes_that_share_a_matrix_each_count():
    actual, predicted = list("aabbcc"), list("aabbcd")
    assert fw.multiclass_balanced_accuracy(actual, predicted).unwrap() == 2.5 / 3
    assert fw.weighted_average(fw.recall)(actual, predicted).unwrap() == 2.5 / 3
    assert fw.macro_average(fw.recall)(actual, predicted).unwrap() == 2.5 / 4
