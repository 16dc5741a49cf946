"""A row's influence on a metric is what leaving it out costs: the jackknife."""

from dataclasses import replace

import numpy as np
import pytest

from foldwise.metrics.core.definition import Definition
from tests.metrics.catalogue import ROWS, generate
from tests.metrics.helpers import influence

SIZE = 800
SMOOTH = [
    row
    for row in ROWS
    if isinstance(row.metric, Definition)
    and influence(row.metric, *generate(row.kind, 0).columns())
]


def test_only_these_metrics_have_no_influence():
    resampled = {
        "partial_auc",
        "recall_at_precision",
        "precision_at_recall",
        "recall_at_specificity",
    }
    wrappers = {"plain_score_metric", "score_metric", "output_average"}
    lacking = {row.export for row in ROWS if str(row) not in set(map(str, SMOOTH))}
    assert lacking == resampled | wrappers | {"median_absolute_error", "max_error"}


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
        whole - metric(*columns, weights=weights * (every != out)).unwrap() for out in every[::40]
    ]
    made = influence(metric, *columns, weights if weighted else None)
    pulls = made.by_row()
    assert np.linalg.norm(pulls[::40] - falls) < 0.05 * np.linalg.norm(falls)
    # Slopes add up to 0. An exact jackknife, as of average precision, adds up to minus its bias.
    assert min(abs(pulls.sum()), abs(pulls.sum() + made.bias)) < 0.01 * np.linalg.norm(pulls)
