"""Races for subgroups and leave-one-out, in the form of workloads.py.

The subgroups, the classes and the folds grow with the rows, so a cost in any two of them at once
shows as a growth near 100 where it should be near 10.
"""

import numpy as np
import pandas as pd
from returns.result import Success
from sklearn import metrics

import foldwise as fw
from tests.benchmarks.workloads import Race


def many_classes(rows):
    """At 100,000 rows there are 10,000 text classes and 2,000 subgroups."""
    generator, names = np.random.default_rng(0), [f"class {n}" for n in range(rows // 10)]
    actual, guess = generator.choice(names, (2, rows))
    predicted = np.where(generator.random(rows) < 0.7, actual, guess)
    folds, scored = fw.k_fold(rows, 5, seed=0).unwrap(), {"accuracy": fw.accuracy}
    run = fw.evaluate(lambda x, y: Success(Success), predicted, actual, folds, scored).unwrap()
    frame = pd.DataFrame({"actual": actual, "predicted": predicted})

    def peer():
        return [metrics.accuracy_score(*part.to_numpy().T) for _, part in frame.groupby(by)]

    by = np.arange(rows) % (rows // 50)
    return run, by, {"scikit-learn": peer}


def values_by_subgroup(rows):
    run, by, peers = many_classes(rows)
    return Race(
        lambda: [each.unwrap() for each in run.by_subgroup("accuracy", by).unwrap().values()], peers
    )


def report_by_subgroup(rows):
    """The peer gives the values alone, with no intervals or flags."""
    run, by, peers = many_classes(rows)
    return Race(lambda: fw.subgroup_report(run, "accuracy", by).unwrap().to_dict()["value"], peers)


def leave_one_out(rows):
    y, folds = np.random.default_rng(0).normal(size=rows), fw.leave_one_out(rows).unwrap()
    run = fw.evaluate(fw.predict_mean, y, y, folds, {"MAE": fw.mean_absolute_error}).unwrap()
    return Race(lambda: fw.mean_interval(run, "MAE").unwrap().low, {})


JOBS = {
    "by_subgroup, 10,000 classes and 2,000 subgroups": (values_by_subgroup, [10**5]),
    "subgroup_report, the same": (report_by_subgroup, [10**5]),
    "mean_interval of leave-one-out": (leave_one_out, [5_000]),
}
