"""Each file that exists only for speed gives what the plain definition beside it gives."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.result import Success

import foldwise as fw
from foldwise.metrics.core.in_blocks import InBlocks
from foldwise.metrics.core.one_pass import NUMBERS_IN_ONE_PASS
from foldwise.metrics.core.readers import NUMBERS
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.labels import two_threads
from foldwise.metrics.labels.confusion import count_cases
from foldwise.metrics.labels.formulas import apply_formula, apply_to_rows, scores_of
from foldwise.metrics.scores import areas, packed_sort, rises
from foldwise.metrics.scores.counts import count_scores
from foldwise.metrics.scores.mann_whitney import auc_of_arrays
from tests.metrics.catalogue import ROWS, generate
from tests.metrics.helpers import close

seeds = st.integers(0, 2**32 - 1)


@given(seed=seeds, size=st.integers(1, 40), weighted=st.booleans())
def test_counting_in_blocks(seed, size, weighted):
    random = np.random.default_rng(seed)
    rows = Sample(*(random.random((2, 30)) < 0.4), random.random(30) if weighted else None)
    assert InBlocks(count_cases, size)(rows).cells == close(count_cases(rows).cells)


ONE_PASS = [
    row
    for row in ROWS
    if getattr(row.metric.summarise, "read", None) and row.metric.summarise.read.on_trust
]
cells = st.sampled_from([0.0, 1.0, -2.5, 1e200, np.nan, np.inf, -np.inf])


def test_some_metrics_take_one_pass():
    assert {"mean_squared_error", "r2_score"} <= {row.export for row in ONE_PASS}
    assert NUMBERS_IN_ONE_PASS.source == NUMBERS.source


@pytest.mark.parametrize("row", ONE_PASS, ids=str)
@given(pairs=st.lists(st.tuples(cells, cells), min_size=1, max_size=3))
def test_summing_in_one_pass(row, pairs):
    actual, predicted = np.array(pairs).T
    careful = Summariser(NUMBERS, row.metric.summarise.count)
    plain = fw.define_metric(careful, goal=None, name=row.metric.name)(row.metric.formula)
    assert row.metric(actual, predicted) == plain(actual, predicted)


@pytest.mark.parametrize("threaded", [False, True])
@given(
    scores=st.lists(
        st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([0.0, -0.0, 1.0, -3.0]),
        min_size=2,
        max_size=30,
    ),
    seed=seeds,
)
def test_sorting_packed_scores(threaded, scores, seed):
    rows = Sample(np.random.default_rng(seed).random(len(scores)) < 0.5, np.array(scores))
    plain = count_scores(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("foldwise.metrics.scores.counts.WORTH_PACKING", 0)
        patch.setattr(packed_sort, "_WORTH_A_THREAD", 0 if threaded else 99)
        packed, quick = packed_sort.sort_packed(rows), count_scores(rows)
    sizes = np.abs(scores)
    if packed is None:  # It may decline only scores that would underflow when they are scaled.
        assert sizes[sizes > 0].min() < 1e-300 * max(sizes.max(), 1)
    assert quick == plain


@given(
    rows=st.lists(
        st.tuples(st.integers(0, 2), st.floats(width=16) | st.sampled_from([0.0, -0.0, 1.0])),
        max_size=12,
    ),
    labels=st.sampled_from([bool, np.uint8, np.int64, "U1"]),
    floats=st.sampled_from([np.float16, np.float32, np.float64, np.longdouble, ">f8"]),
    positive=st.sampled_from([0, 1, 2, -1, 2**70, True, False, "1", "1\0", "1.0"]),
)
def test_auc_straight_from_arrays(rows, labels, floats, positive):
    actual, scores = np.reshape(rows, (-1, 2)).T
    actual, scores = actual.astype(labels), scores.astype(floats)
    before, plain = scores.tobytes(), fw.plain_score_metric(fw.roc_auc, positive=positive)
    assert auc_of_arrays(actual, scores, positive) == plain(actual, scores).value_or(None)
    assert scores.tobytes() == before


@pytest.mark.parametrize("digits", [1, 15])
@pytest.mark.parametrize("rows", [1_000, 5_000])
def test_auc_straight_from_longer_arrays(rows, digits):
    random = np.random.default_rng(0)
    actual, scores = random.random(rows) < 0.3, random.normal(size=rows).round(digits)
    plain = fw.plain_score_metric(fw.roc_auc, positive=True)(actual, scores)
    assert auc_of_arrays(actual, scores, True) == plain.unwrap()


def test_a_score_function_that_was_declared_anew_keeps_its_own_bounds():
    narrow = fw.declare(goal="maximise", bounds=(0, 0.5))(fw.roc_auc)
    for form in (list, np.array):
        columns = form([1, 0]), form([0.9, 0.1])
        assert fw.roc_auc(*columns, positive=1) == Success(1.0)
        assert narrow(*columns, positive=1).failure().argument == "bounds"


def at_each_score(rows):
    tally = count_scores(rows)
    return tally._positives, tally._negatives


@given(seed=seeds, tied=st.booleans(), weighted=st.booleans())
def test_walking_the_rises(seed, tied, weighted):
    random = np.random.default_rng(seed)
    actual, scores = random.permutation(40) < 15, random.normal(size=40).round(0 if tied else 9)
    weights = random.random(40) + 0.1 if weighted else np.ones(40)
    counts = at_each_score(Sample(actual, scores, weights if weighted else None))
    wins = np.sign(scores[actual, None] - scores[~actual]) / 2 + 0.5
    by_pairs = np.average(wins, weights=np.outer(weights[actual], weights[~actual]))
    assert rises.win_rate_by_rises(*counts) == close(areas.win_rate(*counts)) == by_pairs
    assert rises.mean_precision_by_rises(*counts) == close(areas.mean_precision(*counts))


@pytest.mark.parametrize("tied", [False, True])
def test_rises_carry_from_block_to_block(tied, monkeypatch):
    random = np.random.default_rng(0)
    scores = random.normal(size=300_000).round(5 if tied else 15)
    counts = at_each_score(Sample(random.random(len(scores)) < 0.3, scores))
    monkeypatch.setattr(areas, "WORTH_WALKING", len(scores))
    assert rises.win_rate_by_rises(*counts) == close(areas.win_rate(*counts))
    assert rises.mean_precision_by_rises(*counts) == close(areas.mean_precision(*counts))


@pytest.mark.parametrize("row", [row for row in ROWS if row.kind == "sets"], ids=str)
def test_counting_sets_on_two_threads(row, monkeypatch):
    cases = [
        (generate("sets", seed, rows=5 + seed).columns(), np.arange(5 + seed) if seed % 2 else None)
        for seed in range(6)
    ]
    whole = [row.metric(*columns, weights=weights).map(close) for columns, weights in cases]
    monkeypatch.setattr(two_threads, "_WORTH_A_THREAD", 0)
    assert [row.metric(*columns, weights=weights) for columns, weights in cases] == whole


def knows_it_is_watched(matrix):
    """Its arithmetic works on arrays, and gives something else there."""
    is_one_matrix = isinstance(matrix.true_positive, int | float)
    return matrix.true_positive + (0 if is_one_matrix else 1)


FORMULAS = [
    fw.f1_score,
    fw.matthews_correlation,
    fw.cohen_kappa,
    fw.f_beta(0.5),
    lambda matrix: max(fw.recall(matrix), fw.precision(matrix)),
    lambda matrix: np.mean(matrix.cells),
    lambda matrix: fw.recall(matrix) if matrix.total >= 0 else 0.0,
    knows_it_is_watched,
]


@pytest.mark.parametrize("formula", FORMULAS)
@given(seed=seeds)
def test_a_formula_on_many_matrices_at_once(formula, seed):
    matrices = np.random.default_rng(seed).integers(0, 4, (9, 4))
    plain = [formula(fw.ConfusionMatrix(*cells)) for cells in matrices]
    expected = [each.unwrap() if isinstance(each, Success) else each for each in plain]
    assert apply_to_rows(formula, matrices).unwrap() == close(expected)


@pytest.mark.parametrize("formula", FORMULAS)
def test_many_matrices_at_once_are_marked_as_each_is_alone(formula):
    matrices = np.random.default_rng(0).integers(0, 3, (60, 4))
    plain = [apply_formula(formula, fw.ConfusionMatrix(*cells)).unwrap() for cells in matrices]
    values, marked = scores_of(formula, matrices).unwrap()
    assert values == close([each.value for each in plain])
    assert marked.tolist() == [each.zero_over_zero for each in plain]
