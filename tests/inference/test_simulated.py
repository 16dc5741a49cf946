"""A small seeded slice of the simulation, on designs where the textbook methods fail."""

import pytest

from tests.benchmarks import default_designs as designs
from tests.benchmarks.measuring import measure
from tests.benchmarks.populations import binary, multiclass, numbers
from tests.benchmarks.simulation import studies

TRIALS = 120

# A method that covers 95% of the time falls below 88% of 120 data sets about once in a thousand.
LEAST = 0.88

INTERVALS = {
    "near-perfect": (binary, 50, ["F1", "AUC", "average precision", "log loss"], {"auc": 0.995}),
    "weights": (binary, 100, ["accuracy", "Brier"], {"weights": "random"}),
    "groups": (numbers, 100, ["MAE", "R²"], {"group_size": 10}),
    "many classes": (multiclass, 100, ["macro F1"], {"classes": 20, "lead": 3}),
}


def measured(judge, make, rows, metrics, **settings):
    design = designs.design(judge, "slice", make, rows, metrics, size=20_000, **settings)
    records = measure(design, TRIALS)
    assert set(records) >= set(metrics)
    return records


@pytest.mark.parametrize("name", INTERVALS)
def test_intervals_cover(name):
    *design, settings = INTERVALS[name]
    records = measured(designs.interval, *design, **settings)
    assert min(each.coverage for each in records.values()) >= LEAST


def test_intervals_are_no_wider_than_they_need_be():
    records = measured(designs.interval, binary, 200, ["accuracy", "AUC", "Brier"])
    assert all(0.8 < each.width < 1.35 for each in records.values())


def test_equal_models_in_few_groups_seldom_raise_an_alarm():
    records = measured(
        designs.comparison, binary, 50, ["accuracy", "AUC"], equal=True, group_size=10
    )
    assert max(each.significant for each in records.values()) <= 1 - LEAST


def test_small_aucs_are_told_apart_about_as_often_as_by_delongs_test():
    records = measured(designs.beside_named_tests, binary, 50, ["AUC"], worse=1)
    assert records["AUC"].significant >= records["DeLong"].significant - 0.1 > 0.2


def test_no_study_has_two_designs_of_one_name():
    for study in studies().values():
        assert len({design.name for design in study}) == len(study) > 0
