"""Pictures of the predictions: curves, calibration, the confusion table and the residuals."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from matplotlib.axes import Axes
from returns.result import Success

from foldwise import plots
from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.html.models import quoted
from foldwise.html.parts import Picture, Section, first_of, grid_of
from foldwise.html.pictures import picture
from foldwise.html.readings import Amounts, Classes, reading_of
from foldwise.html.review import Review
from foldwise.html.sections.scores import MOST_MODELS
from foldwise.metrics.labels.table import confusion_table
from foldwise.metrics.scores.thresholds import precision_recall_curve, roc_curve
from foldwise.plots.text import AS_TYPED, caption
from foldwise.reports.curves.calibration import calibration_curve
from foldwise.results import Outcome, problem_in
from foldwise.support.arrays import Numbers
from foldwise.support.tables import label_text

C = TypeVar("C")

_ROWS_A_BIN = 20
_MOST_CURVES, _MOST_OUTPUTS, _MOST_DRAWN_CLASSES = 5, 4, 30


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

    def curve(self, make: Callable[..., Outcome[C]]) -> C | Outcome[C]:
        """The curve or else the failure, which a plot explains."""
        truth, weights = self.reading.truth, self.reading.weights
        made = self.scores.bind(lambda it: make(truth, it, positive=self.positive, weights=weights))
        return made.value_or(made)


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
    calibrated = {name: each for name, each in series.items() if each.are_probabilities}
    pictures = [
        _drawn("ROC curves", plots.roc, roc_curve, series),
        _drawn("Precision-recall curves", plots.precision_recall, precision_recall_curve, series),
    ]
    guide = f"{subject} The further a curve lies above chance, the better the scores sort the rows."
    if calibrated:
        # Bins of equal width would leave some points to a row or two, and so to luck.
        bins = int(np.clip(len(reading.truth) // _ROWS_A_BIN, 2, 10))
        binned = partial(calibration_curve, bins=bins, spacing="quantile")
        pictures.append(_drawn("Calibration", plots.calibration, binned, calibrated))
        guide += " Probabilities can be taken at their word if calibration follows the diagonal."
    if len(calibrated) < len(series):
        cut.append("Calibration is drawn only for scores that are probabilities.")
    if review.first.evidence.across_folds:
        guide += " The folds are pooled, so an area may differ a little from the mean over folds."
    return Section("Curves", guide, pictures, cut)


def confusion(review: Review) -> Section:
    reading = review.reading
    if not isinstance(reading, Classes) or reading.labels is None:
        return Section("Confusion")
    made = confusion_table(reading.truth, reading.labels, weights=reading.weights)
    if problem := problem_in(made):
        return Section("Confusion", left_out=[f"There is no confusion table. {problem}"])
    table = made.unwrap()
    counted = "Each row counts once" if reading.weights is None else "The counts are weights"
    guide = f"What {review.first.called} predicted for the rows of each class. {counted}."
    if len(table.classes) > _MOST_DRAWN_CLASSES:
        cut = f"The whole table of {len(table.classes):,} classes is too large to show."
        return Section("Confusion", guide, list(map(grid_of, table._tables())), [cut])
    drawn = picture("The confusion table", lambda ax: plots.confusion(table, ax=ax))
    return Section("Confusion", guide, [drawn])


def residuals(review: Review) -> Section:
    reading = review.reading
    if reading is None:
        lacking = (
            "There are no curves, confusion table or residuals, as those are for predicted classes "
            "or amounts."
        )
        return Section("Residuals", left_out=[lacking])
    if not isinstance(reading, Amounts):
        return Section("Residuals")
    outputs, cut = first_of(range(reading.actual.values.shape[1]), _MOST_OUTPUTS, "outputs")
    guide = (
        f"How far {review.first.called} was off on each row. A sound model leaves a level band "
        "around zero; a bend or a funnel shows where it is biased or less sure."
    )
    pictures = [picture("Residuals", partial(_residuals, reading, output)) for output in outputs]
    return Section("Residuals", guide, pictures, cut)


def _series(review: Review, first: Classes) -> tuple[dict[str, _Series], str, list[str]]:
    """Each model on the positive class or, among many classes, the first model on each."""
    classes = first.by_size()
    if first.positive is None and len(classes) > 2:
        shown, cut = first_of(classes, _MOST_CURVES, "classes, by size")
        subject = f"Each class against the rest, by the scores of {review.first.called}."
        return {label_text(each): _Series(first, each) for each in shown}, subject, cut
    positive = classes[-1] if first.positive is None else first.positive
    models, cut = first_of(review.models, MOST_MODELS, "models")
    readings = [first, *(reading_of(each, first.positive) for each in models[1:])]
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
    made = {name: each.curve(make) for name, each in series.items()}
    return picture(description, lambda ax: plot(made, ax=ax))


def _residuals(reading: Amounts, output: int, ax: Axes) -> None:
    actual, predicted = reading.actual, reading.predicted
    plots.residuals(actual.values[:, output], predicted.values[:, output], ax=ax)
    if actual.values.shape[1] > 1:
        name = actual.names[output] if actual.names else f"output {output}"
        ax.set_title(f"Residuals of {caption(name)}", **AS_TYPED)
