import numpy as np
import pytest
from returns.result import Success

import foldwise as fw
from foldwise.metrics.core.traits import declare
from tests.evaluation.helpers import MAE, Recording, echo, halves, raising_without

CONSTANTS = {"low": fw.predict_constant(0), "high": fw.predict_constant(10)}


def in_halves(rows):
    return fw.k_fold_sequential(len(rows), 2)


def search(candidates=CONSTANTS, goal="minimise", split=in_halves, metric=fw.mean_absolute_error):
    return fw.best_of(candidates, metric, goal=goal, split=split)


def choices(trainer, y, x=None, **keywords):
    evaluation = fw.evaluate(trainer, x or range(len(y)), y, halves(len(y)), MAE, **keywords)
    return evaluation.map(lambda made: [result.choices for result in made.results])


def test_each_outer_fold_chooses_on_its_own_training_rows():
    y = [1, 1, 8, 8]
    assert choices(search(), y).unwrap() == [(fw.Choice("high", 2),), (fw.Choice("low", 1),)]
    assert choices(search(goal="maximise"), y).unwrap()[0] == (fw.Choice("low", 8),)
    assert choices(search(), [5] * 4).unwrap()[0] == (fw.Choice("low", 5),)


def test_choices_show_through_combinators_outermost_first():
    trainer = fw.map_predictions(fw.fill_gaps(search({"inner": search()})), list)
    assert choices(trainer, [9] * 8).unwrap()[0] == (fw.Choice("inner", 1), fw.Choice("high", 1))


def test_fit_weights_weigh_the_inner_scores():
    context = fw.RowContext(weights=[1, 9] * 4)
    assert choices(search(), [0, 10] * 4, context=context).unwrap()[0] == (fw.Choice("high", 1),)
    unweighable = search(metric=lambda actual, predicted: Success(0))
    assert "weights" in str(choices(unweighable, [0] * 8, context=context).failure())


def test_groups_reach_the_inner_folds():
    inner, context = Recording(), fw.RowContext(groups=list("zzzzabab"))
    grouped = search({"only": inner}, split=lambda rows: fw.leave_one_group_out(rows.groups))
    fw.evaluate(grouped, range(8), range(8), halves(8)[:1], MAE, context=context).unwrap()
    assert [x for x, _, _ in inner.calls] == [[5, 7], [4, 6], [4, 5, 6, 7]]
    assert inner.calls[0][2].groups == ["b", "b"]
    assert choices(grouped, range(8)).failure().cause.argument == "context"
    holed = fw.RowContext(groups=[*"zzzzab", None, "b"])
    assert choices(grouped, range(8), context=holed).failure().cause.row == 6


def test_times_reach_the_inner_folds():
    inner, context = Recording(), fw.RowContext(times=[0, 0, 0, 30, 10, 20])
    forward = search({"only": inner}, split=lambda rows: fw.timestamp_split(rows.times, 2))
    fw.evaluate(forward, range(6), range(6), halves(6)[:1], MAE, context=context).unwrap()
    assert [x for x, _, _ in inner.calls] == [[4], [4, 5], [3, 4, 5]]


def test_a_failing_candidate_is_named_and_not_passed_over():
    trainer = search(CONSTANTS | {"broken": raising_without(0, ValueError("no"))})
    assert choices(trainer, range(8)).failure().cause.name == "broken"


def test_a_mistyped_positive_label_does_not_crown_the_first_candidate():
    trainer = search({"only": echo}, metric=fw.classification_metric(fw.f1_score, positive="Yes"))
    assert trainer(["yes", "no"] * 2, ["yes", "no"] * 2).failure().label == "Yes"


@pytest.mark.parametrize(("name", "junk"), [("candidates", {}), ("goal", "max"), ("metric", "f1")])
def test_bad_settings_fail(name, junk):
    assert search(**{name: junk})(range(4), range(4)).failure().argument == name


def test_a_threshold_is_tuned_without_the_test_rows():
    def scorer(x, y):
        return Success(lambda rows: fw.class_scores([[99, row] for row in rows], classes=[0, 1]))

    tuned = fw.tune_threshold(scorer, fw.f1_score, positive=1, goal="maximise", split=in_halves)
    x, y = [1, 2, 3, 4, 1, 2, 3, 4], [0, 0, 0, 1, 0, 1, 0, 1]
    evaluation = fw.evaluate(tuned, x, y, halves(8), MAE).unwrap()
    assert [each.choices for each in evaluation.results] == [
        (fw.Choice(2, 0.8),),
        (fw.Choice(4, 1),),
    ]
    assert list(evaluation.out_of_fold().unwrap().predicted) == [0, 1, 1, 1, 0, 0, 0, 1]
    unscored = fw.tune_threshold(echo, fw.f1_score, positive=1, goal="maximise", split=in_halves)
    assert "needs scores" in str(unscored(x, y).failure())


def test_on_noise_selection_inside_the_fold_scores_at_chance():
    x, y = np.random.RandomState(0).normal(size=(100, 5000)), np.arange(100) % 2

    def select(x, y):
        best = np.argsort(-np.abs(x[y == 1].mean(axis=0) - x[y == 0].mean(axis=0)))[:30]
        return Success(lambda rows: Success(rows[:, best]))

    model = fw.map_predictions(fw.linear_regression, lambda made: (made > 0.5).astype(int))
    folds = fw.stratified_k_fold(y, 5, seed=0).unwrap()
    honest = fw.cross_validate(fw.preprocess(select, model), x, y, folds, fw.accuracy)
    leaky = fw.cross_validate(model, select(x, y).unwrap()(x).unwrap(), y, folds, fw.accuracy)
    assert np.mean(honest.unwrap()) == pytest.approx(0.5, abs=0.15)  # Three standard errors.
    assert np.mean(leaky.unwrap()) > 0.8


def test_the_goal_is_the_metrics_own_unless_the_caller_gives_another():
    def error(actual, predicted):
        return fw.mean_absolute_error(actual, predicted)

    def choice(**settings):
        trainer = fw.best_of(CONSTANTS, error, split=in_halves, **settings)
        return trainer(range(4), [1] * 4).map(lambda predictor: fw.choices_of(predictor)[0])

    assert choice().failure().argument == "goal"
    error = declare(goal="minimise")(error)
    assert (choice().unwrap().chosen, choice().unwrap().notes) == ("low", ())
    assert choice(goal="maximize").unwrap().chosen == "high"
    assert "A lower error is better" in repr(choice(goal="maximize").unwrap())


def test_a_formula_gives_its_goal_to_the_threshold():
    def scorer(x, y):
        return Success(lambda rows: fw.class_scores([[99, row] for row in rows], classes=[0, 1]))

    def choice(formula, **settings):
        tuned = fw.tune_threshold(scorer, formula, positive=1, split=in_halves, **settings)
        return tuned([1, 2, 3, 4], [0, 0, 1, 1]).map(lambda made: fw.choices_of(made)[0])

    mistakes = declare(goal="minimise")(lambda m: m.false_positive + m.false_negative)
    assert choice(mistakes).unwrap() == fw.Choice(3, 0)
    assert choice(mistakes, goal="maximise").unwrap().notes
    assert choice(lambda matrix: 0).failure().argument == "goal"
    assert choice("f1").failure().argument == "formula"


def test_a_metrics_own_bad_setting_is_reported_before_a_missing_goal():
    trainer = fw.best_of(CONSTANTS, fw.pinball_loss(quantile=7), split=in_halves)
    assert trainer(range(4), range(4)).failure().argument == "quantile"
