"""Designs for `subgroup_report`: how often it flags anything, and how often the one poor subgroup.

A report is judged by its least corrected p-value, or by that of the poor subgroup if there is one.
"""

import numpy as np
from returns.result import Success
from scipy import stats

import foldwise as fw
from tests.benchmarks.fold_designs import METRICS, Setting
from tests.benchmarks.fold_learners import ROWS_A_GROUP
from tests.benchmarks.measuring import Design

AUC = fw.plain_score_metric(fw.roc_auc, positive=1)
LAYOUTS = {  # The share of the rows in each subgroup.
    "2 even": np.full(2, 1 / 2),
    "8 uneven": 2.0 ** -np.array([1, 2, 3, 4, 5, 6, 7, 7]),
    "25 even": np.full(25, 1 / 25),
}


def _as_test(p_value):
    """The driver reads a rate of alarms from comparisons."""
    return fw.Comparison(fw.Interval(0, 0, 0, 0.95, "none"), 0, p_value, "flag")


def any_flag(report):
    return _as_test(min(1.0 if each.p_value is None else each.p_value for each in report.subgroups))


def _subgroups(generator, layout, count):
    return generator.choice(len(LAYOUTS[layout]), count, p=LAYOUTS[layout])


def _of_test_set(metric, actual, predicted, by):
    report = fw.metric_report({"m": metric}, actual, predicted)
    return report.bind(lambda made: fw.subgroup_report(made, "m", by))


def alike_in_a_test_set(layout, rows):
    def trial(generator, seed):
        actual = (generator.uniform(size=rows) < 0.3).astype(int)
        scores, zeros = 2 * actual + generator.normal(size=rows), np.zeros(rows)
        by = _subgroups(generator, layout, rows)
        cases = {
            "accuracy": (fw.accuracy, actual, 1 * (scores > 1)),
            "F1": (METRICS["F1"][0], actual, 1 * (scores > 1)),
            "AUC": (AUC, actual, scores),
            "MSE of t(5) errors": (fw.mean_squared_error, zeros, generator.standard_t(5, rows)),
        }
        for name, case in cases.items() if layout != "25 even" else list(cases.items())[::3]:
            yield f"one test set, {name}", _of_test_set(*case, by).map(any_flag), 0

    return Design(f"{layout} subgroups of {rows} rows", trial)


def alike_across_folds(setting, layout):
    size = ROWS_A_GROUP if setting.scheme == "grouped" else 1
    name, groups = setting.metrics[0], np.arange(setting.rows) // size

    def trial(generator, seed):
        x, y = setting.draw(generator, setting.rows)
        by = _subgroups(generator, layout, setting.rows // size)[groups]
        folds, metrics = setting.split(y, groups, seed).unwrap(), {name: METRICS[name][0]}
        run = fw.evaluate(setting.train, x, y, folds, metrics).unwrap()
        made = fw.subgroup_report(run, name, by, groups=groups if size > 1 else None)
        yield f"{setting.scheme} folds", made.map(any_flag), 0

    return Design(f"{layout} subgroups, {setting.name}", trial)


def one_poor_subgroup(accuracy):
    """100 of 500 rows are right this often, and the rest 90% of the time."""
    by = np.arange(500) // 100

    def trial(generator, seed):
        right = generator.uniform(size=500) < np.where(by == 0, accuracy, 0.9)
        made = _of_test_set(fw.accuracy, np.ones(500, bool), right, by)
        yield "the poor one", made.map(lambda it: _as_test(it.subgroups[0].p_value)), 1
        table = [[part.sum(), (~part).sum()] for part in (right[:100], right[100:])]
        fisher = 5 * stats.fisher_exact(table, "less").pvalue
        yield "the poor one, by Fisher's exact test", Success(_as_test(min(fisher, 1))), 1

    return Design(f"one of 5 subgroups is {accuracy:.0%} right", trial)


STUDIES = {
    "subgroups": [
        *(alike_in_a_test_set(layout, 500) for layout in LAYOUTS),
        *(
            alike_across_folds(Setting(learner, 300, 5, scheme, positives), layout)
            for scheme in ("plain", "thrice repeated", "grouped")
            for learner, positives, layout in (
                ("one neighbour", 0.4, "8 uneven"),
                ("stump", None, "2 even"),
            )
        ),
        *map(one_poor_subgroup, (0.8, 0.7)),
    ]
}
