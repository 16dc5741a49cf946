"""`--probabilities A,B,C`: a column for each class, named after it."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from returns.result import Failure, Result, Success

import foldwise as fw
from foldwise.cli.output.measures import in_file
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.truth import label_named
from foldwise.cli.task import Label
from foldwise.problems import listed, shown
from foldwise.results import Outcome, collect, ensure


def read_probabilities(
    columns: Sequence[Cells], classes: Sequence[Label], predicted: fw.Column[Label] | None
) -> Outcome[fw.Probabilities[Label]]:
    """Each of the truth's `classes` needs a column. A column may be for a class that no row has."""

    def reworded(problem: fw.Problem) -> fw.Problem:
        said = str(in_file(columns[0].place)(problem))
        return fw.Custom(re.sub(r"^(matrix|classes)\b", "--probabilities", said))

    return Result.do(
        made
        for named in _classes_named(columns, classes)
        for numbers in collect(cells.numbers() for cells in columns)
        for made in fw.probabilities(
            np.column_stack(numbers), classes=named, predicted=predicted
        ).alt(reworded)
    )


def _classes_named(columns: Sequence[Cells], classes: Sequence[Label]) -> Outcome[list[Label]]:
    """The headings are the classes as they stand, or after a shared opening such as `.pred_`."""
    headings, options = [cells.name for cells in columns], columns[0].options
    readings = [
        [(text, label_named(text, classes, options)) for text in (each[at:] for each in headings)]
        for at in range(min(map(len, headings)))
        if len({each[:at] for each in headings}) == 1
    ]
    best = max(readings, key=lambda reading: sum(label is not None for _, label in reading))
    if absent := [label for label in classes if label not in {label for _, label in best}]:
        fact = f"--probabilities has no column for the class {shown(absent[0])}"
        advice = f"name one after each of {listed(classes)}, or pass a single column as --scores"
        return Failure(fw.Custom(f"{fact}; {advice}."))
    return collect(
        _unseen(text, classes) if label is None else Success(label) for text, label in best
    ).map(list)


def _unseen(text: str, classes: Sequence[Label]) -> Outcome[Label]:
    """A class that is not in the truth, as a label of the same kind as those that are."""
    if isinstance(classes[0], str):
        return Success(text)
    stray = fw.Custom(f"--probabilities names {shown(text)}, but the classes are whole numbers.")
    return ensure(re.fullmatch(r"-?[0-9]{1,18}", text), stray).map(lambda _: int(text))
