"""The held-out value of a threshold that was chosen on the data."""

import numpy as np
import pytest
from returns.result import Failure, Success

import foldwise as fw


def best(actual, scores, formula=fw.balanced_accuracy, **told):
    return fw.best_threshold(formula, actual, scores, positive=1, **told).unwrap()


def noise(seed, rows=60):
    generator = np.random.default_rng(seed)
    return np.arange(rows) % 2, generator.uniform(size=rows)


def scorer(x, y):
    return Success(lambda rows: fw.class_scores(rows, classes=[0, 1]))


def test_each_fold_is_counted_at_the_threshold_that_the_rest_chose():
    # Five folds have one positive each. Without the lowest, the threshold is 6, which misses it.
    found = best([1] * 5 + [0] * 5, [9, 8, 7, 6, 5] + [0] * 5, fw.f1_score)
    assert (found.threshold, found.value, found.held_out) == (5, 1, pytest.approx(8 / 9))
    assert "held_out=0.888" in str(found)


def test_a_weight_goes_with_its_row():
    found = best([1] * 5 + [0] * 5, [9, 8, 7, 6, 5] + [0] * 5, weights=[1] * 4 + [4] + [1] * 5)
    assert found.held_out == pytest.approx((4 / 8 + 1) / 2)


def test_on_noise_the_value_flatters_and_the_held_out_one_is_chance():
    found = [best(*noise(seed)) for seed in range(150)]
    assert np.mean([each.value for each in found]) > 0.56
    assert np.mean([each.held_out for each in found]) == pytest.approx(0.5, abs=0.02)


def test_copies_of_a_row_leak_unless_they_are_a_group():
    copies = [(*(np.tile(each, 8) for each in noise(seed)),) for seed in range(80)]
    groups = np.tile(np.arange(60), 8)
    assert np.mean([best(*each).held_out for each in copies]) > 0.54
    assert np.mean([best(*each, groups=groups).held_out for each in copies]) < 0.52


@pytest.mark.parametrize("rows", [80, 12_000])
@pytest.mark.parametrize("keyword", [None, "weights", "groups"])
def test_the_order_of_the_rows_does_not_matter(keyword, rows):
    generator, (actual, scores) = np.random.default_rng(1), noise(0, rows)
    extra = generator.integers(9, size=rows)

    def held_out(order):
        told = {keyword: extra[order]} if keyword else {}
        if keyword == "groups":
            told["groups"] = [f"site {each}" for each in told["groups"]]
        return best(actual[order], scores[order].round(1), **told).held_out

    assert held_out(generator.permutation(rows)) == pytest.approx(held_out(np.arange(rows)))


def test_too_few_rows_or_groups_have_no_held_out_value():
    assert best([1] * 4 + [0] * 50, range(54)).held_out is None
    assert best(*noise(0), groups=np.arange(60) % 4).held_out is None


def test_a_formula_that_fails_only_on_some_folds_still_has_its_threshold():
    def needs_all(matrix):
        enough = matrix.total == 60
        return Success(fw.f1_score(matrix)) if enough else Failure(fw.Undefined("It", "too few"))

    found = best(*noise(0), needs_all, goal="maximise")
    assert (found, found.held_out) == (best(*noise(0), fw.f1_score), None)


def test_groups_of_another_length_fail():
    made = fw.best_threshold(fw.f1_score, [1, 0], [2, 1], positive=1, groups=[1])
    assert made.failure() == fw.LengthMismatch("groups", 1, "actual", 2)


@pytest.mark.parametrize("seeds", [[0], [0, 1, 2]])
def test_a_tuned_threshold_shows_it_too_however_often_a_row_is_tested(seeds):
    def split(rows):
        return fw.repeated(lambda seed: fw.k_fold(len(rows), 2, seed=seed), seeds=seeds)

    # Only the lowest positive is missed, and only if all its predictions are held out together.
    x, y = [[0, score] for score in [9, 8, 7, 6, 5] + [0] * 5], [1] * 5 + [0] * 5
    tuned = fw.tune_threshold(scorer, fw.f1_score, positive=1, split=split)
    (choice,) = fw.choices_of(tuned(x, y).unwrap())
    assert choice.score == 1
    assert choice.held_out <= 8 / 9
    assert f"held_out={choice.held_out}" in str(choice)


@pytest.mark.parametrize("groups", [[None, 1, 2, 3] * 5, [0.5, 1.5] * 10])
def test_a_tuned_threshold_keeps_any_groups_of_its_context_whole(groups):
    tuned = fw.tune_threshold(
        scorer, fw.f1_score, positive=1, split=lambda _: fw.k_fold(20, 2, seed=0)
    )
    x, y = [[0, score] for score in range(20)], [0] * 10 + [1] * 10
    (choice,) = fw.choices_of(tuned(x, y, context=fw.RowContext(groups=groups)).unwrap())
    assert (choice.chosen, choice.held_out) == (10, None)  # There are under five groups.
