"""The held-out predictions as a long table of plain Python values."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any  # Data frames take columns of any type.

import numpy as np
from returns.result import Result

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.item_values import ItemValues
from foldwise.columns.label_scores import LabelScores
from foldwise.columns.listing import cells_of, same_cells
from foldwise.columns.rows import has_rows, take_rows
from foldwise.columns.sameness import by_identity, identity_of
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.problems import BadColumn
from foldwise.results import Outcome, ensure, guarded
from foldwise.splits.horizons import horizons
from foldwise.support.tables import Columns, label_text
from foldwise.training.types import RowContext

_OTHER_QUERIES = BadColumn(
    "predicted", "has other queries than actual, or has them in another order"
)


def prediction_columns(evidence: Evidence) -> Outcome[Columns]:
    """A row for each prediction, fold by fold."""
    parts = evidence.entries[0].predicted
    reason = f"is a {type(parts[0]).__name__}, which has no rows; read it from .results instead"
    return Result.do(
        table
        for _ in ensure(all(map(has_rows, parts)), BadColumn("predicted", reason))
        for _ in ensure(_has_the_same_queries(evidence), _OTHER_QUERIES)
        for table in guarded("Listing the predictions", lambda: _columns(evidence))
    )


def about_rows(evidence: Evidence) -> dict[str, object]:
    """The id, time, series and horizon of each prediction, as far as those are known."""
    told, memory, context = evidence.told, evidence.memory, evidence.truth.context or RowContext()
    known = {
        "id": told.ids,
        "time": context.times if told.times is None else told.times,
        "series": None if memory.order is None else context.groups,
    }
    taken = {key: take_rows(it, evidence.tested) for key, it in known.items() if it is not None}
    ahead = evidence.training and horizons(evidence.training.folds, context.times).value_or(None)
    return {**taken, **({} if ahead is None else {"horizon": ahead})}


def _has_the_same_queries(evidence: Evidence) -> bool:
    truth = evidence.truth.y
    return not isinstance(truth, ItemValues) or all(
        same_cells(truth.queries.take(test), part.queries)
        for test, part in zip(evidence.tests, evidence.entries[0].predicted, strict=True)
        if isinstance(part, ItemValues)
    )


def _columns(evidence: Evidence) -> Columns:
    rows, (actual, weights) = evidence.tested, evidence.truth.at(evidence.tested)
    first, last = evidence.entries[0].predicted, evidence.entries[len(evidence.names) - 1].predicted
    own = {"actual": cells_of(actual), "predicted": _cells(first)}
    about = {key: cells_of(column) for key, column in about_rows(evidence).items()}
    weighed = {} if weights is None else {"weight": weights.tolist()}
    if evidence.of_marks:
        own = _marks(evidence.entries, taken={"fold", "row", *weighed, *about})
    # A report may hold scores for some of its metrics, and labels for the others.
    has_scores = (
        not evidence.of_marks and isinstance(last[0], np.ndarray) and last[0] is not first[0]
    )
    return {
        "fold": evidence.fold_numbers.tolist(),
        "row": rows.tolist(),
        **own,
        **weighed,
        **({"score": _cells(last)} if has_scores else _score_columns(last)),
        **about,
    }


def _cells(parts: Sequence[object]) -> list[object]:
    return list(chain.from_iterable(map(cells_of, parts)))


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


def _marks(entries: Sequence[Entry], taken: set[str]) -> dict[str, list[object]]:
    """A mark may have the name of another column, such as "time", and must not replace it."""
    columns: dict[str, list[object]] = {}
    for name, column in chain.from_iterable(map(_with_proxy, entries)):
        key = name
        while key in taken or key in columns:
            key += "_mark"
        columns[key] = column
    return columns


def _with_proxy(entry: Entry) -> Iterator[tuple[str, list[object]]]:
    marks, *proxies = np.atleast_2d(np.asarray(entry.predicted[0]).T).tolist()
    yield entry.name, [None if math.isnan(mark) else mark for mark in marks]
    yield from ((f"{entry.name}_proxy", proxy) for proxy in proxies)
