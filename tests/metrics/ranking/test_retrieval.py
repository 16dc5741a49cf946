"""Ranking metrics on values that were worked by hand or published, in each form of input."""

import datetime
import itertools
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from returns.result import Success
from scipy import sparse

import foldwise as fw
from foldwise.metrics.ranking import shortlist
from tests.metrics.helpers import close, refusal

METRICS = {
    "ndcg": fw.ndcg(),
    "ndcg at 2": fw.ndcg(k=2, gain="exponential"),
    "dcg": fw.ndcg(normalise=False),
    "map": fw.mean_average_precision(),
    "map at 3": fw.mean_average_precision(k=3),
    "mrr": fw.mean_reciprocal_rank(),
    "mrr at 2": fw.mean_reciprocal_rank(k=2),
    "precision": fw.precision_at(2),
    "recall": fw.recall_at(3),
    "hit rate": fw.hit_rate_at(2),
    "label precision": fw.label_ranking_average_precision(),
    "label loss": fw.label_ranking_loss(),
    "coverage": fw.coverage_error(),
}
every_metric = pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)


@pytest.mark.parametrize(
    ("metric", "actual", "predicted", "expected"),
    [
        (fw.ndcg(), [[3, 0, 1]], [[1, 1, 1]], 0.7825102286),
        (fw.ndcg(k=5), [{"a": 2, "b": 1}], [["a"]], 0.7601875334),
        (fw.ndcg(gain="exponential"), [{"a": 2, "b": 1}], [["a"]], 3 / (3 + 1 / math.log2(3))),
        (fw.mean_average_precision(k=3), [set("abcd")], [["a", "x", "b"]], 5 / 12),
        (fw.mean_reciprocal_rank(), [{1}, {2}, {3}], [[0, 1], [2], []], 1 / 2),
        (fw.ndcg(if_none_relevant="skip"), [{"a"}, set()], [["a"], ["a"]], 1),
        (fw.ndcg(if_none_relevant="zero"), [{"a"}, {"a": 0}], [["a"], ["a"]], 1 / 2),
        (fw.hit_rate_at(1), [[0, 1]], [[2**60, 2**60 + 1]], 1),
        (fw.hit_rate_at(1), [{datetime.date(1970, 1, 2)}], [[pd.Timestamp("1970-01-02")]], 1),
        (fw.precision_at(3), [{"a"}], [[]], 0),
        # Repeats and padding
        (fw.recall_at(3), [{"a", "b"}], [["a", "a", "z"]], 1 / 2),
        (fw.recall_at(3), [{1, 2}], [[1, 7, -1, -1]], 1 / 2),
        (fw.mean_average_precision(), [{"a", "b"}], [["a", "a", "b", None]], (1 + 2 / 3) / 2),
        (fw.precision_at(4), [{1, 2}], np.array([[1, 1, 2, np.nan]]), 1 / 2),
        # Masked items
        (fw.ndcg(), [[0, 1, 0]], [[-math.inf, 0.5, 0.7]], 1 / math.log2(3)),
        (fw.recall_at(3), [[1, 1, 0]], np.array([[-np.inf, 0.5, 0.7]]), 1 / 2),
        (fw.recall_at(3), [{"a"}, {"a"}], [{"a": -math.inf}, {"a": 1}], 1 / 2),
        (fw.ndcg(), pd.DataFrame({"a": [1], "b": 0}), pl.DataFrame({"b": -np.inf, "a": 0.0}), 1),
        # Grades
        (fw.mean_average_precision(), [{"s": -2, "g": 2, "o": 1}], [["s", "g", "o"]], 7 / 12),
        (fw.ndcg(), [[-1, 1]], [[0.9, 0.1]], 1 / math.log2(3)),
        (fw.mean_reciprocal_rank(min_grade=2), [{"a": 1, "b": 2}], [["a", "b"]], 1 / 2),
        (fw.ndcg(min_grade=2), [{"a": 1, "b": 2}], [["a", "b"]], 1 / math.log2(3)),
        (fw.coverage_error(min_grade=2), [{"a": 2, "b": 1}], [["a", "b"]], 1),
        (fw.mean_average_precision(k=2), [set("abcde")], [["a", "b"]], 2 / 5),
        (fw.mean_average_precision(k=2, cap_at_k=True), [set("abcde"), {"a"}], [[*"ab"]] * 2, 1),
        # Integers that can only be grades and scores
        (fw.mean_reciprocal_rank(), [[0, 3, 2, 3]], [[40, 30, 20, 10]], 1 / 2),
        (fw.hit_rate_at(1), [[10, 0, 0, 1, 5]], [[1, 0, 0, 0, 1]], 1),
    ],
)
def test_worked_values(metric, actual, predicted, expected):
    assert metric(actual, predicted).unwrap() == pytest.approx(expected, abs=1e-10)


@every_metric
@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=5).filter(
        lambda items: any(grade for grade, _ in items)
    )
)
def test_tied_scores_give_the_mean_over_their_orders(metric, items):
    grades, scores = zip(*items, strict=True)
    orders = [
        list(order)
        for order in itertools.permutations(range(len(items)))
        if all(scores[a] >= scores[b] for a, b in itertools.pairwise(order))
    ]
    untied = metric([dict(enumerate(grades))] * len(orders), orders)
    assert metric([grades], np.array([scores], float)) == untied.map(close)


@every_metric
def test_every_form_of_input_gives_one_value(metric):
    random = np.random.default_rng(0)
    marks, scores = random.random((9, 5)) < 0.4, random.random((9, 5))
    marks[:, 0], names = True, np.array(list("abcde"))
    sets = [set(names[row].tolist()) for row in marks]
    lists = [names[np.argsort(-row)].tolist() for row in scores]
    mappings = [dict(zip(names, row, strict=True)) for row in scores]
    frame = pd.DataFrame(scores, columns=names)
    order = random.permutation(45)
    long = [np.repeat(range(9), 5)[order], marks.ravel()[order], scores.ravel()[order]]
    named = fw.by_query(*long, items=np.tile(names, 9)[order]).unwrap()
    forms = [
        (marks.tolist(), scores.tolist()),
        (sparse.csr_array(marks), scores),
        (pd.DataFrame(marks, columns=names), frame[names[::-1]]),
        (sets, lists),
        (sets, np.array(lists)),
        (pd.Series(sets), pl.Series(lists)),
        (pl.Series(list(map(sorted, sets))), pd.Series(mappings)),
        (sets, pl.Series(mappings)),
        (sets, fw.class_scores(scores, classes=names).unwrap()),
        (fw.label_sets(marks, classes=names).unwrap(), mappings),
        fw.by_query(*long).unwrap(),
        named,
        (named[0], lists),
        (sets, named[1]),
    ]
    expected = metric(marks, scores).map(close)
    for number, (actual, predicted) in enumerate(forms):
        assert metric(actual, predicted) == expected, number


@every_metric
def test_queries_of_any_lengths_score_as_they_do_alone(metric):
    random = np.random.default_rng(1)
    sizes = [1, 2, 3, 3, 7, 4, 300, 5, 1]
    actual = [dict(enumerate([1, *random.integers(0, 3, size - 1)])) for size in sizes]
    predicted = [dict(enumerate(random.integers(-3, 3, size))) for size in sizes]
    alone = [metric([a], [p]).unwrap() for a, p in zip(actual, predicted, strict=True)]
    assert metric(actual, predicted) == Success(close(np.mean(alone)))


@every_metric
def test_a_shortlist_changes_nothing(metric, monkeypatch):
    random = np.random.default_rng(2)
    columns = random.integers(0, 3, (5, 1200)), random.integers(0, 500, (5, 1200))
    quick = metric(*columns).unwrap()
    monkeypatch.setattr(shortlist, "_WORTH_IT", math.inf)
    assert metric(*columns) == Success(close(quick))


@pytest.mark.parametrize(
    ("actual", "predicted", "words"),
    [
        ([{"a"}, set()], [["a"], ["a"]], ["actual", "row 1", "if_none_relevant"]),
        ([[3, 7], [1, 9]], [[40, 50], [60, 70]], ["in a set", "as floats"]),
        (np.array([[1, 2, -1, -1]]), np.array([[3, 3, 4, -1]]), ["in a set", "as floats"]),
        ([[31, 31, 7, 0, 0]], [[5, 5, 9, 0, 0]], ["in a set", "as floats"]),
        ([[0], [1]], [[1], [0]], ["in a set", "as floats"]),
        ([[0, 1, 0], [1, 0, 0]], [[2, 1, 3], [1, 2, 3]], ["negate ranks", "as floats"]),
        ([{0, 2}], [[1, 0, 1]], ["only 0 and 1", "class_scores"]),
        ([[0, 1]], [[-math.inf, math.nan]], ["predicted"]),
        ([{"a"}], [{"a": math.inf}], ["a score", "infinite"]),
        ([{"a"}, {"a"}], [{"a": 1}, {"a": math.nan}], ["row 1", "a score", "missing"]),
        ([{"a"}], [{"a", "b"}], ["a list in order"]),
        ([{1}], [["1"]], ["text", "number"]),
        ([1, 0], [0.5, 0.2], ["by_query"]),
        ([[1, 2], [3]], [[1, 2], [3]], ["in a set"]),
        ({"q": {"a": 1}}, {"q": {"a": 1}}, ["is a mapping", "a row for each query"]),
        ([[1, 0]], [[1, 0, 2]], ["3 columns", "in a set"]),
        ([pd.Series({"a": 2, "b": 0})], [{"a": 1}], ["actual", ".to_dict()"]),
        ([{1}], [pd.Series({1: 2, 2: 1})], ["predicted", ".to_dict()"]),
    ],
)
def test_faults_are_named(actual, predicted, words):
    refusal(fw.ndcg()(actual, predicted), fw.Problem, *words)


def test_what_has_no_value_fails():
    refusal(fw.ndcg(if_none_relevant="skip")([set()], [["a"]]), fw.Undefined, "skipped")
    refusal(fw.ndcg(gain="exponential")([[2000, 1]], [[1.0, 2.0]]), fw.BadValue, "linear gain")
    refusal(fw.ndcg(min_grade=0)([{"a"}], [["a"]]), fw.BadArgument, "min_grade", "above 0")
    refusal(fw.coverage_error()([{"a", "b"}], [["a"]]), fw.BadValue, "give every item a score")


def test_by_query_lists_its_queries_and_checks_its_columns():
    actual, predicted = fw.by_query(["b", "a", "b"], [0, 1, 2], [9, 4, 2], items=[*"xxy"]).unwrap()
    assert list(actual.queries) == ["a", "b"]
    assert list(actual) == [{"x": 1}, {"x": 0, "y": 2}]
    assert predicted[-1] == {"x": 9, "y": 2}
    refusal(fw.by_query([1, 1], [0, 1], [1, 2], items=["x", "x"]), fw.BadValue, "row 1", "'x'")
    refusal(fw.by_query([1, None], [0, 1], [1, 2]), fw.BadValue, "queries", "row 1")
    refusal(fw.by_query([1, 1], [0, 1], [1]), fw.LengthMismatch, "scores")


def test_queries_that_differ_fail_with_a_way_out():
    actual, _ = fw.by_query(["a", "b"], [1, 1], [1, 1], items=["x", "x"]).unwrap()
    _, predicted = fw.by_query(["b", "c"], [1, 1], [1, 1], items=["x", "x"]).unwrap()
    refusal(fw.ndcg()(actual, predicted), fw.BadColumn, "rows.get(query, {})")
    rows = dict(zip(predicted.queries, predicted, strict=True))
    assert fw.ndcg()(actual, [rows.get(query, {}) for query in actual.queries]) == Success(0.5)
    keyed = pd.Series({"b": ["x"], "a": ["y"]})
    refusal(fw.ndcg()(actual, keyed), fw.BadColumn, "predicted.loc[list(actual.queries)]")
    assert fw.ndcg()(actual, keyed.loc[list(actual.queries)], weights=[1, 3]) == Success(0.75)


def test_two_tables_need_named_items_unless_their_rows_agree():
    metric = fw.mean_reciprocal_rank()
    actual, _ = fw.by_query([1, 1], [1, 0], [0.9, 0.1]).unwrap()
    assert metric(actual, fw.by_query([1, 1], [1, 0], [0.1, 0.9]).unwrap()[1]) == Success(0.5)
    refusal(
        metric(actual, fw.by_query([1, 1], [0, 1], [0.1, 0.9]).unwrap()[1]), fw.Problem, "items="
    )
    _, named = fw.by_query([1, 1], [0, 1], [0.1, 0.9], items=[50, 40]).unwrap()
    refusal(metric(actual, named), fw.Problem, "items=")
    refusal(metric(actual, [[40, 50]]), fw.Problem, "items=")
    actual, _ = fw.by_query([1, 1], [1, 0], [0.9, 0.1], items=[40, 50]).unwrap()
    assert metric(actual, named) == Success(1)


@pytest.mark.parametrize(
    "pack", [list, pd.Series, pl.Series, lambda cells: pd.Series(cells, dtype="Int64")]
)
def test_a_gap_in_a_long_table_was_not_returned_or_not_judged(pack):
    columns = fw.by_query(
        [1] * 5, pack([None, 1, 1, 1, 1]), pack([9, 8, None, None, None])
    ).unwrap()
    assert fw.recall_at(10)(*columns) == Success(0.25)
    assert fw.mean_reciprocal_rank()(*columns) == Success(0.5)


def test_ranks_are_not_taken_for_scores():
    queries, grades, ranks = [1, 1, 1, 2, 2, 2], [1, 0, 0] * 2, [1, 2, 3] * 2
    refusal(fw.by_query(queries, grades, ranks), fw.BadColumn, "ranks=True", "ranks=False")
    refusal(fw.by_query([1, 1], [1, 0], pd.Series([1, 2], name="Rank")), fw.BadColumn, "ranks=")
    for reading, expected in [(True, 1), (False, 1 / 3)]:
        columns = fw.by_query(queries, grades, ranks, ranks=reading).unwrap()
        assert fw.mean_reciprocal_rank()(*columns) == Success(close(expected))
    negated = -pd.Series(ranks[::-1], name="rank")
    assert fw.hit_rate_at(2)(*fw.by_query(queries, grades, negated).unwrap()) == Success(0)
    assert fw.hit_rate_at(1)([[1, 0, 0]] * 2, [[-1, -3, -2]] * 2) == Success(1)


def test_a_rank_keeps_its_place_though_those_above_have_no_row():
    columns = fw.by_query([1, 1, 2, 3], [0, 1, 1, 1], [1, 5, 4, None], ranks=True).unwrap()
    assert fw.mean_reciprocal_rank()(*columns) == Success(close((1 / 5 + 1 / 4 + 0) / 3))
    assert fw.hit_rate_at(4)(*columns) == Success(close(1 / 3))
    deep = fw.by_query(range(21), [1] * 21, [1_000_000] * 21, ranks=True)
    refusal(deep, fw.TooLarge, "20,999,979 skipped places")


@pytest.mark.parametrize(
    "ranks", [[2, 2], [3, 3, 3], [1, 4, 4], [4, 4, 5], [1, 1, 2, 5], [1, 2.5], [1, 2.5, 2.5, 6]]
)
def test_ranks_that_tie_and_skip_have_no_clear_place(ranks):
    made = fw.by_query([1] * len(ranks), [1] * len(ranks), ranks, ranks=True)
    refusal(made, fw.BadValue, "unclear", "break the ties")


@pytest.mark.parametrize("ranks", [[1, 2, 2, 3], [1, 2, 2, 4], [1, 2.5, 2.5, 4], [1, 2, 2, 9]])
def test_ties_in_the_usual_spellings(ranks):
    columns = fw.by_query([1] * 4, [0, 1, 0, 0], ranks, ranks=True).unwrap()
    assert fw.mean_reciprocal_rank()(*columns) == Success(close((1 / 2 + 1 / 3) / 2))


def test_only_text_and_numbers_have_stand_ins():
    made = fw.by_query([1], [1], [3], items=[datetime.date(2026, 1, 1)], ranks=True)
    refusal(made, fw.BadColumn, "text or numbers")


# The places that are skipped before a tie, and the grades of its items.
GRADES = st.integers(0, 2)
TIES = st.tuples(st.integers(0, 3), st.tuples(GRADES)) | st.tuples(
    st.just(0), st.lists(GRADES, min_size=2, max_size=3)
)


@every_metric
@pytest.mark.parametrize("name", [None, int, str])
@settings(max_examples=15)
@given(st.lists(st.lists(TIES, max_size=4), min_size=1, max_size=4))
def test_ranks_that_skip_score_as_the_whole_ranking_does(metric, name, queries):
    whole, table = [], []
    for query, ties in enumerate(queries):
        places = []
        for skipped, grades in [*ties, (1, [1])]:
            places += [(0, len(places) + 1 + it) for it in range(skipped)]
            tie = [(grade, len(places) + 1) for grade in grades]
            table, places = table + [(query, *it) for it in tie], places + tie
        whole += [(query, grade, -float(rank)) for grade, rank in places]
    expected = metric(*fw.by_query(*zip(*whole, strict=True), ranks=False).unwrap()).unwrap()
    items = name and list(map(name, range(len(table))))
    actual, run = fw.by_query(*zip(*table[::-1], strict=True), items=items, ranks=True).unwrap()
    for columns in [(actual, run), (actual, list(run)), (list(actual), run)]:
        assert metric(*columns) == Success(close(expected))


def test_the_values_that_trec_eval_publishes(data_dir):
    judged, scored = {}, {}
    for query, _, name, grade in map(str.split, lines(data_dir / "trec" / "qrels.txt")):
        judged.setdefault(query, {})[name] = int(grade)
    for query, _, name, _, score, _ in map(str.split, lines(data_dir / "trec" / "run.txt")):
        scored.setdefault(query, []).append((float(score), name))
    # trec_eval breaks a tie by the documents' names, last in the alphabet first.
    returned = [[name for _, name in sorted(scored[query], reverse=True)] for query in judged]
    table = [
        (query, name, judged[query].get(name), places.get(name))
        for query, names in zip(judged, returned, strict=True)
        for places in [{name: place for place, name in enumerate(names)}]
        for name in judged[query] | places
    ]
    queries, items, grades, ranks = zip(*table, strict=True)
    joined = fw.by_query(queries, grades, ranks, items=items, ranks=True).unwrap()
    for metric, published in [
        (fw.mean_average_precision(), 0.1785),
        (fw.mean_average_precision(k=10), 0.0259),
        (fw.mean_reciprocal_rank(), 0.4064),
        (fw.precision_at(10), 0.3000),
        (fw.recall_at(100), 0.4980),
        (fw.hit_rate_at(1), 0.3333),
        (fw.ndcg(), 0.4021),
        (fw.ndcg(k=10), 0.3016),
    ]:
        assert round(metric(list(judged.values()), returned).unwrap(), 4) == published
        assert round(metric(*joined).unwrap(), 4) == published


def lines(path):
    return path.read_text("ascii").splitlines()


@pytest.mark.parametrize(("attempts", "k"), [(1, 1), (10, 3), (10, 10), (2000, 1), (2000, 100)])
def test_pass_at_k_is_its_exact_formula(attempts, k):
    successes = range(0, attempts + 1, max(1, attempts // 40))
    ways = math.comb(attempts, k)
    exact = [(ways - math.comb(attempts - each, k)) / ways for each in successes]
    assert fw.pass_at_k(attempts, successes, k=k).unwrap().tolist() == close(exact)


def test_pass_at_k_takes_uneven_attempts_and_checks_its_counts():
    assert fw.pass_at_k([4, 2, 5], [1, 1, 2], k=2).unwrap().tolist() == close([0.5, 1, 0.7])
    refusal(fw.pass_at_k([4, 1], [1, 1], k=2), fw.BadValue, "attempts", "row 1", "smaller k")
    refusal(fw.pass_at_k([4], [5], k=2), fw.BadValue, "more than its attempts")
    refusal(fw.pass_at_k([4], [0.5], k=2), fw.BadValue, "whole number")
    refusal(fw.pass_at_k([], [], k=2), fw.EmptyInput)
