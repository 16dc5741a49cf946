"""The audit on data that is made to order."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn import datasets

import foldwise as fw
from tests.reports.audit.auditing import findings, found, shuffled

ROWS = 1000
COPIED = ("DUPLICATE_ROWS", None)


@pytest.fixture
def generator():
    return np.random.default_rng(0)


HONEST = {
    "continuous": lambda g: g.normal(size=(ROWS, 5)),
    "three coins": lambda g: g.integers(2, size=(ROWS, 3)),
    "about as many patterns as rows": lambda g: g.integers(2, size=(ROWS, 10)),
    "a few twins by luck": lambda g: g.integers(2, size=(ROWS, 16)),
    "skewed counts": lambda g: g.poisson(0.3, size=(ROWS, 12)),
    "correlated counts": lambda g: g.poisson(g.exponential(size=(ROWS, 1)), size=(ROWS, 8)),
    "one-hot": lambda g: np.hstack([np.eye(k)[g.integers(k, size=ROWS)] for k in (30, 12, 5)]),
    "each column twice": lambda g: np.tile(g.integers(6, size=(ROWS, 4)), 2),
    "the facts of 50 shops": lambda g: g.normal(size=(50, 10))[g.integers(50, size=ROWS)],
    "idle users": lambda g: g.normal(size=(ROWS, 8)) * (g.random((ROWS, 1)) < 0.7),
    "a design run twice": lambda g: np.tile(np.indices((5, 10, 10)).reshape(3, -1).T, (2, 1)),
    "whole numbers with twins": lambda g: g.integers(3 * ROWS, size=ROWS),
    "sorted salaries": lambda g: np.sort(g.integers(10**7, size=ROWS)),
    "sorted measurements": lambda g: np.sort(g.normal(size=ROWS)),
    "days": lambda g: np.datetime64("2020-01-01") + np.arange(ROWS),
    "days as text": lambda g: (np.datetime64("2020-01-01") + np.arange(ROWS)).astype(str),
    "prose": lambda g: [f"I would give this film {row} stars if I could" for row in range(ROWS)],
    "a constant": lambda g: np.zeros((ROWS, 2)),
    "only gaps": lambda g: np.full((ROWS, 2), np.nan),
    "extremes": lambda g: g.choice([np.inf, -np.inf, 1e308, -1e308, 0], size=(ROWS, 2)),
    "no columns": lambda g: np.empty((ROWS, 0)),
}


@pytest.mark.parametrize("make", HONEST.values(), ids=HONEST)
def test_honest_features_raise_no_alarm(generator, make):
    x = make(generator)
    assert found(x, generator.integers(2, size=ROWS)) == []
    assert found(x, generator.normal(size=ROWS)) == []


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes"])
def test_strong_honest_features_raise_no_alarm(name):
    assert found(*getattr(datasets, f"load_{name}")(return_X_y=True)) == []


def test_luck_and_outliers_give_nothing_away(generator):
    x, y = generator.normal(size=(2, ROWS))
    assert found(x + 0.25 * y, x) == []
    assert found(x, (generator.random(ROWS) < 0.01) * 1) == []
    x[0] = y[0] = 1e9
    assert found(x, y) == []
    assert found(generator.normal(size=(30, 500)), [0, 1] * 15) == []


def test_a_leak_of_a_rare_class(generator):
    y = (generator.random(5000) < 0.005) * 1
    assert found(y + 0.05 * generator.normal(size=5000), y) == [("TARGET_LEAK", 0)]


def test_the_rows_and_folds_of_each_finding():
    folds = [fw.Fold([0, 1, 2], [3, 4]), fw.Fold([1, 3, 4], [2])]
    groups, times, y = list("abcad"), [1, 2, 3, 3, 5], list("uvvvv")
    each = findings([0] * 5, y, folds, groups=groups, times=times)
    assert [(f.kind.name, f.rows.tolist(), f.folds) for f in each] == [
        ("SHARED_GROUP", [3], (0,)),
        ("FUTURE_IN_TRAINING", [4], (1,)),
        ("MISSING_CLASS", [0], (1,)),
    ]
    assert "1 of 4 groups: 'a'" in each[0].sentence
    assert str(each[1]) == each[1].sentence


def test_one_copy_among_measurements_even_with_another_target(generator):
    x, y = generator.normal(size=(100, 4)), generator.normal(size=100)
    x[90] = x[7]
    [finding] = findings(x, y, [fw.Fold(range(80), range(80, 100))])
    assert (finding.kind, finding.rows.tolist()) == (fw.FindingKind.DUPLICATE_ROWS, [90])


@pytest.mark.parametrize(
    "make",
    [
        lambda g: np.array(
            [f"I would give this film {row} stars if I could" for row in range(200)]
        ),
        lambda g: g.integers(256, size=(200, 4, 4, 3), dtype=np.uint8),
        lambda g: sparse.random(200, 50_000, 0.001, "csr", random_state=g),
        lambda g: pd.Series(list(g.normal(size=(200, 8)))).to_frame().to_numpy(),
    ],
    ids=["texts", "images", "words", "embeddings"],
)
def test_copies_of_rows_that_are_not_tabular(generator, make):
    x, y, rows = make(generator), generator.integers(2, size=200), np.r_[:200, :20]
    assert found(x, y) == []
    assert found(x[rows], y[rows]) == [COPIED]


@pytest.mark.parametrize(
    "target",
    [lambda g: g.integers(2, size=200), lambda g: g.normal(size=200), lambda g: g.random((200, 2))],
    ids=["classes", "amounts", "several"],
)
def test_noise_that_was_copied_is_no_leak_of_the_target(generator, target):
    rows = np.r_[:200, generator.integers(200, size=800)]
    x, y = generator.normal(size=(200, 4))[rows], target(generator)[rows]
    assert found(x, y) == [COPIED]
    assert found(np.c_[x, generator.permutation(ROWS)], y) == [COPIED, ("IDENTIFIER", 4)]
    assert found(x, y, fw.group_k_fold(rows, 5).unwrap()) == []


def test_several_classes_oversampled(generator):
    y = np.r_[[0] * 300, np.arange(200) % 5 + 1]
    rows = np.r_[:300, generator.integers(300, 500, size=1500)]
    assert found(generator.integers(12, size=(500, 4))[rows], y[rows]) == [COPIED]


def test_few_distinct_rows_are_no_copies_even_if_they_settle_the_target(generator):
    x = generator.integers(6, size=(20 * ROWS, 4))
    assert found(x, x.sum(axis=1) % 6) == []
    assert found(x, x.sum(axis=1) > 16) == []
    assert found(x[:, 0], x[:, 0] > 2) == [("TARGET_LEAK", 0)]


def test_forecast_folds_bring_their_times_and_may_share_a_series(generator):
    times, series = np.divmod(np.arange(200), 4)
    x, y = generator.normal(size=(2, 200))
    folds = fw.rolling_origin(times, horizon=5, step=5, series=series).unwrap()
    audit = fw.audit(x, y, folds, groups=series).unwrap()
    assert not audit.findings
    assert fw.FindingKind.FUTURE_IN_TRAINING in audit.checked
    assert "as these folds forecast each series from its own past" in str(audit)
    assert found(x, y, folds, times=-times) == [("FUTURE_IN_TRAINING", None)]


def test_a_sparse_matrix(generator):
    y = generator.integers(2, size=ROWS)
    x = np.column_stack([HONEST["one-hot"](generator), y])
    assert found(sparse.csc_array(x), y) == [("TARGET_LEAK", 47)]


@pytest.mark.parametrize(
    "container",
    [
        lambda frame: frame,
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.astype("category"),
        lambda frame: frame.astype(object),
        pl.from_pandas,
        pa.table,
        lambda frame: frame.to_dict("records"),
        lambda frame: list(frame.itertuples(index=False)),
    ],
)
def test_every_container_gives_the_same_findings(generator, container):
    y = generator.integers(2, size=200)
    frame = pd.DataFrame({
        "number": range(200),
        "town": generator.choice(["Oslo", "Rome", None], size=200),
        "paid": np.where(y == 1, generator.normal(size=200), np.nan),
        "member": generator.random(200) < 0.5,
        "day": pd.Timestamp(2020, 1, 1, tz="UTC") + pd.to_timedelta(generator.random(200), "D"),
    })  # fmt: skip
    assert found(container(frame), y) == [("TARGET_LEAK", "paid"), ("IDENTIFIER", "number")]


def test_scattered_numbers_are_an_identifier_only_by_name(generator):
    numbers = generator.integers(10**12, size=200)
    x = pd.DataFrame({"paid": numbers, "user_id": numbers, "orderId": numbers})
    assert found(x, [0, 1] * 100) == [("IDENTIFIER", "user_id"), ("IDENTIFIER", "orderId")]


def test_whole_numbers_as_the_target(generator):
    x, counts = generator.normal(size=200), np.r_[generator.integers(4, size=199), 9]
    assert found(x, counts) == [("MISSING_CLASS", None)]
    assert found(x, counts, task="regression") == []
    prices = generator.integers(1000, size=200)
    assert found(x, prices) == []
    assert found(x, prices, task="classification") == [("MISSING_CLASS", None)]


@pytest.mark.parametrize("y", [np.ones((40, 2)), [{"a"}, {"a", "b"}] * 20, [[1, 2]] * 40])
def test_several_targets_a_row_skip_only_their_own_checks(y):
    audit = fw.audit(range(40), y, shuffled(40)).unwrap()
    assert [each.kind for each in audit.findings] == [fw.FindingKind.IDENTIFIER]
    assert fw.FindingKind.TARGET_LEAK not in audit.checked
    assert "as y has several values to a row" in str(audit)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"x": range(9)}, "x has 9 rows but y has 10"),
        ({"x": None}, "which has no rows"),
        ({"y": [0.5] * 9 + [None]}, "y at row 9 is missing"),
        ({"y": ["a"] * 9 + [None]}, "y at row 9 is missing"),
        ({"folds": shuffled(11)}, "folds were made for"),
        ({"groups": [1] * 9}, "groups has 9 rows"),
        ({"groups": [None] * 10}, "groups at row 0 is missing"),
        ({"times": ["May"] * 10}, "parse the column as dates"),
        ({"task": ["ranking"]}, "task must be one of"),
        (
            {
                "x": range(10**5),
                "y": range(10**5),
                "folds": fw.time_series_split(10**5, 20_000).unwrap(),
            },
            "past the limit",
        ),
    ],
)
def test_failures(change, said):
    arguments = {"x": range(10), "y": [0, 1] * 5, "folds": shuffled(10)} | change
    assert said in str(fw.audit(**arguments).failure())


def test_an_audit_prints_compares_and_becomes_columns():
    x = pd.DataFrame({"<b>\x1b": [0, 1] * 20})
    audit = fw.audit(x, [0, 1] * 20, shuffled(40), groups=range(40)).unwrap()
    first, clear, skipped = str(audit).splitlines()
    assert first.startswith("1. The column '<b>\\x1b' by itself tells the class, with 100.0% fewer")
    assert "no groups on both sides" in clear
    assert skipped.endswith("as no times were given.")
    assert "<b>" not in audit._repr_html_()
    assert pickle.loads(pickle.dumps(audit)) == audit
    assert pl.DataFrame(audit.to_dict()).row(0)[:3] == ("target_leak", "<b>\x1b", 0)
