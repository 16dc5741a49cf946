"""Designs for `compare_subgroups`, and for the intervals of calibration and decision curves.

Each row has a standard normal draw, of which it may share a part with its group or its time. It
succeeds if that is below the quantile of its true rate, so every truth is exact.
"""

from itertools import product

import numpy as np
from returns.result import Success
from scipy import signal, stats

import foldwise as fw
from tests.benchmarks.fold_designs import METRICS, Setting
from tests.benchmarks.fold_learners import ROWS_A_GROUP
from tests.benchmarks.measuring import Design
from tests.benchmarks.subgroup_designs import AUC, LAYOUTS

PRECISION = fw.classification_metric(fw.precision, positive=True)


def _mixed(generator, shared, share):
    """A standard normal draw a row, with this `share` of its variance from the `shared` draws."""
    return np.sqrt(share) * shared + np.sqrt(1 - share) * generator.normal(size=len(shared))


def _compared(metric, actual, predicted, by, **told):
    report = fw.metric_report({"m": metric}, actual, predicted, **told)
    return report.bind(lambda it: fw.compare_subgroups(it, "m", by, reference=0))


def _difference(table):
    return table.bind(lambda it: it.subgroups[0].comparison)


def _of_rates(table, rates):
    yield "difference of rates", _difference(table), rates[1] - rates[0]
    yield "ratio of rates", table.bind(lambda it: it.subgroups[0].ratio), rates[1] / rates[0]


def _of_draws(draws, chances, rates, by, **told):
    right = draws < stats.norm.ppf(chances)
    return _of_rates(_compared(fw.accuracy, np.ones(len(by), bool), right, by, **told), rates)


def independent(rates, sizes, weighted=False):
    by = np.repeat([0, 1], sizes)

    def trial(generator, seed):
        weights = generator.lognormal(size=len(by)) if weighted else None
        draws, chances = generator.normal(size=len(by)), np.take(rates, by)
        yield from _of_draws(draws, chances, rates, by, weights=weights)
        if not weighted:
            counts = np.bincount(2 * by + (draws < stats.norm.ppf(chances)), minlength=4)
            p_value = stats.fisher_exact(counts.reshape(2, 2)).pvalue
            test = fw.Comparison(fw.Interval(0, -1, 1, 0.95, "none"), 0, p_value, "Fisher")
            yield "Fisher's exact test", Success(test), rates[1] - rates[0]

    return Design(f"{rates} of {sizes} rows" + ", lognormal weights" * weighted, trial)


def down_sampled(rates):
    """Precision, with one negative in ten kept and weighted to match."""

    def trial(generator, seed):
        by = generator.integers(2, size=1000)
        actual = generator.uniform(size=1000) < np.take(rates, by)
        kept = actual | (generator.uniform(size=1000) < 0.1)
        actual, by = np.append(actual[kept], [False] * 40), np.append(by[kept], [0, 1] * 20)
        flagged, weights = np.arange(len(by)) < kept.sum(), np.where(actual, 1, 10)
        return _of_rates(_compared(PRECISION, actual, flagged, by, weights=weights), rates)

    return Design(f"{rates}, negatives down-sampled", trial)


def _in_groups(generator, kind, count, size, share):
    """A group is "nested" in one subgroup, or has "alike" or "rival" rows in both."""
    groups = np.repeat(np.arange(count), size)
    by = groups % 2 if kind == "nested" else np.arange(len(groups)) % 2
    if kind == "mixed":  # Each group has its own share of the two subgroups.
        by = (generator.uniform(size=len(by)) < generator.beta(1, 1, count)[groups]).astype(int)
    shared = generator.normal(size=count)[groups] * (1 - 2 * by if kind == "rival" else 1)
    return _mixed(generator, shared, share), by, groups


def grouped(rates, kind, count, size, share):
    def trial(generator, seed):
        draws, by, groups = _in_groups(generator, kind, count, size, share)
        return _of_draws(draws, np.take(rates, by), rates, by, groups=groups)

    return Design(f"{rates}, {count} {kind} groups of {size}, sharing {share}", trial)


def other_metrics(kind):
    def trial(generator, seed):
        draws, by, groups = _in_groups(generator, kind or "alike", 50, 6, 0.7 if kind else 0)
        actual, errors = generator.uniform(size=300) < 0.4, np.exp(draws / 2)
        scores, zeros = actual + np.where(actual, draws, -draws), np.zeros(300)
        cases = {
            "AUC": (AUC, actual, scores),
            "F1": (METRICS["F1"][0], 1 * actual, 1 * (scores > 0.5)),
            "MAE": (fw.mean_absolute_error, zeros, errors),
            "MSE": (fw.mean_squared_error, zeros, errors),
            "median error": (fw.median_absolute_error, zeros, errors),
        }
        for name, case in cases.items():
            table = _compared(*case, by, groups=groups if kind else None)
            yield f"difference in {name}", _difference(table), 0

    return Design(f"300 rows, {kind or 'no'} groups", trial)


def in_strata(nested):
    """Four tasks of unlike difficulty. The subgroups are pairs of tasks, or cut across them."""
    strata, chances = np.repeat(np.arange(4), 75), np.repeat([0.05, 0.95, 0.1, 0.9], 75)

    def trial(generator, seed):
        by = strata // 2 if nested else generator.integers(2, size=300)
        return _of_draws(generator.normal(size=300), chances, (0.5, 0.5), by, strata=strata)

    return Design(f"subgroups {'of' if nested else 'across'} strata", trial)


def in_time(kind, persistence, count):
    """Two series whose streaks are "alike", "rival" or their "own"; or two "periods" of one."""
    by = np.repeat([0, 1], count)
    times = np.arange(2 * count) % (2 * count if kind == "periods" else count)

    def streaks(generator):
        noise = generator.normal(size=2 * count + 100) * np.sqrt(1 - persistence**2)
        return signal.lfilter([1], [1, -persistence], noise)[100:]

    def trial(generator, seed):
        common = streaks(generator)[times] * (1 - 2 * by if kind == "rival" else 1)
        share = 0.7 if kind in ("alike", "rival") else 0
        draws = np.sqrt(share) * common + np.sqrt(1 - share) * streaks(generator)
        yield from _of_draws(draws, 0.8, (0.8, 0.8), by, times=times)
        table = _compared(fw.mean_absolute_error, 0 * by, np.exp(draws / 2), by, times=times)
        yield "difference in MAE", _difference(table), 0

    return Design(f"{count} times, {kind}, persistence {persistence}", trial)


def across_folds(setting):
    """The subgroups differ in nothing that a model sees, and each group has rows in both."""
    name, size = setting.metrics[0], ROWS_A_GROUP if setting.scheme == "grouped" else 1

    def trial(generator, seed):
        (x, y), groups = setting.draw(generator, setting.rows), np.arange(setting.rows) // size
        folds, metrics = setting.split(y, groups, seed).unwrap(), {name: METRICS[name][0]}
        run = fw.evaluate(setting.train, x, y, folds, metrics).unwrap()
        by, told = generator.integers(2, size=setting.rows), groups if size > 1 else None
        table = fw.compare_subgroups(run, name, by, reference=0, groups=told)
        yield "difference across folds", _difference(table), 0

    return Design(setting.name, trial)


def many_alike(layout, rate):
    """A table is judged by its least p-value."""

    def trial(generator, seed):
        by = generator.choice(len(LAYOUTS[layout]), 1000, p=LAYOUTS[layout])
        table = _compared(fw.accuracy, np.ones(1000, bool), generator.uniform(size=1000) < rate, by)
        least = table.bind(lambda it: min(it.subgroups, key=lambda each: each.p_value).comparison)
        yield "any of many subgroups", least, 0

    return Design(f"{layout} subgroups at {rate}", trial)


def curves(rows, sampling):
    """A calibrated model that gives each of five probabilities equally often."""
    chances, cuts = np.array([0.02, 0.25, 0.5, 0.85, 0.99]), np.array([0.05, 0.4, 0.8, 0.95])
    gains = chances - np.outer(cuts / (1 - cuts), 1 - chances)
    benefits = (gains * (chances >= cuts[:, None])).mean(axis=1)

    def trial(generator, seed):
        groups, told = np.arange(rows) // (10 if "groups" in sampling else 1), {}
        alike = groups if sampling == "groups of one risk" else np.arange(rows)
        scores = generator.choice(chances, rows)[alike]
        actual = _mixed(generator, generator.normal(size=rows)[groups], 0.5) < stats.norm.ppf(
            scores
        )
        if "groups" in sampling:
            told = {"groups": groups}
        elif sampling == "lognormal weights":
            told = {"weights": generator.lognormal(size=rows)}
        elif sampling == "down-sampled negatives":
            kept = actual | (generator.uniform(size=rows) < 0.2)
            actual, scores = actual[kept], scores[kept]
            told = {"weights": np.where(actual, 1, 5)}
        curve = fw.calibration_curve(actual, scores, positive=True, **told).unwrap()
        for truth, *point in zip(
            curve.probabilities, curve.frequencies, curve.lows, curve.highs, strict=True
        ):
            yield f"frequency at {truth:.2f}", Success(fw.Interval(*point, 0.95, "band")), truth
        curve = fw.decision_curve(actual, scores, positive=True, thresholds=cuts, **told).unwrap()
        for cut, truth, *point in zip(
            cuts, benefits, curve.net_benefits, curve.lows, curve.highs, strict=True
        ):
            yield f"net benefit at {cut}", Success(fw.Interval(*point, 0.95, "band")), truth

    return Design(f"{rows} rows, {sampling}", trial)


RATES = [(0.5, 0.5), (0.98, 0.98), (0.99, 0.9), (0.6, 0.4), (0.2, 0.01)]
KINDS = ("alike", "rival", "mixed", "nested")
SAMPLINGS = (
    "independent",
    "lognormal weights",
    "down-sampled negatives",
    "groups",
    "groups of one risk",
)

STUDIES = {
    "subgroup-differences": [
        *(independent(*each) for each in product(RATES, [(30, 30), (300, 15), (200, 200)])),
        *(independent(rates, (150, 60), weighted=True) for rates in RATES[:4]),
        *map(down_sampled, [(0.7, 0.7), (0.98, 0.9)]),
        *(grouped(rates, kind, 30, 10, 0.5) for rates, kind in product(RATES[:4], KINDS)),
        *(grouped(rates, "alike", 100, 2, 0.95) for rates in [*RATES[:2], (0.8, 0.75)]),
        *(grouped(RATES[0], kind, 8, 40, 0.5) for kind in KINDS),
        *map(other_metrics, (None, *KINDS[:2])),
        *map(in_strata, (False, True)),
        *(in_time(kind, 0.8, 150) for kind in ("alike", "rival", "own", "periods")),
        *(in_time(kind, 0.5, 40) for kind in ("alike", "rival")),
        *(
            across_folds(Setting(learner, 200, 5, scheme, positives))
            for scheme in ("plain", "thrice repeated", "grouped")
            for learner, positives in (("one neighbour", 0.4), ("stump", None))
        ),
        *(many_alike("8 uneven", rate) for rate in (0.6, 0.97)),
    ],
    "bands": [curves(*each) for each in product((200, 1000), SAMPLINGS)],
}
