"""The held-out predictions as a long table of plain Python values."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any  # Data frames take columns of any type.

from returns.result import Result

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.label_scores import LabelScores
from foldwise.columns.listing import cells_of
from foldwise.columns.rows import has_rows
from foldwise.columns.sameness import by_identity, identity_of
from foldwise.problems import BadColumn
from foldwise.results import Outcome, ensure, guarded
from foldwise.support.arrays import Floats, Indices
from foldwise.support.tables import label_text


def prediction_columns(
    folds: Indices, rows: Indices, actual: object, weights: Floats | None, parts: Sequence[object]
) -> Outcome[dict[str, list[Any]]]:
    """`parts` are the folds' predictions, and the rest describe those rows end to end."""

    def columns() -> dict[str, list[Any]]:
        return {
            "fold": folds.tolist(),
            "row": rows.tolist(),
            "actual": cells_of(actual),
            "predicted": list(chain.from_iterable(map(cells_of, parts))),
            **({} if weights is None else {"weight": weights.tolist()}),
            **_score_columns(parts),
        }

    reason = f"is a {type(parts[0]).__name__}, which has no rows; read it from .results instead"
    return Result.do(
        table
        for _ in ensure(all(map(has_rows, parts)), BadColumn("predicted", reason))
        for table in guarded("Listing the predictions", columns)
    )


def _score_columns(parts: Sequence[object]) -> dict[str, list[Any]]:
    """A class that a fold's model never saw has probability 0, and a raw score of `None`."""
    scored = [part for part in parts if isinstance(part, ClassScores | LabelScores)]
    if len(scored) < len(parts):
        return {}
    classes = by_identity(label for part in scored for label in part.classes)
    columns: dict[object, list[float | None]] = {identity: [] for identity in classes}
    for part in scored:
        known = dict(zip(map(identity_of, part.classes), part.matrix.T.tolist(), strict=True))
        chances = isinstance(part, Probabilities) or getattr(part, "are_probabilities", False)
        unseen = [0.0 if chances else None] * len(part)
        for identity, column in columns.items():
            column += known.get(identity, unseen)
    return {
        f"score_{label_text(classes[identity])}": column for identity, column in columns.items()
    }
