"""Every built-in metric knows which metric it is, and can be made again from that alone."""

import enum
import functools
import itertools
import json
import pickle
import sys
from dataclasses import replace
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from returns.result import Failure

import foldwise as fw
from foldwise.metrics.core.recipes import Recipe, recipe_of
from foldwise.storage.recipes import from_json, remade, to_json
from tests.metrics.catalogue import ROWS, generate, own_formula

OWN = {"row_metric", "define_metric", "classification_metric", "plain_score_metric"}
BUILT_IN = [row for row in ROWS if row.export not in OWN and "own" not in row.variant]


def through_json(metric):
    text = json.dumps(to_json(recipe_of(metric)).unwrap(), allow_nan=False)
    recipe = from_json(json.loads(text)).unwrap()
    assert recipe == recipe_of(metric)
    return remade(recipe).unwrap()


@pytest.mark.parametrize("row", BUILT_IN, ids=str)
def test_a_metric_made_again_has_the_same_recipe_value_and_interval(row):
    metric, columns = row.metric, generate(row.kind, 0, rows=90).columns()
    again = through_json(metric)
    assert recipe_of(again) == recipe_of(metric) == recipe_of(row.metric)
    assert again(*columns).unwrap() == metric(*columns).unwrap()
    assert fw.confidence_interval(again, *columns) == fw.confidence_interval(metric, *columns)


@pytest.mark.parametrize("row", BUILT_IN, ids=str)
def test_a_recipe_survives_pickling(row):
    assert recipe_of(pickle.loads(pickle.dumps(row.metric))) == recipe_of(row.metric)


def test_metrics_of_one_kind_of_data_that_differ_have_different_recipes():
    for one, other in itertools.combinations(BUILT_IN, 2):
        assert one.kind != other.kind or recipe_of(one.metric) != recipe_of(other.metric)
    assert recipe_of(fw.recall_at(10)) != recipe_of(fw.recall_at(3))
    assert recipe_of(fw.macro_average(fw.f_beta(2))) != recipe_of(fw.macro_average(fw.f_beta(3)))


def test_two_spellings_of_one_call_have_one_recipe():
    def kappa(classes):
        return fw.ordinal_kappa(classes=classes, penalty="linear")

    def recall(positive):
        return fw.classification_metric(fw.recall, positive=positive)

    for one, other in [
        (fw.recall_at(10), fw.recall_at(k=np.int64(10))),
        (fw.macro_average(fw.recall), fw.macro_average(fw.recall, only=None, if_zero_over_zero=0)),
        (kappa(["a", "b"]), kappa(pd.Series(["a", "b"], dtype="category"))),
        (kappa(range(3)), kappa(np.arange(3))),
        (recall(date(2020, 1, 2)), recall(np.datetime64("2020-01-02"))),
    ]:
        assert len({recipe_of(one), recipe_of(other)} - {None}) == 1
        assert recipe_of(one) == recipe_of(other)


def test_what_is_the_users_own_or_was_changed_has_no_recipe():
    recall = fw.declare(goal="minimise")(fw.recall)
    for metric in [
        *(row.metric for row in ROWS if row not in BUILT_IN),
        fw.declare(goal="minimise")(fw.accuracy),
        fw.classification_metric(recall, positive=1),
        fw.plain_score_metric(fw.declare(goal="minimise")(fw.roc_auc), positive=1),
        fw.output_average(fw.declare(goal="maximise")(fw.mean_absolute_error)),
        fw.macro_average(functools.wraps(fw.recall)(lambda matrix: own_formula(matrix))),
        replace(fw.mean_squared_error, formula=fw.root_mean_squared_error.formula),
    ]:
        assert recipe_of(metric) is None
    assert recipe_of(fw.accuracy) == Recipe("accuracy")


@pytest.mark.parametrize(
    "names",
    [
        ("a", "b", "c"),
        (1.0, 2.0, 3.0),
        (b"a", b"b", b"c"),
        ((1, "a"), (2, "b"), (3, "c")),
        tuple(map(Decimal, "123")),
        tuple(np.arange(3).astype("M8[D]")),
        tuple(pd.date_range("2020-01-01", periods=3, tz="Europe/Oslo")),
    ],
    ids=lambda names: type(names[0]).__name__,
)
def test_labels_of_any_kind_come_back(names):
    columns = replace(generate("labels", 0), names=names).columns()
    for metric in (
        fw.classification_metric(fw.f1_score, positive=names[1]),
        fw.ordinal_kappa(classes=names, penalty="linear"),
    ):
        assert through_json(metric)(*columns).unwrap() == metric(*columns).unwrap()


def test_what_a_setting_says_by_its_index_is_kept():
    days = pd.date_range("2020-01-01", periods=40)
    history = pd.Series(2.0 * np.arange(40), days).sample(frac=1, random_state=0)
    assert through_json(fw.mean_absolute_scaled_error(history))([1], [7]).unwrap() == 3

    weights = pd.Series({"b": 3, "a": 1})
    metric = through_json(fw.output_average(fw.mean_absolute_error, output_weights=weights))
    truth, guess = pd.DataFrame({"a": [0], "b": [0]}), pd.DataFrame({"a": [4], "b": [8]})
    assert metric(truth, guess).unwrap() == pytest.approx(7)


def test_a_later_change_to_a_setting_does_not_reach_the_recipe():
    history = [1, 3, 5]
    metric = fw.mean_absolute_scaled_error(history)
    history[0] = 100
    assert through_json(metric)([1], [7]).unwrap() == 3


def test_the_other_metrics_with_a_setting_come_back():
    certain = fw.probabilities([[1, 0]], classes=[0, 1]).unwrap()
    clipped = through_json(fw.multiclass_log_loss.clipped(0.25))
    assert clipped([1], certain).unwrap() == pytest.approx(np.log(4))
    by_fold = fw.mean_absolute_scaled_error(season=7)
    assert through_json(by_fold) == by_fold


def test_a_label_that_only_code_could_restore_is_refused():
    metric = fw.classification_metric(fw.recall, positive=enum.Enum("Colour", "RED").RED)
    assert "cannot be saved without its code" in str(to_json(recipe_of(metric)).failure())


def named(name, /, **settings):
    return {"name": name, "settings": settings}


@pytest.mark.parametrize(
    "document",
    [
        None,
        [],
        {},
        {"name": "accuracy"},
        {"name": "accuracy", "settings": []},
        {**named("accuracy"), "arrays": {"metrics-0.npy": "not an array"}},
        named(3),
        named("this"),
        named("evaluate"),
        named("recall"),
        named("roc_auc"),
        named("recall_at"),
        named("log_loss", clip=0.1),
        named("accuracy", k=3),
        named("recall_at", k=-1),
        named("recall_at", k=3, colour="red"),
        named("recall_at", k={"unknown": 3}),
        named("macro_average", formula={"recipe": named("this")}),
        named("macro_average", formula={"recipe": 3}),
    ],
    ids=str,
)
def test_a_bad_document_is_a_failure_and_imports_nothing(document):
    made = from_json(document).bind(remade)
    assert isinstance(made, Failure)
    assert not isinstance(made.failure(), fw.Raised)
    assert "this" not in sys.modules


@pytest.mark.parametrize(
    "document",
    [
        named("macro_average", formula="recall"),
        named("macro_average", formula={"recipe": named("accuracy")}),
        named("macro_average", formula={"recipe": named("f_beta", beta=-1)}),
        named("score_metric", function=3, positive=1),
    ],
    ids=str,
)
def test_a_wrong_part_fails_when_the_metric_is_used_as_it_does_in_a_program(document):
    metric = from_json(document).bind(remade).unwrap()
    assert isinstance(metric([0, 1, 1], [0, 1, 0]), Failure)
