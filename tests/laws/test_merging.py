"""However the rows are cut into batches, and however those are merged, the score is the same."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import foldwise as fw
from tests.metrics.catalogue import ROWS, generate
from tests.metrics.helpers import close

every_metric = pytest.mark.parametrize("row", ROWS, ids=str)
WEIGHTS = np.random.default_rng(5).integers(0, 9, 24) / 3


@every_metric
@settings(max_examples=8)
@given(batch_of=st.lists(st.integers(0, 2), min_size=24, max_size=24), weighted=st.booleans())
def test_merging_is_associative_and_gives_the_whole_score(row, batch_of, weighted):
    data, metric, weights = generate(row.kind, 0), row.metric, row.allowed(WEIGHTS)
    first, second, third = (
        metric.summarise(
            *data.take(rows).columns(), weights=weights[rows] if weighted else None
        ).unwrap()
        for rows in (np.flatnonzero(np.equal(batch_of, batch)) for batch in range(3))
    )
    whole = metric(*data.columns(), weights=weights if weighted else None).unwrap()
    for merged in ((first + second) + third, first + (second + third), third + first + second):
        assert metric.finish(merged).unwrap() == close(whole)


@every_metric
def test_batches_may_be_empty_weightless_of_one_row_or_of_one_class(row):
    data = generate(row.kind, 1)
    whole = row.metric(*data.columns()).unwrap()
    firsts = np.array([data.truth.index(truth) for truth in data.truth])
    by_truth = [np.flatnonzero(firsts == first) for first in np.unique(firsts)]
    for partition in (by_truth, [[i] for i in range(24)]):
        batches = [data.take(rows).columns() for rows in ([], *partition, [])]
        batches[1] = (*batches[1], [1] * len(partition[0]))
        batches.append((*data.columns(), [0] * 24))
        summary = fw.summarise_batches(row.metric, batches).unwrap()
        assert summary.rows == 24
        assert row.metric.finish(summary).unwrap() == close(whole)


@every_metric
def test_a_summary_is_unmoved_when_the_callers_buffer_is_reused(row):
    actual, predicted = generate(row.kind, 0).columns()
    arrays = [np.array(actual), predicted if row.kind == "matrix" else np.array(predicted)]
    weights = row.allowed(WEIGHTS + 1)
    expected = row.metric(*arrays, weights=weights)
    summary = row.metric.summarise(*arrays, weights=weights).unwrap()
    for array in (*arrays, weights):
        if isinstance(array, np.ndarray):
            array[:] = array[0]
    assert row.metric.finish(summary) == expected
