"""How often each interval holds the truth, and each test raises a false alarm.

Run `python -m tests.benchmarks.simulation [--trials N] [STUDY ...]`. Trial t draws from seed t, and
the truth of every design is known in closed form.
"""

import argparse
from collections import defaultdict

import numpy as np
from joblib import Parallel, delayed
from scipy import stats

import foldwise as fw

RESAMPLES = 999
F1 = fw.classification_metric(fw.f1_score, positive=1)
RECALL = fw.classification_metric(fw.recall, positive=1)
AUC = fw.plain_score_metric(fw.roc_auc, positive=1)
MSE = {"mse": fw.mean_squared_error}


def covers(result, truth):
    """`None` stands for a refusal, which is counted apart."""
    return (
        result.map(lambda made: getattr(made, "difference", made))
        .map(lambda interval: bool(interval.low <= truth <= interval.high))
        .value_or(None)
    )


def alarms(result):
    return result.map(lambda made: made.p_value <= 0.05).value_or(None)


def shift_for(auc):
    """Normal scores of unit variance have this AUC when the classes lie this far apart."""
    return 2**0.5 * stats.norm.ppf(auc)


def classification(generator, seed):
    """240 rows, about half positive, AUC 0.8; labels are cut midway between the classes."""
    shift = shift_for(0.8)
    actual = generator.integers(2, size=240)
    scores = shift * actual + generator.normal(size=240)
    predicted, rate = (scores > shift / 2).astype(int), stats.norm.cdf(shift / 2)
    for method in ("wilson", "clopper-pearson"):
        for name, metric in (("accuracy", fw.accuracy), ("recall", RECALL)):
            yield (
                f"{name}, {method}",
                covers(fw.rate_interval(metric, actual, predicted, method=method), rate),
            )
    for method in ("delong", "logit"):
        yield (
            f"AUC, {method}",
            covers(fw.roc_auc_interval(actual, scores, positive=1, method=method), 0.8),
        )
    for method in ("percentile", "bca"):
        settings = {"resamples": RESAMPLES, "seed": seed, "method": method}
        yield (
            f"F1, {method} bootstrap",
            covers(fw.bootstrap(F1, actual, predicted, **settings), rate),
        )
        yield f"AUC, {method} bootstrap", covers(fw.bootstrap(AUC, actual, scores, **settings), 0.8)
    stratified = fw.bootstrap(AUC, actual, scores, resamples=RESAMPLES, seed=seed, stratified=True)
    yield "AUC, stratified bootstrap", covers(stratified, 0.8)


def regression(generator, seed):
    """200 normal errors; then 100 groups of 4 errors that share half their variance."""
    truth, settings = (2 / np.pi) ** 0.5, {"resamples": RESAMPLES, "seed": seed}
    errors, zeros = generator.normal(size=200), np.zeros(400)
    for method in ("percentile", "bca"):
        made = fw.bootstrap(fw.mean_absolute_error, zeros[:200], errors, method=method, **settings)
        yield f"MAE, {method} bootstrap", covers(made, truth)
    groups = np.repeat(np.arange(100), 4)
    clustered = (generator.normal(size=100)[groups] + generator.normal(size=400)) / 2**0.5
    for name, given in (("group", groups), ("plain", None)):
        made = fw.bootstrap(fw.mean_absolute_error, zeros, clustered, groups=given, **settings)
        yield f"MAE of clustered rows, {name} bootstrap", covers(made, truth)


def rare_class(generator, seed):
    """20 positives in 200 rows, AUC 0.95."""
    actual = np.repeat([1, 0], [20, 180])
    scores = shift_for(0.95) * actual + generator.normal(size=200)
    for method in ("delong", "logit"):
        yield (
            f"AUC, {method}",
            covers(fw.roc_auc_interval(actual, scores, positive=1, method=method), 0.95),
        )
    for method in ("percentile", "bca"):
        made = fw.bootstrap(
            AUC, actual, scores, resamples=RESAMPLES, seed=seed, method=method, stratified=True
        )
        yield f"AUC, stratified {method} bootstrap", covers(made, 0.95)


def equal_models(generator, seed):
    """Two models of AUC 0.8, with correlated scores, on 240 rows; and one that is pure noise."""
    shift, actual = shift_for(0.8), generator.integers(2, size=240)
    shared, *own = generator.normal(size=(4, 240))
    scores = [shift * actual + (shared + each) / 2**0.5 for each in own[:2]]
    labels = [(each > shift / 2).astype(int) for each in scores]
    settings = {"resamples": RESAMPLES, "seed": seed}
    tests = {
        "paired DeLong": fw.compare_roc_auc(actual, *scores, positive=1),
        "McNemar": fw.compare_accuracy(actual, *labels),
        "paired bootstrap of AUC": fw.paired_bootstrap(AUC, actual, *scores, **settings),
        "paired bootstrap of F1": fw.paired_bootstrap(F1, actual, *labels, **settings),
    }
    for name, result in tests.items():
        yield f"{name}, coverage", covers(result, 0)
        yield f"{name}, false alarms", alarms(result)
    chance = fw.permutation_test(AUC, actual, own[2], goal="maximise", permutations=199, seed=seed)
    yield "permutation test, false alarms", alarms(chance)


def on_columns(columns):
    return fw.map_inputs(fw.linear_regression, lambda x: x[:, columns])


def cross_validation(generator, seed):
    """Least squares on 5 of 10 equally useful features, 100 rows: 10 folds, once and 5 times."""
    x = generator.normal(size=(100, 10))
    y = x.sum(axis=1) + generator.normal(size=100)
    # With p normal features and n rows, the expected test error is
    # s² (n + 1)(n - 2) / (n (n - p - 2)).
    truth = 6 * 91 * 88 / (90 * 83)
    for repeats in (1, 5):
        folds = fw.repeated(lambda s: fw.k_fold(100, 10, seed=s), seeds=range(repeats)).unwrap()
        runs = [
            fw.evaluate(on_columns(half), x, y, folds, MSE).unwrap()
            for half in (slice(5), slice(5, 10))
        ]
        first, second = (run.scores("mse").unwrap() for run in runs)
        plain, name = stats.ttest_1samp(first, 0).confidence_interval(), f"{repeats} x 10 folds"
        yield f"{name}, corrected interval", covers(fw.mean_interval(runs[0], "mse"), truth)
        yield f"{name}, uncorrected interval", bool(plain.low <= truth <= plain.high)
        yield f"{name}, corrected false alarms", alarms(fw.compare_evaluations(*runs, "mse"))
        yield (
            f"{name}, uncorrected false alarms",
            bool(stats.ttest_rel(first, second).pvalue <= 0.05),
        )


def refitting(generator, seed):
    """Least squares on a useless feature, 60 rows, 3 folds, 39 shuffles."""
    x, y, folds = (
        generator.normal(size=(60, 1)),
        generator.normal(size=60),
        fw.k_fold_sequential(60, 3),
    )
    made = fw.refit_permutation_test(
        fw.linear_regression,
        x,
        y,
        folds.unwrap(),
        fw.mean_squared_error,
        goal="minimise",
        permutations=39,
        seed=seed,
    )
    yield "refit permutation test, false alarms", alarms(made)


def leaderboard(generator, seed):
    """Ten models, each on one of ten equally useful features; 200 rows: any false alarm."""
    x = generator.normal(size=(200, 10))
    y = x.sum(axis=1) + generator.normal(size=200)
    for repeats in (1, 5):
        folds = fw.repeated(lambda s: fw.k_fold(200, 10, seed=s), seeds=range(repeats)).unwrap()
        runs = {str(n): fw.evaluate(on_columns([n]), x, y, folds, MSE).unwrap() for n in range(10)}
        best, *others = fw.leaderboard(runs, "mse", goal="minimise").unwrap().standings
        shown = [fw.compare_evaluations(runs[best.name], runs[each.name], "mse") for each in others]
        least, name = min(each.unwrap().p_value for each in shown), f"{repeats} x 10 folds"
        yield f"{name}, Holm over all pairs", any(alarms(each.against_best) for each in others)
        yield f"{name}, Holm over the pairs shown", least * len(others) <= 0.05
        yield f"{name}, no correction", least <= 0.05


STUDIES = {
    study.__name__: study
    for study in (
        classification,
        regression,
        rare_class,
        equal_models,
        cross_validation,
        refitting,
        leaderboard,
    )
}


def trial(name, seed):
    return list(STUDIES[name](np.random.default_rng([seed, list(STUDIES).index(name)]), seed))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(STUDIES))
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    for name in arguments.studies:
        outcomes = defaultdict(list)
        for results in Parallel(arguments.jobs)(
            delayed(trial)(name, seed) for seed in range(arguments.trials)
        ):
            for method, outcome in results:
                outcomes[method].append(outcome)
        print(f"\n{STUDIES[name].__doc__}\n\n| method | rate | refused |\n|---|---|---|")
        for method, each in outcomes.items():
            answered = [outcome for outcome in each if outcome is not None]
            print(
                f"| {method} | {np.mean(answered):.1%} | {len(each) - len(answered)} |", flush=True
            )


if __name__ == "__main__":
    main()
