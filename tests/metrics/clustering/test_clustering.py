"""Clustering metrics on values worked by hand, and where they have none."""

import datetime
import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.result import Success

import foldwise as fw
from foldwise.metrics.clustering.chance import expected_information
from tests.benchmarks.family_designs import STUDIES
from tests.benchmarks.measuring import measure
from tests.metrics.helpers import close, influence, refusal

ADJUSTED = (fw.adjusted_rand_index, fw.adjusted_mutual_information)
ALL = (*ADJUSTED, fw.normalised_mutual_information, fw.v_measure, fw.homogeneity, fw.completeness)
CELLS = [0, 0, 1, 1], [0, 1, 0, 1]


def test_products_of_pair_counts_are_exact():
    counts = np.array([150_000, 50_000, 50_000, 150_000])
    assert fw.adjusted_rand_index(*np.repeat(CELLS, counts, axis=1)) == Success(399995 / 1599992)
    assert fw.adjusted_rand_index(*CELLS, weights=counts) == Success(399995 / 1599992)
    # With cells 3m, m, m, 3m the index is (8m - 5) / (32m - 8).
    many = fw.adjusted_rand_index(*CELLS, weights=counts * 10**6)
    assert many == Success((4 * 10**11 - 5) / (16 * 10**11 - 8))


@pytest.mark.parametrize("metric", ALL, ids=repr)
def test_the_columns_may_be_of_different_kinds(metric):
    days = [datetime.date(2020, 1, day) for day in (2, 2, 1, 1)]
    for actual, predicted in itertools.permutations([[*"aabb"], [7, 7, -1, -1], days], 2):
        assert metric(actual, predicted) == Success(1.0)
        batches = [(actual[:3], predicted[:3]), (actual[3:], predicted[3:])]
        assert fw.summarise_batches(metric, batches).bind(metric.finish) == Success(1.0)
    assert metric([*"aabb"], [0, 1, 0, 1]) == Success(close(-0.5 if metric in ADJUSTED else 0))


def test_zero_over_zero_fails_and_no_agreement_is_zero():
    for metric in ALL:
        refusal(metric([1, 1], ["a", "a"]), fw.Undefined, "0/0")
    for metric in ADJUSTED:
        refusal(metric([1, 2, 3], [3, 2, 1]), fw.Undefined, "apart")
        assert metric([1, 2, 3], [0, 0, 0]) == Success(close(0))
        assert metric([1, 2, 3], [0, 0, 1]) == Success(close(0))
    assert fw.v_measure([1, 2], [0, 0]) == fw.homogeneity([1, 2], [0, 0]) == Success(0.0)
    refusal(fw.completeness([1, 2], [0, 0]), fw.Undefined, "only one cluster")


@pytest.mark.parametrize("metric", ADJUSTED, ids=repr)
def test_an_adjustment_for_chance_takes_only_weights_that_count_rows(metric):
    refusal(metric(*CELLS, weights=[0, 1, 0.5, 1]), fw.BadValue, "weights", "row 2", "v_measure")
    refusal(metric(*CELLS, weights=[1e17] * 4), fw.BadColumn, "smaller")


def test_too_long_an_expectation_is_refused():
    refusal(fw.adjusted_mutual_information(*CELLS, weights=[1e14] * 4), fw.TooLarge, "weights")


def test_a_small_class_is_not_lost_beside_a_large_one():
    # One light row sits in a cluster of its own, and one with the heavy row. With n = 1e17,
    # n H(class) is 2 ln(n / 2) + 2, and n H(class | cluster) is ln n + 1.
    expected = 1 - (math.log(1e17) + 1) / (2 * math.log(5e16) + 2)
    assert fw.homogeneity([0, 1, 1], [0, 0, 1], weights=[1e17, 1, 1]) == Success(close(expected))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=300))
def test_the_quick_expectation_is_the_plain_sum(pairs):
    classes, clusters = (list(Counter(side).values()) * 3 for side in zip(*pairs, strict=True))
    n = sum(classes)
    plain = sum(
        math.comb(a, k)
        * math.comb(n - a, b - k)
        / math.comb(n, b)
        * k
        / n
        * math.log(k * n / a / b)
        for a, b in itertools.product(classes, clusters)
        for k in range(1, min(a, b) + 1)
    )
    assert expected_information(np.array(classes), np.array(clusters)) == Success(close(plain))


def test_clusters_that_different_models_named_are_not_pooled():
    def renaming(x, y):
        return Success(lambda rows: Success([(row + len(x)) % 2 for row in rows]))

    y, folds = [0, 1] * 4 + [0], fw.k_fold_sequential(9, 2).unwrap()
    run = fw.evaluate(renaming, y, y, folds, {"ARI": fw.adjusted_rand_index}).unwrap()
    assert run.mean("ARI") == Success(1.0)
    for result in (run.pooled("ARI"), fw.subgroup_report(run, "ARI", y)):
        refusal(result, fw.Undefined, "in its own way")


@pytest.mark.parametrize("metric", ALL, ids=repr)
def test_a_rows_influence_is_what_leaving_it_out_changes(metric):
    random = np.random.default_rng(0)
    actual = random.choice(3, 3000, p=[0.6, 0.3, 0.1])
    predicted = np.where(random.random(3000) < 0.6, actual, random.integers(4, size=3000))
    whole = metric(actual, predicted).unwrap()
    falls = [whole - metric(*np.delete([actual, predicted], i, axis=1)).unwrap() for i in range(20)]
    pulls = influence(metric, actual, predicted).by_row()
    assert pulls[:20].tolist() == pytest.approx(falls, rel=0.03, abs=5e-6)


def test_the_interval_covers_or_says_why_it_may_not():
    designs = {design.name: design for design in STUDIES["clustering"]}
    roomy, crowded = (measure(designs[f"({k}, 0.7), 200 rows"], 40) for k in (10, 40))
    for name, made in roomy.items():
        assert (made.coverage >= 0.85, made.noted) == (True, 0), name
    assert [each.noted for each in crowded.values()] == [0, 1, 1, 1, 0]
