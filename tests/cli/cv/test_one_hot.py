"""Text features: the tree never makes their one-hot table, and other models have a limit on it."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import foldwise as fw
from foldwise.cli.cv import features


def words(rows, columns, categories):
    draw = np.random.default_rng(0)
    codes = draw.integers(categories, size=(rows, columns))
    table = pd.DataFrame(codes).map("w{:03}".format).add_prefix("x")
    return table.assign(y=(codes[:, 0] % 3 == 0) ^ (draw.random(rows) < 0.2))


def test_the_tree_scores_as_it_would_on_the_table_of_the_50_commonest(run):
    table, expected = words(300, 3, 70).replace(["w000", "w003"], ""), []  # A gap is a category.
    for fold in fw.stratified_k_fold(table.y, 5, seed=0).unwrap():
        train, columns = table.iloc[fold.train], []
        for name in ("x0", "x1", "x2"):
            # Ties go to the gap, and then to the word that comes first in the file.
            counts = train[name].value_counts()
            counts = counts.reindex(list(dict.fromkeys(["", *table[name]]))).dropna()
            commonest = counts.sort_values(ascending=False, kind="stable").index[:50]
            columns += [table[name] == word for word in commonest]
        x = np.column_stack(columns)
        tree = fw.decision_tree(max_depth=12)(x[fold.train], train.y).unwrap()
        expected.append(np.mean(np.array(tree(x[fold.test]).unwrap()) == table.y[fold.test]))
    found = run("cv f.csv --target y --max-depth 12 --json", table.to_csv(index=False)).json
    assert found["metrics"]["accuracy"]["fold_scores"] == pytest.approx(expected)


def test_the_tree_needs_less_memory_than_the_table_would(run):
    run("cv f.csv --target y", words(100, 2, 5).to_csv(index=False))  # Imports take memory too.
    content = words(10_000, 10, 50).to_csv(index=False)
    tracemalloc.start()
    try:
        assert run("cv f.csv --target y --json", content).json["rows"] == 10_000
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10_000 * 10 * 50 * 8 / 2


@pytest.mark.parametrize("model", ["linear", "forest", "boosting"])
def test_a_table_past_the_limit_is_refused_before_any_training(run, monkeypatch, model):
    monkeypatch.setattr(features, "MOST_ONE_HOT_CELLS", 1999)
    content = words(100, 4, 5).to_csv(index=False)
    assert run("cv f.csv --target y", content).status == 0
    refused = run(f"cv f.csv --target y --model tree --model {model}")
    assert refused.status == 2
    assert "2,000 cells, and the limit is 1,999" in refused.err
    assert "Training" not in refused.err
