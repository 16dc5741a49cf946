"""Each leak, planted in real data, and what the audit says of that data untouched."""

import numpy as np
import pandas as pd
import pytest

import foldwise as fw
from tests.reports.audit.auditing import TARGETS, findings, found, measured, real, shuffled

UNTOUCHED = {
    "Survived": [("IDENTIFIER", "PassengerId")],
    "Bank": [("IDENTIFIER", "id")],
    "cinema": [("IDENTIFIER", "cinema_id")],
    "aSAH": [("TARGET_LEAK", "gos6")],  # The outcome is defined as a cut of that score.
    "longley": [("TARGET_LEAK", "fitted")],  # A fit to the same rows.
    "soybean": [("MISSING_CLASS", None)],  # One disease has a single row.
}
COPIED = ("DUPLICATE_ROWS", None)


@pytest.mark.parametrize("name", TARGETS)
def test_untouched(data_dir, name):
    assert found(*real(data_dir, name)) == UNTOUCHED.get(name, [])


@pytest.mark.parametrize("name", ["Survived", "cinema"])
def test_sorting_a_file_raises_no_alarm(data_dir, name):
    x, y = measured(data_dir, name)
    for column in [y, *(x[each] for each in x)]:
        order = column.sort_values(kind="stable").index
        assert found(x.loc[order], y.loc[order]) == []


def test_coarse_columns_of_the_passengers_raise_no_alarm(data_dir):
    x, y = measured(data_dir, "Survived")
    x = x.drop(columns=["Ticket", "Cabin"])  # Families share these, by more than chance.
    generator = np.random.default_rng(0)
    for size in [*range(1, 8)] * 4:
        chosen = x[generator.choice(x.columns, size, replace=False)]
        assert found(chosen, y) == [], list(chosen)
        assert found(pd.get_dummies(chosen), y) == []


@pytest.mark.parametrize("name", ["Survived", "Bank", "cinema", "hpc_cv"])
@pytest.mark.parametrize("identifiers", ["kept", "renewed", "dropped"])
def test_copies(data_dir, name, identifiers):
    x, y = (real if identifiers == "kept" else measured)(data_dir, name)
    rows = np.r_[: len(y), 0 : len(y) : 10]
    x, y = x.iloc[rows], y.iloc[rows]
    x = x.assign(number=range(len(x))) if identifiers == "renewed" else x
    [finding] = [each for each in findings(x, y) if each.kind is fw.FindingKind.DUPLICATE_ROWS]
    split = {
        row
        for fold in shuffled(len(y))
        for row in fold.test[np.isin(rows[fold.test], rows[fold.train])]
    }
    assert split <= set(finding.rows)
    assert len(finding.rows) < 1.2 * len(split)  # A few passengers have twins by luck.


def test_a_rare_class_oversampled_before_the_split(data_dir):
    x, y = measured(data_dir, "Bank")
    rows = np.r_[np.flatnonzero(y == 0)[:3000], np.tile(np.flatnonzero(y == 1)[:300], 10)]
    assert found(x.iloc[rows], y.iloc[rows]) == [COPIED]


@pytest.mark.parametrize("survivors", [6, 50, 150])
def test_survivors_oversampled_among_coarse_columns(data_dir, survivors):
    x, y = measured(data_dir, "Survived")
    drawn = np.random.default_rng(0).choice(np.flatnonzero(y == 1)[:survivors], 549)
    rows = np.r_[np.flatnonzero(y == 0), drawn]
    assert found(x[["Pclass", "Sex", "Age", "Fare", "SibSp"]].iloc[rows], y.iloc[rows]) == [COPIED]


HEAVY = {
    "twice": lambda rows: np.tile(np.arange(rows), 2),
    "five times": lambda rows: np.tile(np.arange(rows), 5),
    "resampled": lambda rows: np.random.default_rng(0).integers(rows, size=4 * rows),
    "ten rows swamp the rest": lambda rows: np.r_[:rows, np.arange(3 * rows) % 10],
}


@pytest.mark.parametrize("name", ["Survived", "cinema"])
@pytest.mark.parametrize("copy", HEAVY.values(), ids=HEAVY)
def test_heavy_copying_neither_blames_a_column_nor_hides_one(data_dir, name, copy):
    x, y = measured(data_dir, name)
    rows = copy(len(y))
    assert found(x.iloc[rows], y.iloc[rows]) == [COPIED]
    x = x.assign(planted=2 * y, number=range(len(y)))
    expected = [COPIED, ("TARGET_LEAK", "planted"), ("IDENTIFIER", "number")]
    assert found(x.iloc[rows], y.iloc[rows]) == expected


def test_a_file_of_coarse_features_that_was_appended_to_itself(data_dir):
    x, y = measured(data_dir, "Survived")
    assert found(pd.concat([x[["Pclass", "Sex", "Age"]]] * 2), pd.concat([y] * 2)) == [COPIED]


def test_copies_that_stay_on_one_side(data_dir):
    x, y = measured(data_dir, "cinema")
    rows = np.r_[:100, :30]
    assert found(x.iloc[rows], y.iloc[rows], fw.group_k_fold(rows, 5).unwrap()) == []


def test_passengers_who_share_a_ticket(data_dir):
    x, y = measured(data_dir, "Survived")
    assert found(x, y, groups=x.Ticket) == [("SHARED_GROUP", None)]
    assert found(x, y, fw.group_k_fold(x.Ticket, 5).unwrap(), groups=x.Ticket) == []


def test_calls_from_later_in_the_year(data_dir):
    x, y = measured(data_dir, "Bank")
    times = pd.to_datetime("2008 " + x.month, format="%Y %b")
    assert found(x, y, times=times) == [("FUTURE_IN_TRAINING", None)]
    assert found(x, y, fw.timestamp_split(times, 3).unwrap(), times=times) == []


def noise(y):
    return np.random.default_rng(0).normal(size=len(y))


CLASS_LEAKS = {
    "a copy": lambda y: y,
    "as text": lambda y: y.map({0: "kept", 1: "refunded"}),
    "blurred": lambda y: 0.1 * noise(y) - y,
    "wrong in one row of 70": lambda y: y.where(y.index % 70 > 0, 1 - y),
    "known only for one class": lambda y: np.where(y == 1, noise(y), np.nan),
    "zero for one class": lambda y: y * noise(y),
    "with gaps": lambda y: y.where(y.index % 5 > 0),
    "a date": lambda y: pd.Timestamp(2020, 1, 1) + pd.to_timedelta(20 * y + noise(y), "D"),
}
AMOUNT_LEAKS = {
    "a copy": lambda y: y,
    "with tax": lambda y: 1.1 * y,
    "blurred": lambda y: y + 0.08 * y.std() * noise(y),
    "bent": lambda y: np.exp(-y / 100),
    "rounded": lambda y: y.round(-2),
    "with gaps": lambda y: y.where(y.index % 5 > 0),
}


@pytest.mark.parametrize(
    ("name", "leak"),
    [("Survived", each) for each in CLASS_LEAKS.values()]
    + [("cinema", each) for each in AMOUNT_LEAKS.values()]
    + [("hpc_cv", lambda y: y.map({"VF": 7, "F": 2, "M": 9, "L": 4}))],
    ids=[*CLASS_LEAKS, *AMOUNT_LEAKS, "recoded"],
)
def test_a_feature_made_from_the_target(data_dir, name, leak):
    x, y = measured(data_dir, name)
    assert found(x.assign(planted=leak(y)), y) == [("TARGET_LEAK", "planted")]


@pytest.mark.parametrize("name", ["Survived", "cinema"])
@pytest.mark.parametrize(
    "numbering",
    [
        np.arange,
        lambda rows: np.arange(rows, dtype=float),
        lambda rows: 10**17 + 10 * np.random.default_rng(0).permutation(rows),
        lambda rows: np.random.default_rng(0).permutation(2 * rows)[:rows],
        lambda rows: [f"C-{row * 7919:x}" for row in range(rows)],
    ],
)
def test_an_identifier(data_dir, name, numbering):
    x, y = measured(data_dir, name)
    assert found(x.assign(planted=numbering(len(y))), y) == [("IDENTIFIER", "planted")]


def test_a_file_in_order_of_class_that_is_split_unshuffled(data_dir):
    x, y = measured(data_dir, "hpc_cv")
    order = y.sort_values(kind="stable").index
    x, y = x.loc[order], y.loc[order]
    [finding] = findings(x, y, fw.k_fold_sequential(len(y), 3).unwrap())
    assert finding.kind is fw.FindingKind.MISSING_CLASS
    assert set(y.iloc[finding.rows]) == {"F", "M"}
    assert finding.folds == (0, 1)
