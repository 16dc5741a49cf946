"""Features as the built-in trainers need them: numbers, in the columns that they trained on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.matrices import Matrix, read_matrix
from foldwise.problems import BadColumn, counted, listed
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Floats, widened


@dataclass(frozen=True)
class Layout:
    """The columns of the features that a model was trained on."""

    width: int
    names: tuple[object, ...] | None

    def matches(self, other: Layout) -> Outcome[None]:
        if other.width != self.width:
            reason = f"has {counted(other.width, 'column')}, but the model trained on {self.width}"
            return Failure(BadColumn("x", reason))
        if self.names and other.names and self.names != other.names:
            reason = f"has the columns {listed(other.names)}, but the model trained on"
            return Failure(BadColumn("x", f"{reason} {listed(self.names)}"))
        return OK

    def read(self, x: object) -> Outcome[Floats]:
        """New features, if they have these columns."""

        def checked(matrix: Matrix) -> Outcome[Floats]:
            if not len(matrix.values):
                return Success(np.empty((0, self.width)))
            return self.matches(layout_of(matrix)).map(lambda _: widened(matrix.values))

        return read_matrix("x", x).bind(checked)


def layout_of(matrix: Matrix) -> Layout:
    """The columns of a matrix of features."""
    return Layout(matrix.values.shape[1], matrix.names)
