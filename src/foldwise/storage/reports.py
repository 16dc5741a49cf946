"""The part of a saved file that only a report has: its title, its predictions and their scores.

`Any` is the honest type here: only the file knows the types of its truth and its predictions.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product, starmap
from typing import Any

import numpy as np

from foldwise.columns.alignment import order_of
from foldwise.columns.item_values import ItemValues
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.judged import evidence_in
from foldwise.evidence.truth import Truth
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.marks import metric_of_marks
from foldwise.metrics.core.traits import traits_of
from foldwise.reports.report import Report, support_in
from foldwise.storage.archive import Document
from foldwise.storage.entries import inside, outcome_of, read_metric
from foldwise.storage.pools import Pools
from foldwise.storage.reading import Reader, read_column
from foldwise.storage.soundness import require, typed
from foldwise.storage.writing import Writer
from foldwise.support.records import FrozenMapping


def written_report(report: Report, pools: Pools) -> Document:
    """The keys that are a report's own. Predictions that several metrics share are written once."""
    evidence, write = evidence_in(report), Writer(pools, "report").value
    columns = {id(each.predicted[0]): each.predicted[0] for each in evidence.entries}
    places = {key: place for place, key in enumerate(columns)}
    lines = [
        {
            "label": write(each.label),
            "predicted": places[id(each.predicted[0])],
            "score": write(inside(each.scores[0])),
        }
        for each in evidence.entries
    ]
    content = {
        "title": report.title,
        "of_marks": evidence.of_marks,
        "support": write(support_in(report)),
        "index": None if isinstance(evidence.order, ItemValues) else write(evidence.order),
        "predicted": list(map(Writer(pools, "predicted").value, columns.values())),
        "lines": lines,
    }
    return {"report": content}


def read_report(document: Document, reader: Reader, truth: Truth[Any]) -> Report:
    """The inverse."""
    content, rows = document["report"], truth.n_rows
    of_marks = typed("of_marks", content["of_marks"], bool)
    columns = [
        read_column({"predicted": it}, reader, "predicted", rows) for it in content["predicted"]
    ]

    def entry(written: Document, line: Document) -> Entry:
        metric, predicted = read_metric(written, reader), columns[line["predicted"]]
        if of_marks:
            require(typed("marks", predicted, np.ndarray).dtype.kind in "biuf", "marks")
            metric = metric_of_marks(traits_of(metric), predicted)
        score, label = (
            outcome_of("score", reader.value(line["score"]), Score),
            reader.value(line["label"]),
        )
        return Entry(written["name"], metric, (predicted,), (score,), label)

    entries = tuple(starmap(entry, zip(document["metrics"], content["lines"], strict=True)))
    support = typed("support", reader.value(content["support"]), dict)
    _require_whole(entries, support)
    index = read_column(content, reader, "index", rows)
    evidence = Evidence(
        truth, entries, order_of(truth.y) if index is None else index, of_marks=of_marks
    )
    return Report(typed("title", content["title"], str), rows, evidence, FrozenMapping(support))


def _require_whole(entries: Sequence[Entry], support: Mapping[object, object]) -> None:
    """There is a metric of all the rows, none comes twice, and every class has the same ones."""
    keys = {(each.label, each.name) for each in entries}
    by_class = {key for key in keys if key[0] is not None}
    require(len(keys) == len(entries) and entries and entries[0].label is None, "metrics")
    require(by_class == set(product(support, {name for _, name in by_class})), "lines")
    typed("support", tuple(support.values()), tuple[float, ...])
