"""A report goes wherever an evaluation does, and neither forgets what it was told."""

import traceback
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold

import foldwise as fw

RNG = np.random.default_rng(0)
ROWS = 240
GROUPS = np.arange(ROWS) // 8
Y = RNG.normal(size=ROWS) + RNG.normal(size=30)[GROUPS] * 2
OLD, NEW = (Y + RNG.normal(size=ROWS) * it + RNG.normal(size=30)[GROUPS] for it in (1.0, 0.6))
MAE = {"MAE": fw.mean_absolute_error}
IDS = np.array([f"item {number}" for number in range(ROWS)])
FACTS = [{}, {"groups": GROUPS}, {"strata": GROUPS % 3}, {"times": np.arange(ROWS) // 2}]


def report(predicted, **facts):
    return fw.metric_report(MAE, Y, predicted, **facts).unwrap()


def run(folds, **options):
    return fw.evaluate(fw.predict_mean, Y, Y, folds, MAE, **options).unwrap()


@pytest.fixture
def reload(tmp_path):
    def again(judged):
        fw.save_evaluation(judged, tmp_path / "run").unwrap()
        return fw.load_evaluation(tmp_path / "run").unwrap()

    return again


@pytest.mark.parametrize("facts", FACTS)
def test_reports_get_the_interval_and_the_test_of_a_test_set(facts, reload):
    interval = fw.confidence_interval(fw.mean_absolute_error, Y, NEW, **facts).unwrap()
    test = fw.compare(fw.mean_absolute_error, Y, NEW, OLD, **facts).unwrap()
    told_later = fw.with_intervals(report(NEW), **facts).unwrap()
    for new in (report(NEW, **facts), told_later, reload(report(NEW, **facts)), reload(told_later)):
        assert fw.mean_interval(new, "MAE").unwrap() == interval
        assert new.summary().to_dict()["low"] == [interval.low]
        # What one of the two knows holds for both.
        assert fw.compare_evaluations(new, report(OLD), "MAE").unwrap() == test
        turned = fw.compare_evaluations(report(OLD), new, "MAE").unwrap()
        assert turned.p_value == pytest.approx(test.p_value)


def test_groups_reach_the_subgroups_and_the_page(reload):
    kept = fw.with_intervals(report(NEW), groups=GROUPS).unwrap()
    asked = fw.subgroup_report(report(NEW), "MAE", GROUPS % 2, groups=GROUPS).unwrap()
    assert asked != fw.subgroup_report(report(NEW), "MAE", GROUPS % 2).unwrap()
    assert fw.subgroup_report(kept, "MAE", GROUPS % 2).unwrap() == asked
    assert fw.subgroup_report(reload(kept), "MAE", GROUPS % 2).unwrap() == asked
    assert fw.html_report(reload(kept)) == fw.html_report(report(NEW), groups=GROUPS)


def test_folds_keep_their_groups_in_lists_slices_files_and_from_scikit_learn(reload):
    folds = fw.group_k_fold(GROUPS, 4).unwrap()
    foreign = fw.from_splitter(GroupKFold(4), Y, groups=GROUPS).unwrap()
    for each in (list(folds), folds[1:], reload(run(folds)).folds, list(foreign), folds[:1]):
        bare = [fw.Fold(fold.train, fold.test) for fold in each]
        told = fw.mean_interval(run(bare), "MAE", groups=GROUPS).unwrap()
        assert fw.mean_interval(run(each), "MAE").unwrap() == told
        assert fw.with_intervals(run(bare), groups=GROUPS).unwrap().interval("MAE").unwrap() == told


def test_one_fold_is_a_test_set():
    held = run(fw.holdout(ROWS, test_share=0.5, seed=0).unwrap())
    rows = held.out_of_fold().unwrap()
    expected = fw.confidence_interval(fw.mean_absolute_error, rows.actual, rows.predicted)
    assert fw.with_intervals(held).unwrap().interval("MAE") == expected
    assert "resamples" in str(fw.with_intervals(held, resamples=-5).failure())


def test_rows_are_paired_by_id_in_any_order():
    order = RNG.permutation(ROWS)
    shuffled = fw.metric_report(MAE, Y[order], OLD[order], ids=IDS[order], groups=GROUPS[order])
    made = fw.compare_evaluations(report(NEW, ids=IDS), shuffled.unwrap(), "MAE").unwrap()
    expected = fw.compare(fw.mean_absolute_error, Y, NEW, OLD, groups=GROUPS).unwrap()
    assert made.p_value == pytest.approx(expected.p_value)
    assert made.difference.low == pytest.approx(expected.difference.low)


def test_evaluations_are_paired_by_id_too():
    order, fold_of = RNG.permutation(ROWS), np.arange(ROWS) % 4

    def line(rows):
        folds = fw.folds_from_ids(fold_of[rows]).unwrap()
        return fw.evaluate(fw.linear_regression, NEW[rows], Y[rows], folds, MAE, ids=IDS[rows])

    mean = run(fw.folds_from_ids(fold_of).unwrap(), ids=IDS)
    straight, shuffled = (
        fw.compare_evaluations(mean, line(rows).unwrap(), "MAE").unwrap().difference
        for rows in (np.arange(ROWS), order)
    )
    assert (shuffled.low, shuffled.high) == pytest.approx((straight.low, straight.high))


def test_ids_that_do_not_match_fail_and_the_first_is_named():
    other = np.where(np.isin(np.arange(ROWS), [7, 9]), np.char.add(IDS, "!"), IDS)
    problem = fw.compare_evaluations(report(NEW, ids=IDS), report(OLD, ids=other), "MAE").failure()
    assert "4 differ, the first being 'item 7'" in str(problem)


def test_evidence_that_disagrees_on_its_groups_is_not_compared():
    one, other = report(NEW, groups=GROUPS), report(OLD, groups=np.arange(ROWS) % 30)
    assert "groups" in str(fw.compare_evaluations(one, other, "MAE").failure())
    renamed = report(OLD, groups=[f"g{29 - it}" for it in GROUPS])
    assert fw.compare_evaluations(one, renamed, "MAE").unwrap().difference.method.endswith("group")


def marks(values, ids, **options):
    return fw.item_report({"passed": values}, goal="maximise", ids=ids, **options).unwrap()


def test_an_item_counts_once_however_many_samples_it_has():
    ids = np.repeat(np.arange(40), RNG.integers(1, 6, 40))
    new, old = RNG.random(len(ids)) < 0.7, RNG.random(40) < 0.4
    means = pd.Series(new).groupby(ids).mean().to_numpy()
    many, once = marks(new, ids), marks(old[::-1], np.arange(40)[::-1])
    assert many.value("passed").unwrap() == pytest.approx(means.mean())
    expected = fw.compare_means(means, old).unwrap().difference
    for first, second, sign in ((many, once, 1), (once, many, -1)):
        gap = fw.compare_evaluations(first, second, "passed").unwrap().difference
        assert gap.estimate == pytest.approx(sign * expected.estimate)
        assert gap.high - gap.low == pytest.approx(expected.high - expected.low)
    order = RNG.permutation(len(ids))
    same = fw.compare_evaluations(many, marks(new[order], ids[order]), "passed").unwrap()
    assert (same.difference.low, same.difference.high, same.p_value) == (0, 0, 1)


@pytest.mark.parametrize("weighted", [False, True])
def test_with_unequal_samples_the_order_of_the_models_changes_nothing(weighted):
    dice, reports = np.random.default_rng(0), {}
    for name, samples in {"once": 1, "five times": 5, "unevenly": dice.integers(1, 6, 30)}.items():
        ids = np.repeat(np.arange(30), samples)
        passed = dice.random(len(ids)) < ids / (30 + 10 * len(reports))
        weights = 1.0 + ids % 3 if weighted else None
        reports[name] = fw.item_report({"m": passed}, goal="maximise", ids=ids, weights=weights)
    boards = (fw.leaderboard(dict(it), "m").unwrap() for it in permutations(reports.items()))
    assert len(set(map(str, boards))) == 1


def test_marks_of_a_guessed_range_take_the_wider_and_need_ids_on_both_sides():
    low, high = RNG.random(30), RNG.random(30) * 3
    made = fw.compare_evaluations(marks(low, None), marks(high, None), "passed").unwrap()
    assert made.difference == fw.compare_means(low, high).unwrap().difference
    half = fw.compare_evaluations(marks(low, range(30)), marks(high, None), "passed")
    assert "ids" in str(half.failure())


@pytest.mark.parametrize(
    ("columns", "options", "said"),
    [
        ([1, 0], {}, "marks must map"),
        ({"a": [1, None]}, {}, "a"),
        ({"a": [1, 0], "b": [1]}, {}, "b"),
        ({"a": [1, 7]}, {"bounds": (0, 5)}, "outside the bounds"),
        ({"a": [1, 0]}, {"ids": ["x"]}, "ids"),
        ({"a": []}, {}, "a"),
        ({"a": [1, 0]}, {"proxy": {"b": [1, 0]}}, "proxy"),
    ],
)
def test_bad_marks_fail(columns, options, said):
    assert said in str(fw.item_report(columns, goal="maximise", **options).failure())


def test_every_kind_of_report_comes_back_whole(reload):
    labels, scores = (Y > 0).astype(int), 1 / (1 + np.exp(-NEW))
    three = np.digitize(Y, [-1, 1])
    reports = [
        fw.binary_report(labels, (NEW > 0).astype(int), positive=1, scores=scores, ids=IDS),
        fw.multiclass_report(three, np.digitize(NEW, [-1, 1]), weights=1 + GROUPS),
        fw.regression_report(pd.Series(Y, IDS), NEW, groups=GROUPS),
        fw.item_report({"a": labels, "b": OLD}, goal="minimise", strata=three),
        fw.item_report(
            {"a": np.where(GROUPS % 4, np.nan, labels)}, goal=None, proxy={"a": RNG.random(ROWS)}
        ),
    ]
    for live in map(fw.or_raise, reports):
        loaded = reload(live)
        assert loaded == live
        assert loaded.summary() == live.summary()
        assert loaded.predictions() == live.predictions()
    stray = pd.Series(GROUPS, IDS[::-1])
    loaded = reload(reports[2].unwrap())
    assert "another order" in str(fw.with_intervals(loaded, groups=stray).failure())


def test_a_file_knows_its_metrics_settings(reload):
    truth, ranked = [{"a"}, {"b"}] * 10, [["a", "b"]] * 20
    deep, shallow = (
        reload(fw.metric_report({"recall": fw.recall_at(k)}, truth, ranked).unwrap())
        for k in (2, 1)
    )
    assert "metric 'recall'" in str(fw.compare_evaluations(deep, shallow, "recall").failure())


def test_ones_own_metric_is_asked_for_and_never_done_without(reload):
    def own(actual, predicted):
        return fw.mean_absolute_error(actual, predicted)

    folds = fw.k_fold(ROWS, 4, seed=0).unwrap()
    mean, line = (
        reload(fw.evaluate(trainer, NEW, Y, folds, {"own": own}).unwrap())
        for trainer in (fw.predict_mean, fw.linear_regression)
    )
    assert "metrics={'own'" in str(fw.mean_interval(mean, "own").failure())
    assert "metrics={'own'" in str(fw.compare_evaluations(mean, line, "own").failure())


def test_predictions_have_ids_times_series_and_horizons():
    days = np.tile(np.arange("2026-01-01", "2026-01-05", dtype="datetime64[D]"), 2)
    shops = ["a"] * 4 + ["b"] * 4
    folds = fw.rolling_origin(days, horizon=2, step=2, series=shops).unwrap()
    made = fw.evaluate(fw.predict_mean, Y[:8], Y[:8], list(folds), MAE, ids=IDS[:8]).unwrap()
    columns = made.predictions().unwrap()
    assert columns["id"] == ["item 2", "item 3", "item 6", "item 7"]
    assert [str(day)[:10] for day in columns["time"]] == ["2026-01-03", "2026-01-04"] * 2
    assert (columns["series"], columns["horizon"]) == (["a", "a", "b", "b"], [1, 2, 1, 2])


def test_a_leaderboards_verdicts_p_values_and_intervals_agree():
    verdicts = set()
    for seed in range(25):
        rng = np.random.default_rng(seed)
        models = {str(it): report(Y + rng.normal(size=ROWS) * it) for it in (1, 1.1, 1.2, 1.3)}
        board = fw.leaderboard(models, "MAE").unwrap()
        for standing, word in zip(board.standings[1:], board.to_dict()["verdict"][1:], strict=True):
            test = standing.against_best.unwrap()
            is_worse = test.verdict().unwrap() is fw.Verdict.WORSE
            assert is_worse == (word == "worse") == (test.p_value <= 0.05)
            assert is_worse == (test.difference.low > 0)
            verdicts.add(word)
    assert verdicts == {"worse", "not shown worse"}


def test_the_winner_of_equals_has_bonferronis_end_on_its_flattered_side():
    models = {str(it): report(Y + RNG.permutation(NEW - Y)) for it in range(4)}
    best = fw.leaderboard(models, "MAE").unwrap().standings[0]
    usual, strict = (
        fw.mean_interval(models[best.name], "MAE", level=it).unwrap() for it in (0.95, 0.9875)
    )
    made = best.interval.unwrap()
    assert (made.low, made.high) == pytest.approx((usual.low, strict.high))


def test_a_notebook_shows_the_sentence_as_text():
    test = fw.Comparison(fw.Interval(1, 0.5, 2, 0.95, "any"), 3, 0.01, "any", "<b>", "old")
    assert "for &lt;b&gt; than for old" in test._repr_html_()
    assert "1.0000 (95% interval 0.5000 to 2.0000, any)" in test.difference._repr_html_()


def test_or_raise_ends_the_traceback_with_the_sentence():
    result = fw.accuracy([1, 0], [1])
    with pytest.raises(fw.LengthMismatch) as raised:
        fw.or_raise(result)
    assert traceback.format_exception(raised.value)[-1].endswith(f"{result.failure()}\n")
    assert result.failure().__traceback__ is None
