"""Made-up designs on which plain intervals mislead: rare events, long tails, time, and choice.

The constants of the engine were chosen on these. `real_designs` has those that judge them.
"""

from dataclasses import replace
from functools import cache, partial
from itertools import product

import numpy as np
from returns.result import Success
from scipy import special
from scipy.signal import lfilter

import foldwise as fw
from tests.benchmarks.default_designs import METRICS, comparison, design, interval
from tests.benchmarks.family_designs import LARGE, searches
from tests.benchmarks.measuring import Design
from tests.benchmarks.populations import binary, multiclass, numbers
from tests.benchmarks.subgroup_designs import any_flag

RECALL = fw.classification_metric(fw.recall, positive=1)
MAE, MSE = fw.mean_absolute_error, fw.mean_squared_error


def rare_positives(generator, _):
    """The new model misses 8% of the positives that the old one finds, and finds no others."""
    actual, luck = 1 * (generator.random(300) < 0.03), generator.random(300)
    actual[0] = 1
    alarms = generator.random((2, 300)) < 0.02
    new, old = np.where(actual, [luck < 0.67, luck < 0.75], alarms).astype(int)
    yield "compare, recall", fw.compare(RECALL, actual, new, old), -0.08


def rare_zeros(rows, generator, _):
    """The new model is a little better on most items, and scores 0 on 3% of them."""
    old = generator.uniform(0.75, 0.95, rows)
    new = (old + generator.uniform(0, 0.04, rows)) * (generator.random(rows) > 0.03)
    yield "mean_of", fw.mean_of(new), 0.87 * 0.97
    made = fw.compare_means(new, old).map(partial(replace, goal="maximise"))
    yield "compare_means", made, 0.87 * 0.97 - 0.85


@cache
def reciprocal_ranks():
    grades, first, second = searches(3, np.random.default_rng(0), LARGE // 4)
    second = second + np.random.default_rng(1).normal(size=second.shape) * 0.7
    metric = fw.mean_reciprocal_rank(if_none_relevant="zero")
    gap = metric(grades, second).unwrap() - metric(grades, first).unwrap()
    return metric, (grades, second, first), gap


def few_queries(generator, _):
    metric, columns, gap = reciprocal_ranks()
    rows = generator.integers(len(columns[0]), size=25)
    yield "compare, MRR", fw.compare(metric, *(each[rows] for each in columns)), gap


def turned(label, metric, columns, truths, **options):
    """The worse model first, as a gate meets it."""
    yield from comparison(
        f"compare, {label}", metric, [columns[i] for i in (0, 2, 1)], truths[::-1], **options
    )


@cache
def rare_population(auc):
    return binary(share=0.02, auc=auc)


def down_sampled(auc, negatives, generator, _):
    """Fifty positives and some of the negatives, each weighted to stand for the rest."""
    population = rare_population(auc)
    classes = [np.flatnonzero(population.actual == label) for label in (1, 0)]
    sizes = generator.multinomial(50 + negatives, np.array([50, negatives]) / (50 + negatives))
    rows = np.concatenate([generator.choice(*each) for each in zip(classes, sizes, strict=True)])
    weights = np.repeat([len(classes[0]) / 50, len(classes[1]) / negatives], sizes)
    for label in ("precision", "F1", "accuracy", "average precision", "AUC", "Brier"):
        metric, kind = METRICS[label]
        made = fw.confidence_interval(metric, *population.columns(kind, rows)[:2], weights=weights)
        yield f"weighted {label}", made, population.truths(metric, kind)[0]


def never_varies(generator, seed):
    """A plain function on a sample that seldom has a mistake. A refusal here is right."""

    def right(actual, predicted):
        return Success(float(np.mean(np.equal(actual, predicted))))

    predicted = generator.random(30) < 0.99
    made = fw.confidence_interval(right, np.ones(30, bool), predicted, resamples=100, seed=seed)
    yield "a plain function", made, 0.99


def streaks(generator, memory, *shape):
    """Errors of variance 1. A whole `memory` is the overlap of forecasts that many steps ahead."""
    shocks = generator.normal(size=(*shape[:-1], shape[-1] + 200))
    if memory >= 1:
        return lfilter(np.ones(memory) / memory**0.5, [1], shocks)[..., 200:]
    return lfilter([(1 - memory**2) ** 0.5], [1, -memory], shocks)[..., 200:]


def in_time(memory, times, generator, _):
    first, second = streaks(generator, memory, 2, times)
    zeros, options = np.zeros(times), {"times": np.arange(times)}
    for name, metric, truth in (
        ("MAE", MAE, (2 / np.pi) ** 0.5),
        ("MSE", MSE, 1),
        ("bias", fw.mean_signed_error, 0),
        ("median error", fw.median_absolute_error, special.ndtri(0.75)),
    ):
        yield name, fw.confidence_interval(metric, zeros, first, **options), truth
    yield (
        "accuracy",
        fw.confidence_interval(fw.accuracy, zeros < 1, first < 1, **options),
        special.ndtr(1),
    )
    yield "compare, MAE", fw.compare(MAE, zeros, first, second, **options), 0
    yield "compare, MSE", fw.compare(MSE, zeros, first, second, **options), 0


def resampled_in_time(memory, generator, seed):
    first, second = streaks(generator, memory, 2, 100)
    options = {"times": np.arange(100), "resamples": 50, "seed": seed}
    own, zeros = METRICS["a plain function"][0], np.zeros(100)
    yield (
        "a plain function",
        fw.confidence_interval(own, zeros, first, **options),
        (2 / np.pi) ** 0.5,
    )
    yield "compare, a plain function", fw.compare(own, zeros, first, second, **options), 0


def backtests(errors, horizon, step):
    """Each forecaster's errors come as a table with a line a series. The truth is always 0."""
    series, times = np.divmod(np.arange(errors[0].size), errors[0].shape[1])
    folds = fw.rolling_origin(times, horizon=horizon, step=step, initial=10, series=series).unwrap()
    zeros, echo = np.zeros(len(times)), lambda *_: Success(Success)
    return [fw.evaluate(echo, it.ravel(), zeros, folds, {"MAE": MAE}).unwrap() for it in errors]


def folds_in_time(memory, series, generator, _):
    first, second = backtests(streaks(generator, memory, 2, series, 106), horizon=16, step=8)
    yield "mean_interval", fw.mean_interval(first, "MAE"), (2 / np.pi) ** 0.5
    yield "compare_evaluations", fw.compare_evaluations(first, second, "MAE"), 0
    if series > 1:
        yield "flags by series", fw.subgroup_report(first, "MAE", "series").map(any_flag), 0


def winner(models, generator, _):
    """All are right 80% of the time. Only the best one's interval is looked at."""
    marks = generator.random((models, 200)) < 0.8
    reports = {str(n): fw.item_report({"m": it}, goal="maximise") for n, it in enumerate(marks)}
    standings = fw.leaderboard(reports, "m").unwrap().standings
    yield "the winner", standings[0].interval, 0.8
    tests = [each.against_best.unwrap() for each in standings[1:]]
    yield "leaderboard, the least p", Success(min(tests, key=lambda test: test.p_value)), 0


def judged(accuracy, agreement, marked, generator, _):
    """A lenient judge of 1,000 items, who copies the true mark so often, and else says 1 mostly."""
    truth = generator.random((2, 1000)) < accuracy
    copies, guesses = generator.random((2, 2, 1000))
    judge = np.where(copies < agreement, truth, guesses < accuracy / 2 + 0.45)
    marks = np.where(np.arange(1000) < marked, truth, np.nan)
    yield "mean_of, with a proxy", fw.mean_of(marks[0], proxy=judge[0]), accuracy
    yield "compare_means, with proxies", fw.compare_means(*marks, proxy=tuple(judge)), 0


def judged_amounts(correlation, marked, generator, _):
    truth, noise = generator.normal(size=(2, 1000))
    judge = 1 + correlation * truth + (1 - correlation**2) ** 0.5 * noise
    marks = np.where(np.arange(1000) < marked, truth, np.nan)
    yield "mean_of, with a proxy", fw.mean_of(marks, proxy=judge), 0


def tasks(rates, sizes, generator, _):
    """A fixed number of items from each task. The mean of the tasks counts each alike."""
    task, rates = np.repeat(np.arange(len(sizes)), sizes), np.array(rates)
    first, second = generator.random((2, len(task))) < rates[task]
    weights = 1 / np.array(sizes)[task]
    yield "mean of items", fw.mean_of(first, strata=task), rates[task].mean()
    yield "mean of tasks", fw.mean_of(first, strata=task, weights=weights), rates.mean()
    yield "compare_means", fw.compare_means(first, second, strata=task, weights=weights), 0
    twice = {"strata": task.repeat(2), "groups": np.arange(len(task)).repeat(2)}
    yield "mean of items, in groups", fw.mean_of(first.repeat(2), **twice), rates[task].mean()


def wilder(degrees, rows, generator, _):
    """The new model's errors are mostly smaller, but follow Student's t, and square to more."""
    old = generator.normal(size=rows)
    new = generator.standard_t(degrees, rows) * (1.1 * (degrees - 2) / degrees) ** 0.5
    yield "compare, MSE", fw.compare(MSE, np.zeros(rows), new, old), 0.1


def long_tails():
    for noise, rows in product(("t(5)", "lognormal"), (200, 2000)):
        yield design(interval, noise, numbers, rows, ["MAE", "MSE", "R²"], noise=noise)
        yield design(
            turned, f"{noise}, compared", numbers, rows, ["MAE", "MSE"], noise=noise, worse=0.2
        )
    for degrees, rows in product((3, 5), (200, 2000)):
        yield Design(f"only one has t({degrees}), {rows} rows", partial(wilder, degrees, rows))
    yield design(turned, "normal, compared", numbers, 200, ["MAE", "MSE"], worse=0.2)
    yield design(interval, "a weak model", numbers, 200, ["R²"], r2=0.03)


STUDIES = {
    "rare": [
        Design("3% positives, 300 rows", rare_positives),
        *(Design(f"3% zeros, {rows} items", partial(rare_zeros, rows)) for rows in (30, 200)),
        Design("25 queries", few_queries),
        design(turned, "nine positives", binary, 300, ["AUC"], share=0.03, auc=0.93, worse=0.3),
        design(
            turned, "near-perfect", binary, 100, ["log loss", "Brier", "F1"], auc=0.995, worse=0.3
        ),
        design(
            turned,
            "10 classes",
            multiclass,
            100,
            ["multiclass log loss"],
            classes=10,
            lead=3.5,
            worse=0.2,
        ),
        *(
            Design(f"AUC {auc}, {count} negatives", partial(down_sampled, auc, count))
            for auc, count in product((0.9, 0.999), (50, 250))
        ),
    ],
    "no_spread": [Design("99% right, 30 rows", never_varies)],
    "long_tails": list(long_tails()),
    "time": [
        *(
            Design(f"memory {memory}, {times} times", partial(in_time, memory, times))
            for memory, times in product((0, 0.5, 0.9, 8), (24, 100, 500))
        ),
        *(Design(f"memory {it}, resampled", partial(resampled_in_time, it)) for it in (0, 0.8)),
    ],
    "folds_in_time": [
        Design(f"memory {memory}, {series} series", partial(folds_in_time, memory, series))
        for memory, series in product((0, 0.8, 0.95), (1, 8))
    ],
    "winners": [Design(f"{count} equal models", partial(winner, count)) for count in (5, 20, 100)],
    "proxies": [
        *(
            Design("accuracy {}, agreement {}, {} marks".format(*it), partial(judged, *it))
            for it in product((0.6, 0.95), (0, 0.8, 0.97), (30, 200))
        ),
        *(
            Design("correlation {}, {} marks".format(*it), partial(judged_amounts, *it))
            for it in product((0, 0.8), (12, 100))
        ),
    ],
    "strata": [
        Design(
            f"{len(sizes)} tasks, rates {rates[:3]}, sizes {sizes[:3]}",
            partial(tasks, rates, sizes),
        )
        for rates, sizes in (
            ((0.1, 0.5, 0.95), (100, 100, 100)),
            ((0.9, 0.97, 0.99), (20, 50, 300)),
            ((0.02, 0.98), (30, 60)),
            ((0.3, 0.6, 0.9) * 10, (4,) * 30),
        )
    ],
}
