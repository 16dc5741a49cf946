"""A loaded evaluation does what the saved one did."""

import pickle

import numpy as np
import pandas as pd
import pytest
from returns.result import Failure, Success

import foldwise as fw
from foldwise.metrics.core.traits import declare
from tests.evaluation.helpers import MAE, OWN_MAE, Recording, attached, context_of, echo, halves
from tests.html.pages import page

ROWS = 24
X = np.random.RandomState(0).rand(ROWS, 2)
Y = X @ [3, -1] + np.random.RandomState(1).rand(ROWS)
FOLDS = fw.k_fold(ROWS, 4, seed=0).unwrap()


def run(trainer=fw.linear_regression, folds=FOLDS, metrics=MAE, **keywords):
    return fw.evaluate(trainer, X, Y, folds, metrics, **keywords).unwrap()


def test_all_that_it_holds_comes_back(reloaded):
    search = fw.best_of(
        {"mean": fw.predict_mean, "line": fw.linear_regression},
        fw.max_error,
        goal="minimise",
        split=lambda rows: fw.k_fold(len(rows), 2, seed=0),
    )
    context = fw.RowContext(groups=list("abcdef") * 4, times=np.arange(ROWS).astype("M8[D]"))
    saved = run(search, weights=np.arange(ROWS), context=context, training_scores=True)
    saved = fw.with_intervals(saved).unwrap()
    loaded = reloaded(saved)
    assert loaded == saved
    assert (str(loaded), loaded.to_dict()) == (str(saved), saved.to_dict())
    assert loaded.out_of_fold().unwrap() == saved.out_of_fold().unwrap()
    assert (context_of(loaded).groups, list(context_of(loaded).times)) == (
        context.groups,
        list(context.times),
    )
    assert pickle.loads(pickle.dumps(loaded)) == loaded == reloaded(loaded)


def test_failures_marks_and_notes_come_back(reloaded):
    metrics = {
        "recall": fw.classification_metric(fw.recall, positive=1),
        "raises": lambda actual, predicted: 1 / 0,
        "fails": lambda actual, predicted: Failure(
            fw.PartFailed("batch", (1, "a"), fw.Custom("no"))
        ),
    }
    saved = fw.evaluate(echo, [1, 0, 0, 0], [1, 0, 0, 0], halves(4), metrics).unwrap()
    noted = fw.Interval(0.5, 0, 1, 0.9, "mine", notes=("Too few rows.",))
    intervals = {"recall": Success(noted), "fails": Failure(fw.Undefined("It", "so"))}
    saved = attached(saved, intervals)
    loaded = reloaded(saved)
    assert (loaded, str(loaded), loaded.zero_over_zero("recall")) == (saved, str(saved), Success(1))
    assert "1 / 0" in loaded.results[0].scores["raises"].failure().traceback


def test_traits_come_back_without_the_metric(reloaded):
    mine = declare(goal="minimise", bounds=(0, np.inf))(lambda a, p: fw.mean_absolute_error(a, p))
    line, mean = (
        run(each, metrics={"mine": mine}) for each in (fw.linear_regression, fw.predict_mean)
    )
    board = fw.leaderboard({"mean": reloaded(mean), "line": reloaded(line)}, "mine").unwrap()
    assert [each.name for each in board.standings] == ["line", "mean"]
    assert reloaded(line)._evidence.entries[0].traits == mine.traits


@pytest.mark.parametrize(
    "folds",
    [
        fw.leave_one_out(ROWS),
        fw.time_series_split(ROWS, 4, gap=1, window=3),
        fw.timestamp_split(np.random.RandomState(0).randint(9, size=ROWS), 3),
        fw.purged_k_fold(range(ROWS), range(2, ROWS + 2), 4),
        Success([fw.Fold([0, 5], [1, 2]), fw.Fold([1], [2, 23]), fw.Fold([0, 5], [1, 2])]),
    ],
)
def test_folds_of_every_shape_come_back(folds, reloaded):
    assert reloaded(run(fw.predict_mean, folds.unwrap())).folds == folds.unwrap()


@pytest.mark.parametrize(
    "split",
    [
        fw.leave_one_out,
        lambda n: fw.timestamp_split(np.random.RandomState(0).permutation(n), n - 1),
    ],
    ids=["leave one out", "a fold for each time"],
)
def test_the_file_grows_with_the_rows_and_not_with_their_square(split, path):
    def size(rows):
        y = np.arange(rows)
        fw.save_evaluation(fw.evaluate(echo, y, y, split(rows).unwrap(), MAE).unwrap(), path)
        return path.stat().st_size

    assert size(1000) < 10.5 * size(100)


def test_what_needs_the_metric_says_so_until_it_is_given(reloaded):
    saved, sides = run(metrics=OWN_MAE), ["left", "right"] * 12
    bare, whole = reloaded(saved), reloaded(saved, metrics=OWN_MAE)
    for outcome in (bare.pooled("MAE"), bare.by_subgroup("MAE", sides)):
        assert "metrics={'MAE': ...}" in str(outcome.failure())
    assert whole.pooled("MAE") == saved.pooled("MAE")
    assert whole.by_subgroup("MAE", sides) == saved.by_subgroup("MAE", sides)
    assert bare.with_metric("worst", fw.max_error) == saved.with_metric("worst", fw.max_error)


def test_a_metric_of_ones_own_gets_its_pandas_columns_again(reloaded):
    y = pd.Series([1.0, 2, 4, 8], index=[9, 7, 8, 6])
    metrics = {"mine": lambda actual, predicted: Success((actual - predicted).abs().max())}
    saved = fw.evaluate(echo, y * 2, y, halves(4), metrics).unwrap()
    assert reloaded(saved, metrics=metrics).pooled("mine") == Success(8)


@pytest.mark.parametrize(
    ("metrics", "words"),
    [
        ({"MAE": fw.mean_squared_error}, "does not reproduce"),
        ({"MAE": lambda actual, predicted: 1 / 0}, "ZeroDivisionError"),
        ({"MAE": 3}, "must be a function"),
        ({"new": fw.max_error}, "with_metric"),
        ([fw.max_error], "must map names"),
    ],
)
def test_a_metric_must_be_the_one_that_made_the_scores(metrics, words, path):
    fw.save_evaluation(run(), path).unwrap()
    assert words in str(fw.load_evaluation(path, metrics=metrics).failure())


def test_it_is_compared_with_a_fresh_one_as_the_saved_one_was(reloaded):
    saved, fresh = run(), run(fw.predict_mean)
    old, new = ({"line": each, "mean": fresh} for each in (saved, reloaded(saved)))
    assert fw.compare_evaluations(*new.values(), "MAE").unwrap() == (
        fw.compare_evaluations(*old.values(), "MAE").unwrap()
    )
    assert str(fw.leaderboard(new, "MAE").unwrap()) == str(fw.leaderboard(old, "MAE").unwrap())
    other = run(fw.predict_mean, metrics={"MAE": fw.mean_squared_error})
    for each in (other, reloaded(other)):
        assert "differ in their metric" in str(fw.compare_evaluations(new["line"], each, "MAE"))
    both = fw.compare_evaluations(new["line"], reloaded(fresh), "MAE")
    assert both == fw.compare_evaluations(saved, fresh, "MAE")


def test_the_default_interval_of_ones_own_metric_is_kept_and_any_other_needs_it(reloaded):
    saved = run(metrics=OWN_MAE)
    bare, whole = reloaded(reloaded(saved)), reloaded(saved, metrics=OWN_MAE)
    assert fw.mean_interval(bare, "MAE").unwrap() == fw.mean_interval(saved, "MAE").unwrap()
    narrow = [fw.mean_interval(each, "MAE", level=0.8) for each in (saved, whole, bare)]
    assert narrow[0].unwrap() == narrow[1].unwrap()
    for made in (narrow[2], fw.mean_interval(bare, "MAE", groups=np.arange(ROWS) // 2)):
        assert "metrics={'MAE': ...}" in str(made.failure())


def test_saving_resamples_no_plain_function(path):
    calls = []
    saved = run(metrics={"mine": lambda actual, predicted: Success(len(calls.append(1) or calls))})
    fw.save_evaluation(saved, path).unwrap()
    assert len(calls) == len(FOLDS)


def test_forecasts_keep_their_series_and_horizons(reloaded):
    days, series = np.tile(np.arange(12), 2).astype("M8[D]"), ["north"] * 12 + ["south"] * 12
    folds = fw.rolling_origin(days, horizon=3, step=2, initial=4, series=series).unwrap()
    metrics = {"MASE": fw.mean_absolute_scaled_error()}
    saved = run(fw.predict_mean, folds, metrics)
    loaded = reloaded(saved, metrics=metrics)
    for by in ("horizon", "series"):
        old, new = (fw.subgroup_report(each, "MASE", by).unwrap() for each in (saved, loaded))
        assert new.to_dict() == old.to_dict()
    assert run(fw.predict_mean, loaded.folds, metrics).scores("MASE").unwrap() == (
        saved.scores("MASE").unwrap()
    )


def test_shuffled_folds_lend_no_context_to_another_run(reloaded):
    loaded = reloaded(run(context=fw.RowContext(groups=list("abcdef") * 4, times=range(ROWS))))
    run(trainer := Recording(), loaded.folds)
    assert [context for _, _, context in trainer.calls] == [None] * 4


def test_it_goes_on_the_page_without_its_metric(reloaded):
    source = page({"last week": reloaded(run()), "today": run(fw.predict_mean)}).source
    assert "last week" in source
    assert f"{fw.mean_interval(run(), 'MAE').unwrap().high:.4f}" in source


def test_it_holds_no_features_or_models(path):
    x = ["a secret"] * 4
    saved = fw.evaluate(fw.predict_mean, x, range(4), halves(4), MAE, keep_predictors=True)
    fw.save_evaluation(saved.unwrap(), str(path)).unwrap()
    assert b"secret" not in path.read_bytes()
    assert fw.load_evaluation(str(path)).unwrap().results[0].predictor is None
    assert ".bind()" in str(fw.save_evaluation(saved, path).failure())
