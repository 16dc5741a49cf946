"""A seeded slice of the simulations across folds and of subgroups."""

from tests.benchmarks.fold_designs import Setting, equal_models
from tests.benchmarks.fold_learners import ridge
from tests.benchmarks.measuring import Design, measure
from tests.benchmarks.subgroup_designs import alike_across_folds, one_poor_subgroup


def measured(*setting):
    return measure(Design("slice", Setting(*setting).trial), 80)


def test_a_baseline_on_stratified_folds_is_covered_although_the_folds_agree():
    made = measured("baseline", 200, 5, "stratified", 0.4)
    assert made["accuracy, the folds' models"].coverage >= 0.93


def test_an_unstable_learner_is_covered_at_no_great_width():
    made = measured("one neighbour", 50, 5, "plain", None)["MAE, the folds' models"]
    assert made.coverage >= 0.9
    assert made.width <= 1.7


def test_equal_models_are_told_apart_only_without_the_correction():
    made = measure(equal_models(ridge, 3, 2), 50)
    assert made["compare_evaluations"].significant <= 0.1 < made["uncorrected t-test"].significant


def test_subgroups_are_flagged_seldom_by_luck_and_mostly_when_poor():
    alike = alike_across_folds(Setting("one neighbour", 300, 5, "plain", 0.4), "8 uneven")
    assert measure(alike, 60)["plain folds"].significant <= 0.07
    assert measure(one_poor_subgroup(0.7), 40)["the poor one"].significant >= 0.85
