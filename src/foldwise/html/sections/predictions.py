"""The predictions themselves: classes one by one, confusions, curves and residuals."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from typing import TypeVar

import numpy as np
from matplotlib.axes import Axes
from returns.result import Success

from foldwise import plots
from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.estimates import Estimate
from foldwise.html.models import quoted
from foldwise.html.parts import Cell, Grid, Part, Picture, Section, first_of, grid_of
from foldwise.html.pictures import picture
from foldwise.html.review import Review
from foldwise.html.sections.scores import MOST_MODELS, grid_of_estimates
from foldwise.metrics.labels.table import ConfusionTable, confusion_table
from foldwise.metrics.scores.areas import average_precision, roc_auc
from foldwise.reports.curves.calibration import calibration_curve
from foldwise.metrics.scores.thresholds import precision_recall_curve, roc_curve
from foldwise.plots.text import AS_TYPED, caption
from foldwise.reports.classes import weakest_classes
from foldwise.reports.readings import Amounts, Classes, reading_of
from foldwise.results import Outcome, problem_in
from foldwise.support.arrays import Numbers
from foldwise.support.tables import amount, figure, label_text

C = TypeVar("C")

_ROWS_A_BIN = 20
_MOST_CURVES, _MOST_OUTPUTS, _MOST_DRAWN_CLASSES = 5, 4, 30
_MOST_CLASSES, _MOST_COLUMNS = 20, 6


@dataclass(frozen=True)
class _Series:
    """One class against the rest, by one model's scores."""

    reading: Classes
    positive: object

    @property
    def scores(self) -> Outcome[Numbers]:
        scores = self.reading.scores
        assert scores is not None
        return (
            scores.scores_for(self.positive) if isinstance(scores, ClassScores) else Success(scores)
        )

    @property
    def are_probabilities(self) -> bool:
        scores = self.reading.scores
        plain = isinstance(scores, np.ndarray) and scores.min() >= 0 and scores.max() <= 1
        return bool(plain) or isinstance(scores, Probabilities)

    def made(self, make: Callable[..., Outcome[C]]) -> Outcome[C]:
        truth, weights = self.reading.truth, self.reading.weights
        return self.scores.bind(lambda it: make(truth, it, positive=self.positive, weights=weights))

    @property
    def share(self) -> float:
        return float(
            np.average(self.reading.truth.matches(self.positive), weights=self.reading.weights)
        )


def by_class(review: Review) -> Section:
    """With a positive class and one other, the metrics say it all."""
    reading, first, table = review.reading, review.first, _table(review).value_or(None)
    if not (isinstance(reading, Classes) and reading.labelled and table):
        return Section("By class")
    if reading.positive is not None and len(table.classes) <= 2:
        return Section("By class")
    made = weakest_classes(first.evidence, reading.labelled, table, _MOST_CLASSES, first.level)
    if not (classes := made.value_or([])):
        return Section("By class", left_out=[f"There is no table by class. {problem_in(made)}"])
    stubs = [Cell(label_text(it.label), f"support {amount(it.support)}") for it in classes]
    rates = [list(each.rates.values()) for each in classes]
    grid = grid_of_estimates(review, "class", list(classes[0].rates), stubs, rates)
    guide = f"How {first.called} does on each class against the rest, lowest F1 first."
    cut = first_of(table.classes, _MOST_CLASSES, "classes")[1]
    return Section("By class", guide + _pooling(review), [grid], cut)


def confusion(review: Review) -> Section:
    if problem := problem_in(made := _table(review)):
        return Section("Confusion", left_out=[f"There is no confusion table. {problem}"])
    if (table := made.unwrap()) is None:
        return Section("Confusion")
    weighted = review.first.evidence.truth.weights is not None
    counted = "The counts are weights" if weighted else "Each row counts once"
    guide = f"What {review.first.called} predicted for the rows of each class. {counted}."
    grid = grid_of(table._tables()[0])
    if len(table.classes) > _MOST_DRAWN_CLASSES:
        cut = f"The whole table of {len(table.classes):,} classes is too large to show."
        return Section("Confusion", guide, [grid], [cut])
    drawn = picture("The confusion table", lambda ax: plots.confusion(table, ax=ax))
    counts = grid if len(table.classes) <= _MOST_COLUMNS else _mistakes(grid)
    return Section("Confusion", guide, [replace(counts, title="", picture=drawn)])


def curves(review: Review) -> Section:
    reading = review.reading
    if not isinstance(reading, Classes):
        return Section("Curves")
    if reading.scores is None:
        lacking = (
            f"There are no curves, as {review.first.called} gave labels and no scores."
            if reading.labels is not None
            else "There are no curves, as no class is known to be positive; pass positive=."
        )
        return Section("Curves", left_out=[lacking])
    series, subject, cut = _series(review, reading)
    header = ["curve", "ROC AUC", "average precision", "share of positives"]
    rows = [
        [
            name,
            *(Estimate(each.made(it)).cell for it in (roc_auc, average_precision)),
            figure(each.share),
        ]
        for name, each in series.items()
    ]
    parts: list[Part] = [
        _drawn("ROC curves", plots.roc, roc_curve, series),
        _drawn("Precision-recall curves", plots.precision_recall, precision_recall_curve, series),
        Grid(list(map(Cell, header)), [list(map(Cell, row)) for row in rows]),
    ]
    guide = f"{subject} The further a curve lies above chance, the better the scores sort the rows."
    return Section("Curves", guide + _pooling(review), parts, cut)


def calibration(review: Review) -> Section:
    reading = review.reading
    if not isinstance(reading, Classes) or reading.scores is None:
        return Section("Calibration")
    every, subject, cut = _series(review, reading)
    series = {name: each for name, each in every.items() if each.are_probabilities}
    cut += ["Calibration is drawn only for scores that are probabilities."] * (
        len(series) < len(every)
    )
    if not series:
        return Section("Calibration", left_out=cut[-1:])
    # Bins of equal width would leave some points to a row or two, and so to luck.
    bins = int(np.clip(len(reading.truth) // _ROWS_A_BIN, 2, 10))
    binned = partial(calibration_curve, bins=bins, spacing="quantile")
    name, first = next(iter(series.items()))
    rows = [
        [Cell(figure(point.probability)), Cell(amount(point.weight)), Cell(figure(point.frequency))]
        for point in first.made(binned).map(list).value_or([])
    ]
    header = [Cell("predicted"), Cell("rows"), Cell("positive")]
    drawn = _drawn("Calibration", plots.calibration, binned, series)
    guide = f"{subject} Probabilities can be taken at their word if they follow the diagonal."
    return Section(
        "Calibration", guide, [Grid(header, rows, f"The points of {quoted(name)}", (), drawn)], cut
    )


def residuals(review: Review) -> Section:
    reading = review.reading
    if not isinstance(reading, Amounts):
        return Section("Residuals")
    outputs, cut = first_of(range(reading.actual.values.shape[1]), _MOST_OUTPUTS, "outputs")
    guide = (
        f"How far {review.first.called} was off on each row. A sound model leaves a level band "
        "around zero; a bend or a funnel shows where it is biased or less sure."
    )
    pictures = [picture("Residuals", partial(_residuals, reading, output)) for output in outputs]
    return Section("Residuals", guide, pictures, cut)


def _table(review: Review) -> Outcome[ConfusionTable[object] | None]:
    reading = review.reading
    if not isinstance(reading, Classes) or reading.labels is None:
        return Success(None)
    return confusion_table(reading.truth, reading.labels, weights=reading.weights)


def _mistakes(whole: Grid) -> Grid:
    """The same counts in three columns, for a table that would be too wide to print."""

    def row(number: int, cells: Sequence[Cell]) -> list[Cell]:
        pairs = enumerate(zip(whole.header[1:], cells[1:], strict=True))
        wrong = [
            (name.text, it.text) for at, (name, it) in pairs if at != number and it.text != "0"
        ]
        taken = ", ".join(f"{name} ({count})" for name, count in wrong)
        return [cells[0], cells[number + 1], Cell(taken, is_prose=True)]

    header = [Cell("actual"), Cell("right"), Cell("taken for", is_prose=True)]
    return Grid(header, list(starmap(row, enumerate(whole.rows))))


def _pooling(review: Review) -> str:
    pooled = " The folds are pooled, so a figure may differ a little from the mean over folds."
    return pooled * review.first.evidence.across_folds


def _series(review: Review, first: Classes) -> tuple[dict[str, _Series], str, list[str]]:
    """Each model on the positive class or, among many classes, the first model on each."""
    classes = first.by_size()
    if first.positive is None and len(classes) > 2:
        shown, cut = first_of(classes, _MOST_CURVES, "classes, by size")
        subject = f"Each class against the rest, by the scores of {review.first.called}."
        return {label_text(each): _Series(first, each) for each in shown}, subject, cut
    positive = classes[-1] if first.positive is None else first.positive
    models, cut = first_of(review.models, MOST_MODELS, "models")
    readings = [first, *(reading_of(each.evidence, first.positive) for each in models[1:])]
    series = {
        model.label: _Series(reading, positive)
        for model, reading in zip(models, readings, strict=True)
        if isinstance(reading, Classes) and reading.scores is not None
    }
    if len(series) < len(models):
        cut.append("A model that gave no scores has no curves.")
    chosen = ", the rarer one" if first.positive is None else ""
    return series, f"The positive class is {quoted(label_text(positive))}{chosen}.", cut


def _drawn(
    description: str,
    plot: Callable[..., Axes],
    make: Callable[..., Outcome[C]],
    series: Mapping[str, _Series],
) -> Picture:
    curves = {name: each.made(make) for name, each in series.items()}
    made = {
        name: each.value_or(each) for name, each in curves.items()
    }  # A plot explains a failure.
    return picture(description, lambda ax: plot(made, ax=ax))


def _residuals(reading: Amounts, output: int, ax: Axes) -> None:
    actual, predicted = reading.actual, reading.predicted
    plots.residuals(actual.values[:, output], predicted.values[:, output], ax=ax)
    if actual.values.shape[1] > 1:
        name = actual.names[output] if actual.names else f"output {output}"
        ax.set_title(f"Residuals of {caption(name)}", **AS_TYPED)
