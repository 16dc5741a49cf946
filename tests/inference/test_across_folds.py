from itertools import combinations

import numpy as np
import pytest
from returns.result import Success
from scipy import stats
from statsmodels.stats.multitest import multipletests

import foldwise as fw

MAE = {"mae": fw.mean_absolute_error}
EXTREME = {"max": fw.max_error}  # Its rows cannot be pooled, so the folds alone judge it.


def scoring(per_fold, *, y=None, folds=None, metrics=MAE, **options):
    """An evaluation whose fold scores are these: two rows a fold, each predicted that far off."""
    x = np.repeat(per_fold, 2)
    folds = folds or fw.k_fold_sequential(len(x), len(per_fold)).unwrap()
    y = np.zeros(len(x)) if y is None else y
    return fw.evaluate(lambda x, y: Success(Success), x, y, folds, metrics, **options).unwrap()


def test_the_corrected_interval_by_hand():
    # Variance 2.5, times 1/5 + 2/8, is 1.125; t(0.975, 4) is 2.776445.
    made = fw.mean_interval(scoring([3, 4, 5, 6, 7], metrics=EXTREME), "max").unwrap()
    reach = 2.776445 * 1.125**0.5
    assert (made.low, made.estimate, made.high) == pytest.approx(
        (5 - reach, 5, 5 + reach), abs=1e-5
    )


def test_the_corrected_test_is_the_paired_one_with_a_wider_variance():
    first, second = [3, 5, 4, 8, 6], [2, 2, 4, 5, 5]
    t = stats.ttest_rel(first, second).statistic * ((1 / 5) / (1 / 5 + 1 / 4)) ** 0.5
    made = fw.compare_evaluations(scoring(first), scoring(second), "mae").unwrap()
    assert (made.statistic, made.p_value) == pytest.approx((t, 2 * stats.t.sf(t, 4)))
    assert made.difference.estimate == pytest.approx(1.6)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"folds": fw.k_fold(6, 3, seed=1).unwrap()}, "their folds"),
        ({"y": np.ones(6)}, "their truth"),
        ({"weights": [1, 2] * 3}, "their weights"),
        ({"metrics": {"mae": fw.max_error}}, "metric 'mae'"),
    ],
)
def test_evaluations_must_share_their_ground(change, named):
    first, second = scoring([1, 2, 4]), scoring([2, 2, 3], **change)
    assert named in str(fw.compare_evaluations(first, second, "mae").failure())
    board = fw.leaderboard({"a": first, "b": second}, "mae", goal="minimise")
    assert named in str(board.failure())


def test_equal_folds_and_truth_may_come_in_other_containers():
    folds = list(fw.k_fold_sequential(6, 3).unwrap())
    second = scoring([2, 2, 3], y=[0] * 6, folds=folds)
    assert fw.compare_evaluations(scoring([1, 2, 4]), second, "mae").unwrap().p_value == 1


def test_zero_variance_and_unopened_results_fail():
    flat = fw.mean_interval(scoring([0.1, 0.1, 0.1], metrics=EXTREME), "max")
    assert isinstance(flat.failure(), fw.Undefined)
    single = scoring([1, 2], folds=fw.holdout(4, test_share=0.5, seed=0).unwrap())
    assert "Evaluation" in str(fw.mean_interval(Success(single), "mae").failure())


def test_holm_runs_over_all_pairs_as_in_statsmodels():
    noise = np.random.default_rng(0).uniform(size=(5, 8))
    runs = {f"model {n}": scoring(row + 0.45 * n) for n, row in enumerate(noise)}
    board = fw.leaderboard(dict(reversed(runs.items())), "mae", goal="minimise").unwrap()
    names = [standing.name for standing in board.standings]
    assert names == sorted(runs, key=lambda name: runs[name].mean("mae").unwrap())
    raw = [
        fw.compare_evaluations(runs[a], runs[b], "mae").unwrap() for a, b in combinations(names, 2)
    ]
    expected = multipletests([each.p_value for each in raw], method="holm")[1][:4]
    shown = [standing.against_best.unwrap() for standing in board.standings[1:]]
    assert [each.p_value for each in shown] == pytest.approx(expected)
    assert board.standings[0].against_best is None
    assert all(each.difference.estimate > 0 for each in shown)
    assert "not shown worse" in str(board)


def test_a_leaderboard_takes_results_keeps_twins_and_escapes_names():
    runs = {
        "<b>": Success(scoring([1, 2, 4])),
        "twin": scoring([1, 2, 4]),
        "low": scoring([0, 2, 1]),
    }
    board = fw.leaderboard(runs, "mae", goal="maximise").unwrap()
    assert [standing.name for standing in board.standings] == ["<b>", "twin", "low"]
    twin = board.standings[1].against_best.unwrap()
    assert (twin.difference.estimate, twin.p_value) == (0, 1)
    assert twin.verdict() == Success(fw.Verdict.NO_WORSE)
    assert "<b>" not in board._repr_html_()
    broken = fw.leaderboard(runs | {"bad": fw.accuracy([], [])}, "mae", goal="maximise")
    assert broken.failure().name == "bad"


def test_an_evaluation_shows_its_intervals():
    plain = scoring([1, 2, 3, 4, 5])
    shown = fw.with_intervals(plain).unwrap()
    assert shown.interval("mae") == fw.mean_interval(plain, "mae")
    made = shown.interval("mae").unwrap()
    assert f"{made.low:.4f} to {made.high:.4f}  rows and folds" in str(shown)
    assert "with_intervals" in str(plain.interval("mae").failure())
