"""Precision, recall and F1 for each class against the rest, on a test set or across folds."""

from __future__ import annotations

from dataclasses import dataclass, replace

from foldwise.estimates import Estimate
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.held_out import Predictions, pooled
from foldwise.metrics.core.names import name_of
from foldwise.metrics.labels.classification import classification_metric
from foldwise.metrics.labels.rates import f1_score
from foldwise.metrics.labels.table import ConfusionTable
from foldwise.reports.readings import beside_truth
from foldwise.reports.usual_metrics import PER_CLASS
from foldwise.results import Outcome


@dataclass(frozen=True)
class OneClass:
    """`support` counts its rows, and `rates` are by name."""

    label: object
    support: float
    rates: dict[str, Estimate]


def weakest_classes(
    evidence: Evidence, entry: Entry, table: ConfusionTable[object], count: int, level: float
) -> Outcome[list[OneClass]]:
    """Those of lowest F1. The folds are pooled, as one fold may hold no row of a rare class."""
    matrices = table.per_class()
    weakest = sorted(matrices, key=lambda label: f1_score(matrices[label]))[:count]

    def estimate(held: Predictions) -> Estimate:
        made = pooled([held], evidence.plan)
        score = made.map(lambda it: it.all[0].estimate)
        marked = score.map(lambda it: it.zero_over_zero).value_or(False)
        return Estimate(
            score.map(lambda it: it.value), made.bind(lambda it: it.interval(level)), marked
        )

    def one(held: Predictions, label: object) -> OneClass:
        rates = {
            name_of(rate): estimate(
                replace(held, metric=classification_metric(rate, positive=label))
            )
            for rate in PER_CLASS
        }
        return OneClass(label, matrices[label].positives, rates)

    return beside_truth(evidence, entry).map(lambda held: [one(held, each) for each in weakest])
