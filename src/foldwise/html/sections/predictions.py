"""The predictions themselves: classes one by one, confusions, curves and residuals."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from typing import TypeVar, cast

import numpy as np
from matplotlib.axes import Axes
from returns.result import Success

from foldwise import plots
from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.estimates import Estimate
from foldwise.html.models import Model, quoted
from foldwise.html.parts import Cell, Grid, Part, Picture, Section, first_of, grid_of, joined
from foldwise.html.pictures import picture
from foldwise.html.review import MOST_MODELS, Review
from foldwise.html.sections.scores import grid_of_estimates, interval_heading
from foldwise.metrics.labels.table import ConfusionTable, confusion_table
from foldwise.metrics.scores.areas import average_precision, roc_auc
from foldwise.metrics.scores.thresholds import precision_recall_curve, roc_curve
from foldwise.plots.text import AS_TYPED, caption
from foldwise.reports.classes import weakest_classes
from foldwise.reports.curves.calibration import CalibrationCurve, calibration_curve
from foldwise.reports.readings import Amounts, Classes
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

    model: Model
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

    def calibration(self, level: float) -> Outcome[CalibrationCurve]:
        """Bins of equal width would leave some points to a row or two, and so to luck."""
        rows = self.reading.rows
        bins = int(np.clip(len(rows) // _ROWS_A_BIN, 2, 10))
        binned = partial(calibration_curve, bins=bins, spacing="quantile", level=level)
        return self.model.evidence.sampling.bind(
            lambda it: self.made(partial(binned, groups=it.at(rows).groups))
        )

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
    if not review.scorers:
        lacking = (
            f"There are no curves, as {review.first.called} gave labels and no scores."
            if reading.labels is not None
            else "There are no curves, as no class is known to be positive; pass positive=."
        )
        return Section("Curves", left_out=[lacking])
    series, subject, cut = _series(review)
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
    if not review.scorers:
        return Section("Calibration")
    every, subject, cut = _series(review)
    series = {name: each for name, each in every.items() if each.are_probabilities}
    unfit = ["Calibration is drawn only for scores that are probabilities."]
    if not series:
        return Section("Calibration", left_out=unfit)
    name = next(iter(series))
    curves = {key: each.calibration(review.first.level) for key, each in series.items()}
    drawn = picture("Calibration", lambda ax: plots.calibration(_opened(curves), ax=ax))
    header = [Cell("predicted", "mean"), Cell("rows"), Cell("positive", interval_heading(review))]
    grid = Grid(header, curves[name].map(_points).value_or([]), f"The points of {quoted(name)}")
    guide = (
        f"{subject} Probabilities can be taken at their word if they follow the diagonal. The bar "
        "through each point is its interval."
    )
    cut += unfit * (len(series) < len(every))
    return Section("Calibration", guide, [replace(grid, picture=drawn)], cut)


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


def _points(curve: CalibrationCurve) -> list[list[Cell]]:
    if curve.lows is None or curve.highs is None:
        return []
    spans = (f"{figure(a)} to {figure(b)}" for a, b in zip(curve.lows, curve.highs, strict=True))
    return [
        [Cell(figure(it.probability)), Cell(amount(it.weight)), Cell(figure(it.frequency), span)]
        for it, span in zip(curve, spans, strict=True)
    ]


def _series(review: Review) -> tuple[dict[str, _Series], str, list[str]]:
    """Each model on the positive class or, among many classes, the first model on each."""
    model, first = review.scorers[0]
    classes = first.by_size()
    if first.positive is None and len(classes) > 2:
        shown, cut = first_of(classes, _MOST_CURVES, "classes, by size")
        subject = f"Each class against the rest, by the scores of {model.called}."
        return {label_text(each): _Series(model, first, each) for each in shown}, subject, cut
    positive = classes[-1] if first.positive is None else first.positive
    models, cut = first_of(review.models, MOST_MODELS, "models")
    series = {each.short: _Series(each, reading, positive) for each, reading in review.scorers}
    if lacking := [each.called for each in models if each.short not in series]:
        cut.append(f"There are no curves of {joined(lacking)}, for lack of scores.")
    chosen = ", the rarer one" if first.positive is None else ""
    return series, f"The positive class is {quoted(label_text(positive))}{chosen}.", cut


def _drawn(
    description: str,
    plot: Callable[..., Axes],
    make: Callable[..., Outcome[C]],
    series: Mapping[str, _Series],
) -> Picture:
    curves = _opened({name: each.made(make) for name, each in series.items()})
    return picture(description, lambda ax: plot(curves, ax=ax))


def _opened(curves: Mapping[str, Outcome[C]]) -> Mapping[str, C]:
    """A plot explains a failure that stands in the place of a curve, hence the cast."""
    return {name: each.value_or(cast("C", each)) for name, each in curves.items()}


def _residuals(reading: Amounts, output: int, ax: Axes) -> None:
    actual, predicted = reading.actual, reading.predicted
    plots.residuals(actual.values[:, output], predicted.values[:, output], ax=ax)
    if actual.values.shape[1] > 1:
        name = actual.names[output] if actual.names else f"output {output}"
        ax.set_title(f"Residuals of {caption(name)}", **AS_TYPED)
