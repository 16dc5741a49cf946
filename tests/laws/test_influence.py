"""A row's influence on a metric is what leaving it out costs: the jackknife."""

from dataclasses import replace

import numpy as np
import pytest

from foldwise.metrics.core.definition import Definition
from foldwise.metrics.core.shapes import Smooth
from tests.metrics.catalogue import ROWS, generate
from tests.metrics.helpers import influence

SIZE = 400
SMOOTH = [
    row
    for row in ROWS
    if isinstance(row.metric, Definition) and isinstance(row.metric.shape, Smooth)
]


@pytest.mark.parametrize("weighted", [False, True], ids=["plain", "weighted"])
@pytest.mark.parametrize("row", SMOOTH, ids=str)
def test_a_rows_influence_is_what_leaving_it_out_costs(row, weighted):
    metric, data = row.metric, generate(row.kind, 0, SIZE)
    # Near chance, kappa and its kin have next to no slope, so make half of the guesses right.
    if row.kind in ("labels", "sets", "numbers"):
        data = replace(data, guess=data.truth[: SIZE // 2] + data.guess[SIZE // 2 :])
    columns, every = data.columns(), np.arange(SIZE)
    weights = every % 3 + 1.0 if weighted else np.ones(SIZE)
    whole = metric(*columns, weights=weights).unwrap()
    falls = [
        whole - metric(*columns, weights=weights * (every != out)).unwrap() for out in every[::20]
    ]
    pulls = influence(metric, *columns, weights if weighted else None)
    assert np.linalg.norm(pulls[::20] - falls) < 0.05 * np.linalg.norm(falls)
    assert abs(pulls.sum()) < 0.01 * np.linalg.norm(pulls)
