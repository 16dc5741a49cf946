"""The default interval of a cross-validated mean, and comparisons whose folds show no variance."""

import numpy as np
import pytest
from returns.result import Success
from scipy import stats

import foldwise as fw
from foldwise.splits.folds import Folds
from tests.inference.test_across_folds import scoring
from tests.reports.test_worst_rows import echoing

ONES, RIGHT = np.ones(200, int), np.tile([1, 1, 1, 0], 50)
IN_ORDER = fw.k_fold_sequential(200, 5).unwrap()


def ends(run, **options):
    made = fw.mean_interval(run, run.names[0], **options).unwrap()
    return made.low, made.high


def notes(run, **options):
    return " ".join(fw.mean_interval(run, run.names[0], **options).unwrap().notes)


def verdict(first, second, **options):
    return fw.compare_evaluations(first, second, "m").unwrap().verdict(**options).unwrap().name


def test_folds_that_agree_leave_the_exact_interval_on_fewer_rows():
    hits, misses = 150 / 1.75, 50 / 1.75
    expected = stats.beta.ppf(0.025, hits, misses + 1), stats.beta.ppf(0.975, hits + 1, misses)
    run = echoing(fw.accuracy, ONES, RIGHT, IN_ORDER)
    assert ends(run) == pytest.approx(expected)
    assert not notes(run)
    assert ends(echoing(fw.accuracy, ONES, ONES)) == pytest.approx((0.025 ** (1.75 / 200), 1))


def test_folds_that_disagree_widen_it_but_not_past_the_range():
    # The scores are 0, 1, 1, 1, 1: variance 0.2, times 1/5 + 1/4, is 0.3².
    run = echoing(fw.accuracy, ONES, 1 * (np.arange(200) >= 40), IN_ORDER)
    assert ends(run) == pytest.approx((0.8 - 1.959964 * 0.3, 1))


def test_the_estimate_is_the_mean_of_the_folds_and_not_the_pooled_score():
    run = echoing(
        fw.root_mean_squared_error, [0] * 4, [1, 1, 7, 7], fw.k_fold_sequential(4, 2).unwrap()
    )
    assert (fw.mean_interval(run, "m").unwrap().estimate, run.pooled("m").unwrap()) == (4, 5)


def test_repeating_the_folds_adds_no_rows():
    once, thrice = (echoing(fw.accuracy, ONES, RIGHT, list(IN_ORDER) * n) for n in (1, 3))
    assert ends(thrice) == pytest.approx(ends(once))


def test_leave_one_out_builds_no_more_folds_for_more_rows(monkeypatch):
    first, second = (
        echoing(fw.accuracy, ONES, each, fw.leave_one_out(200).unwrap()) for each in (RIGHT, ONES)
    )
    built, build = [], Folds._item
    monkeypatch.setattr(Folds, "_item", lambda self, n: built.append(n) or build(self, n))
    low, high = ends(first)
    assert 0.65 < low < 0.67 < 0.82 < high < 0.84
    assert verdict(first, second) == "WORSE"
    assert set(built) <= {0, 199}


def test_rows_that_are_copies_count_as_their_groups():
    groups, right = np.arange(2000) // 10, np.repeat(RIGHT, 10)
    folds, context = fw.k_fold_sequential(2000, 5).unwrap(), fw.RowContext(groups=groups)
    plain, kept = (
        echoing(fw.accuracy, np.ones(2000, int), right, folds, context=each)
        for each in (None, context)
    )
    assert ends(kept) == ends(plain, groups=groups)
    assert ends(kept) == pytest.approx(ends(echoing(fw.accuracy, ONES, RIGHT, IN_ORDER)), abs=0.002)
    assert "only 5 groups" in notes(plain, groups=groups // 40)
    assert "groups" in str(fw.mean_interval(plain, "m", groups=groups[:9]).failure())


def test_repeats_over_few_groups_add_no_degrees_of_freedom():
    folds = list(fw.k_fold_sequential(6, 3).unwrap()) * 5
    first, second = scoring([3, 5, 9], folds=folds), scoring([1, 2, 4], folds=folds)
    made = fw.compare_evaluations(first, second, "mae", groups=list("aabbcc")).unwrap()
    gaps = np.array([2, 3, 5] * 5)
    error = gaps.std(ddof=1) * (1 / 15 + 2 / 4) ** 0.5
    assert made.difference.low <= gaps.mean() - stats.t.ppf(0.975, 2) * error + 1e-9
    assert made.p_value >= 2 * stats.t.sf(gaps.mean() / error, 2) - 1e-9
    assert "only 3 groups" in str(made)


def test_only_folds_that_follow_time_allow_for_streaks():
    def in_time(folds):
        bare = [fw.Fold(each.train, each.test) for each in folds.unwrap()]
        made = fw.mean_interval(echoing(fw.accuracy, ONES, RIGHT, bare), "m").unwrap()
        return "in time" in made.method

    assert in_time(fw.time_series_split(200, 4))
    assert in_time(fw.purged_k_fold(range(200), range(3, 203), 4))
    assert not in_time(fw.k_fold(200, 4, seed=0))
    assert not in_time(
        fw.repeated(lambda s: fw.holdout(200, test_share=0.2, seed=s), seeds=range(3))
    )


def test_a_total_or_an_extreme_rests_on_the_folds_alone_and_says_so():
    def total(actual, predicted):
        return Success(float(np.sum(predicted)))

    errors = np.random.default_rng(0).uniform(size=200)
    for metric in (total, fw.max_error):
        run = echoing(metric, 0 * errors, errors, IN_ORDER)
        scores = run.scores("m").unwrap()
        error = np.std(scores, ddof=1) * (1 / 5 + 1 / 4) ** 0.5
        assert ends(run) == pytest.approx(stats.t.interval(0.95, 4, np.mean(scores), error))
        assert fw.mean_interval(run, "m").unwrap().method == "Nadeau-Bengio"


@pytest.mark.parametrize("folds", [IN_ORDER, fw.holdout(200, test_share=0.5, seed=0).unwrap()])
def test_an_unchanged_model_is_no_worse(folds):
    first, second = (echoing(fw.accuracy, ONES, each, folds) for each in (RIGHT, list(RIGHT)))
    made = fw.compare_evaluations(first, second, "m").unwrap()
    assert (made.difference.estimate, made.p_value, verdict(first, second)) == (0, 1, "NO_WORSE")


def test_equal_scores_from_other_mistakes_show_nothing():
    first, second = (echoing(fw.accuracy, ONES, each, IN_ORDER) for each in (RIGHT, RIGHT[::-1]))
    assert (first.scores("m"), verdict(first, second)) == (second.scores("m"), "UNDECIDED")


@pytest.mark.parametrize(("rows", "expected"), [(200, "WORSE"), (4, "UNDECIDED")])
def test_a_constant_loss_is_shown_by_many_rows_and_not_by_few(rows, expected):
    errors = np.random.default_rng(0).uniform(size=rows)
    old, new = (echoing(fw.mean_absolute_error, 0 * errors, errors + loss) for loss in (0, 0.1))
    assert fw.compare_evaluations(new, old, "m").unwrap().difference.estimate == pytest.approx(0.1)
    assert (verdict(new, old), verdict(new, old, margin=0.5)) == (expected, "NO_WORSE")


def test_folds_that_nearly_agree_are_no_surer_than_their_rows():
    y = np.repeat([1, 0], [105, 98])
    folds = fw.stratified_k_fold(y, 5, seed=0).unwrap()
    runs = {name: echoing(fw.accuracy, y, np.full(203, name), folds) for name in (0, 1)}
    made = fw.compare_evaluations(runs[0], runs[1], "m").unwrap()
    assert made.p_value == pytest.approx(stats.binomtest(105, 203).pvalue, abs=0.06)
    assert verdict(runs[0], runs[1]) == "UNDECIDED"
    assert "not shown worse" in str(fw.leaderboard({"a": runs[0], "b": runs[1]}, "m").unwrap())


def test_one_fold_is_compared_as_a_test_set():
    folds = [fw.Fold(range(100), range(100, 200))]
    first, second = (echoing(fw.accuracy, ONES, each, folds) for each in (RIGHT, ONES))
    expected = fw.compare(fw.accuracy, ONES[100:], RIGHT[100:], ONES[100:])
    assert fw.compare_evaluations(first, second, "m") == expected


@pytest.mark.parametrize(
    "split",
    [
        lambda groups: fw.group_k_fold(groups, 5),
        lambda groups: fw.stratified_group_k_fold(ONES, groups, 5, seed=0),
        fw.leave_one_group_out,
        lambda groups: fw.repeated(
            lambda seed: fw.group_holdout(groups, test_share=0.5, seed=seed), seeds=range(4)
        ),
    ],
)
def test_folds_of_groups_remember_them_also_when_saved(split, tmp_path):
    groups, right = np.arange(200) // 20, np.sort(RIGHT)
    run = echoing(fw.accuracy, ONES, right, split(groups).unwrap())
    told = echoing(fw.accuracy, ONES, right, [fw.Fold(it.train, it.test) for it in run.folds])
    fw.save_evaluation(run, tmp_path / "run").unwrap()
    loaded = fw.load_evaluation(tmp_path / "run", metrics={"m": fw.accuracy}).unwrap()
    by = np.arange(200) % 2
    expected = fw.subgroup_report(told, "m", by, groups=groups)
    assert fw.subgroup_report(run, "m", by) == fw.subgroup_report(loaded, "m", by) == expected
    assert expected != fw.subgroup_report(told, "m", by)


def test_a_loaded_evaluation_borrows_the_metric_of_a_fresh_one(tmp_path):
    old, new = (echoing(fw.accuracy, ONES, each, IN_ORDER) for each in (ONES, RIGHT))
    fw.save_evaluation(old, tmp_path / "old").unwrap()
    loaded = fw.load_evaluation(tmp_path / "old").unwrap()
    assert verdict(new, loaded) == "WORSE"
    assert verdict(loaded, loaded) == "NO_WORSE"
    board = fw.leaderboard({"old": loaded, "new": new}, "m").unwrap()
    assert [each.interval for each in board.standings] == [
        fw.mean_interval(r, "m") for r in (old, new)
    ]
