"""The part of a saved file that only an evaluation has: its folds, and what happened in each.

`Any` is the honest type here: only the file knows the types of its truth and its predictions.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from foldwise.columns.rows import has_rows
from foldwise.evaluation.evaluation import Evaluation, evaluation_of
from foldwise.evaluation.fold_result import FoldResult, Scores
from foldwise.evidence.judged import evidence_in
from foldwise.evidence.truth import Truth
from foldwise.metrics.core.finite import Score
from foldwise.splits.folds import Folds, Memory
from foldwise.storage.archive import Document
from foldwise.storage.entries import inside, outcome_of, read_metric
from foldwise.storage.pools import Pools
from foldwise.storage.reading import Reader, read_column
from foldwise.storage.soundness import are_positions, require, typed, with_rows
from foldwise.storage.spans import FromSpans, unused_spans
from foldwise.storage.writing import Writer
from foldwise.support.arrays import Array, read_only
from foldwise.support.records import FrozenMapping
from foldwise.training.predictors import Choice


def written_folds(evaluation: Evaluation[object, object], pools: Pools) -> Document:
    """The keys that are an evaluation's own."""
    evidence = evidence_in(evaluation)
    memory = evidence.training.folds.memory if evidence.training else Memory()
    columns = {
        "unused": unused_spans(evaluation.folds, evaluation.results, evidence.rows),
        "fold_groups": memory.groups,
        "fold_order": memory.order,
    }
    return {
        **{role: Writer(pools, role).value(column) for role, column in columns.items()},
        "folds": [_written_fold(result, pools) for result in evaluation.results],
    }


def read_evaluation(document: Document, reader: Reader, truth: Truth[Any]) -> Evaluation[Any, Any]:
    """The inverse. Its folds remember what the whole evaluation knew, so they can be used again."""
    rows, written = truth.n_rows, typed("metrics", document["metrics"], list)
    metrics = {typed("name", each["name"], str): read_metric(each, reader) for each in written}
    results = tuple(_read_fold(fold, reader, rows) for fold in document["folds"])
    require(0 < len(metrics) == len(written), "metrics")
    _require_alike(results, set(metrics))
    groups, order = (
        read_column(document, reader, it, rows) for it in ("fold_groups", "fold_order")
    )
    require(order is None or (order.ndim == 1 and are_positions(order, rows)), "fold_order")
    folds = _read_folds(reader.value(document["unused"]), results, rows)
    bare = evaluation_of(replace(folds, memory=Memory(groups, order)), results, truth, metrics)
    return evaluation_of(replace(folds, memory=evidence_in(bare).memory), results, truth, metrics)


def _written_fold(result: FoldResult[object], pools: Pools) -> Document:
    write = Writer(pools, "scores").value
    return {
        "test": Writer(pools, "test").value(result.test),
        "training_rows": result._training_rows,
        "predicted": Writer(pools, "predicted").value(result.predicted),
        "choices": Writer(pools, "choices").value(list(result.choices)),
        "fit_seconds": result.fit_seconds,
        "predict_seconds": result.predict_seconds,
        "reused": result._reused,
        "scores": {name: write(inside(each)) for name, each in result._scores.items()},
        "training_scores": {
            name: write(inside(each)) for name, each in result._training_scores.items()
        },
    }


def _require_alike(results: Sequence[FoldResult[object]], names: set[str]) -> None:
    """There are folds, and each has what the others have."""
    require(results, "folds")
    require(len({has_rows(each.predicted) for each in results}) == 1, "predicted")
    require(all(set(each._scores) == names for each in results), "scores")
    trained = names.intersection(results[0]._training_scores)
    require(all(set(each._training_scores) == trained for each in results), "training_scores")


def _read_folds(spans: Array, results: Sequence[FoldResult[object]], rows: int) -> Folds:
    row, first, stop = typed("unused", spans, np.ndarray).T
    in_range = are_positions(row, rows) and are_positions(spans[:, 1:], len(results) + 1)
    require(in_range and (first < stop).all(), "unused")
    build, sizes = (
        FromSpans(rows, tuple(each.test for each in results), spans),
        [each._training_rows for each in results],
    )
    require(min(sizes) > 0 and sizes == build.training_rows(), "training_rows")
    return Folds(rows, len(results), build)


def _read_fold(fold: Document, reader: Reader, rows: int) -> FoldResult[Any]:
    def read(key: str, hint: object) -> Any:
        return typed(key, reader.value(fold[key]), hint)

    def scores(side: str) -> Scores:
        written = typed(side, fold[side], dict).items()
        return FrozenMapping(
            (name, outcome_of(side, reader.value(it), Score)) for name, it in written
        )

    test = read("test", np.ndarray)
    ascends = test.ndim == 1 and len(test) and (test[:-1] < test[1:]).all()
    require(ascends and are_positions(test, rows), "test")
    return FoldResult(
        read_only(test.astype(np.intp, copy=False)),
        with_rows("predicted", read("predicted", object), len(test)),
        tuple(read("choices", tuple[Choice, ...])),
        read("fit_seconds", float),
        read("predict_seconds", float),
        None,
        scores("scores"),
        scores("training_scores"),
        read("training_rows", int),
        read("reused", bool),
    )
