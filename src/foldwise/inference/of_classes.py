"""An interval for a formula on many classes, from a jackknife that never revisits the rows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from foldwise.columns.label_sets import LabelSets
from foldwise.columns.labels import Labels, recoded
from foldwise.inference.method import Method
from foldwise.inference.of_influence import of_influence, on_effective_count
from foldwise.inference.sampling import count_of, norm
from foldwise.inference.subject import Subject
from foldwise.metrics.core.sample import Rows, Sample
from foldwise.metrics.core.shapes import ClassSums, OfClasses
from foldwise.metrics.labels.class_totals import ClassTotals
from foldwise.metrics.labels.overlap import memberships
from foldwise.metrics.labels.readers import Classes
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Floats, widened

_FEW_CLASSES = 10
_SMALL_CLASS = 30


def of_classes(subject: Subject, sums: ClassSums) -> Method | None:
    """Wilson's interval on the jackknife's effective count; Student's if there are no bounds."""
    totals, rows, estimate = subject.tally, subject.sample, subject.estimate.value
    if not isinstance(totals, ClassTotals):
        return None
    unit = totals.total / len(rows)
    slopes = _slopes(sums, totals, unit)
    if slopes is None:
        return None
    influence = _by_row(rows, totals.classes, slopes[:, :3] - slopes[:, 3:])
    influence -= np.average(influence, weights=rows.weights)
    influence *= 1 if rows.weights is None else rows.weights
    count = count_of(rows.weights, len(rows))
    # The jackknife's estimate. A pooled score has too little bias to matter.
    bias = 0.0 if sums.weighing == "micro" else -np.sum(totals.cells * slopes) * len(rows) / count
    least, greatest = subject.bounds
    if not np.isfinite(greatest - least):
        method = of_influence(estimate, influence, count)
        return replace(method.allowing_for(bias), notes=class_notes(subject))
    if sums.weighing == "macro":  # A small class then counts for as much as a large one.
        sizes = _sizes(totals, count)
        count = min(count, len(sizes) ** 2 / float((1 / sizes).sum()))
    method = on_effective_count(
        estimate, subject.bounds, norm(influence), count * (greatest - least), lambda: influence
    )
    return replace(method.allowing_for(bias), notes=class_notes(subject))


def class_notes(subject: Subject) -> tuple[str, ...]:
    """A sentence if this is an average over so many small classes that its bias matters.

    Each class's own score is biased by about 1 / its rows. Averaging keeps that bias and removes
    the noise, so that their ratio grows as the root of the sum of those reciprocals.
    """
    shape, totals = subject.shape, subject.tally
    averaged = isinstance(shape, OfClasses) and shape.sums and shape.sums.weighing != "micro"
    if not (averaged and isinstance(totals, ClassTotals)):
        return ()
    sizes = _sizes(totals, len(subject.sample))
    small = sizes[sizes < _SMALL_CLASS]
    if len(sizes) <= _FEW_CLASSES or (1 / small).sum() < 3:
        return ()
    return (
        f"{len(small)} of the {len(sizes)} classes have under {_SMALL_CLASS} rows, which biases an "
        "average over classes; merge the rare classes, or use accuracy or micro_average().",
    )


def _sizes(totals: ClassTotals[object], count: float) -> Floats:
    """How many of `count` rows each class has, for the classes that occur in the truth."""
    support: Floats = (totals.cells[:, 0] + totals.cells[:, 2]) * (count / totals.total)
    return np.maximum(support[support > 0], 1) if support.any() else np.ones(1)


def _slopes(sums: ClassSums, totals: ClassTotals[object], unit: float) -> Floats | None:
    """For each class and cell, how far the metric falls, by unit of weight, as a row leaves it.

    Where the metric would have no value without that row, a row is added instead.
    """
    cells = totals.cells.astype(np.float64)
    for steps in (np.minimum(cells, unit), np.full(cells.shape, -unit)):
        falls = _falls(sums, totals.classes, cells, steps).value_or(None)
        if falls is not None and np.isfinite(falls).all():
            return np.divide(falls, steps, out=np.zeros(cells.shape), where=steps != 0)
    return None


def _falls(sums: ClassSums, classes: Classes, cells: Floats, steps: Floats) -> Outcome[Floats]:
    """Only one class's terms change at a time, so each change costs one subtraction."""

    def combined(terms: tuple[Floats, ...]) -> Outcome[Floats]:
        own, *changed = terms
        total = own.sum(axis=0)
        return sums.combine(np.vstack([total, *(total + (each - own) for each in changed)]))

    tables = [cells, *(cells - steps * which for which in np.eye(4))]
    values = collect(sums.terms(classes, table) for table in tables).bind(combined)
    return values.map(lambda each: (each[0] - each[1:]).reshape(4, -1).T)


def _by_row(rows: Rows, classes: Classes, slopes: Floats) -> Floats:
    """For each row, the sum of the slopes of the hits, false alarms and misses that it makes."""
    actual, predicted, (hit, alarm, miss) = rows.actual, rows.predicted, slopes.T
    if isinstance(actual, Labels) and isinstance(predicted, Labels):
        truth, guess = (recoded(*each.coded(), classes) for each in (actual, predicted))
        wrong = miss.take(truth) + alarm.take(guess)
        return widened(np.where(truth == guess, hit.take(truth), wrong))
    total = np.zeros(len(rows))
    if isinstance(actual, LabelSets) and isinstance(predicted, LabelSets):
        present, flagged, both = memberships(classes, Sample(actual, predicted))
        total += present @ miss + flagged @ alarm + both @ (hit - miss - alarm)
    return total
