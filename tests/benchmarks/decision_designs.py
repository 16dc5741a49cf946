"""Designs for decisions: the command's gate, and plans from a pilot.

A plan is recorded as an interval from 0 to the rows that it asks for. So it "covers" if those are
at least the rows that were needed, and its "width" is how many times as many it asks for.
"""

from functools import cache, partial

import numpy as np
from returns.result import Success

import foldwise as fw
from foldwise.evidence.judged import evidence_in
from foldwise.evidence.tournament import tournament
from foldwise.reports.usual_metrics import for_a_gate
from tests.benchmarks.default_designs import METRICS
from tests.benchmarks.measuring import Design
from tests.benchmarks.populations import binary, numbers


def gate(rivals, generator, _):
    """The command's default metrics, for a new model and so many rivals that are just as good."""
    actual = 1 * (generator.random(300) < 0.3)
    scores = 1.5 * actual - 0.75 + generator.normal(size=(1 + rivals, 300))
    reports = {
        str(number): evidence_in(
            fw.binary_report(actual, 1 * (it > 0), positive=1, scores=it).unwrap()
        )
        for number, it in enumerate(scores)
    }
    names = for_a_gate(reports["0"].names)
    played = tournament(reports, names, 0.95).unwrap()
    tests = [
        played.comparison(name, "0", it).unwrap() for name in names for it in list(reports)[1:]
    ]
    yield "the gate's least p", Success(min(tests, key=lambda test: test.p_value)), 0


@cache
def population(make, **settings):
    return make(**settings)


@cache
def needed(make, label, settings):
    """The width on 1,000 rows, the true difference, and the rows that show it 75% of the time.

    They are found by drawing from the population itself.
    """
    rows_of, (metric, kind) = population(make, **dict(settings)), METRICS[label]
    generator = np.random.default_rng(1)

    def samples(size, count):
        drawn = generator.integers(len(rows_of.actual), size=(count, size))
        return (rows_of.columns(kind, rows) for rows in drawn)

    made = [fw.confidence_interval(metric, *it[:2]).unwrap() for it in samples(1000, 200)]
    width = np.median([each.high - each.low for each in made])
    gap = np.subtract(*rows_of.truths(metric, kind))
    size = 200
    while (
        np.mean([fw.compare(metric, *it).unwrap().significant for it in samples(size, 300)]) < 0.75
    ):
        size = int(size * 1.1)
    return width, gap, size


def planned(make, label, pilot, settings, generator, _):
    rows_of, (metric, kind) = population(make, **dict(settings)), METRICS[label]
    actual, *predictions = rows_of.columns(kind, rows_of.draw(generator, pilot)[0])
    first, second = (fw.metric_report({"m": metric}, actual, it).unwrap() for it in predictions)
    width, gap, size = needed(make, label, settings)
    yield (
        f"rows_for_width, {label}",
        _as_interval(fw.rows_for_width(first, "m", width=width), 1000),
        1,
    )
    made = fw.rows_for_difference(first, second, "m", difference=gap)
    yield f"rows_for_difference, {label}", _as_interval(made, size), 1


def _as_interval(plan, needed):
    return plan.map(lambda rows: fw.Interval(1, 0, rows / needed, 0.95, "plan"))


PLANS = [
    ("AUC 0.8", binary, ["accuracy", "F1", "AUC", "Brier"], {"worse": 0.3}),
    ("AUC 0.98", binary, ["accuracy"], {"auc": 0.98, "worse": 0.2}),
    ("normal errors", numbers, ["MAE", "MSE"], {"worse": 0.1}),
    ("lognormal errors", numbers, ["MAE", "MSE"], {"noise": "lognormal", "worse": 1}),
]

STUDIES = {
    "gate": [Design(f"{count} equal rivals", partial(gate, count)) for count in (1, 5)],
    "plans": [
        Design(
            f"{name}, {label}, a pilot of {rows}",
            partial(planned, make, label, rows, tuple(settings.items())),
        )
        for name, make, labels, settings in PLANS
        for label in labels
        for rows in (100, 400)
    ],
}
