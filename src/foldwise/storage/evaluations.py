"""An evaluation to a file and back. docs/file-format.md describes the file.

`Any` is the honest type here: only the file knows the types of its truth and its predictions.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import count_rows, has_rows
from foldwise.columns.times import read_times
from foldwise.estimates import Interval
from foldwise.evaluation.absent import Absent
from foldwise.evaluation.agreement import given
from foldwise.evaluation.display import pooled_figure
from foldwise.evaluation.evaluation import Evaluation
from foldwise.evaluation.experiment import Data
from foldwise.evaluation.fold_result import FoldResult, Scores
from foldwise.inference.folds.mean_interval import mean_interval
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.scoring import formula_of, is_opaque
from foldwise.metrics.core.traits import Traits, traits_of
from foldwise.problems import BadArgument, Problem, listed, shown
from foldwise.results import Outcome, ensure, problem_in
from foldwise.splits.folds import Folds
from foldwise.splits.grouped import knowing
from foldwise.splits.rolling import TimedFolds
from foldwise.storage.archive import Document, path_of, read_archive, write_archive
from foldwise.storage.pools import Pools
from foldwise.storage.reading import Reader
from foldwise.storage.soundness import are_positions, require, typed, with_rows
from foldwise.storage.spans import FromSpans, unused_spans
from foldwise.storage.writing import Writer
from foldwise.support.arrays import Array, read_only
from foldwise.support.records import FrozenMapping
from foldwise.training.fitting import some_weights
from foldwise.training.predictors import Choice
from foldwise.training.types import RowContext

_KIND = "evaluation"
_MOST_FOR_INTERVAL = 100_000


# With `object`, mypy would demand metrics of objects from an `evaluate` call written inline.
def save_evaluation(evaluation: Evaluation[Any, Any], path: str | PathLike[str]) -> Outcome[None]:
    """Write an evaluation to one file: a zip of JSON and arrays, with no features, models or code.

    An old file at `path` stays whole until the new one is. It fails if the file cannot be
    written, and on a label or a prediction that only code could restore, such as an enum.

    >>> import pathlib, tempfile
    >>> folds, metrics = fw.k_fold_sequential(4, 2).unwrap(), {"MAE": fw.mean_absolute_error}
    >>> run = fw.evaluate(fw.predict_mean, [[0]] * 4, [1, 1, 3, 5], folds, metrics).unwrap()
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     fw.save_evaluation(run, pathlib.Path(folder, "mean.foldwise"))
    <Success: None>
    """
    reason = (
        "is a Result; use .bind() to get at the evaluation inside"
        if isinstance(evaluation, Result)
        else f"must be an Evaluation, not {shown(evaluation)}"
    )
    return (
        ensure(isinstance(evaluation, Evaluation), BadArgument("evaluation", reason))
        .bind(lambda _: path_of("path", path))
        .bind(lambda file: write_archive(file, _KIND, partial(_written, evaluation)))
    )


def load_evaluation(
    path: str | PathLike[str], *, metrics: Mapping[str, Metric[Any, Any]] | None = None
) -> Outcome[Evaluation[Any, Any]]:
    """Read what `save_evaluation` wrote. Nothing is unpickled, and the file can run no code.

    Its scores are there without the metrics. For what needs a metric itself, such as `pooled`,
    give it in `metrics` under its stored name. It fails if a metric does not reproduce the stored
    scores, and on a file that is cut short, altered, foreign or of a newer format.

    >>> import pathlib, tempfile
    >>> folds, metrics = fw.k_fold_sequential(4, 2).unwrap(), {"MAE": fw.mean_absolute_error}
    >>> run = fw.evaluate(fw.predict_mean, [[0]] * 4, [1, 1, 3, 5], folds, metrics).unwrap()
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "mean.foldwise")
    ...     loaded = fw.save_evaluation(run, path).bind(lambda _: fw.load_evaluation(path))
    >>> loaded.unwrap().scores("MAE")
    <Success: (3.0, 3.0)>
    """
    if not isinstance(metrics, Mapping | None):
        return Failure(BadArgument("metrics", f"must map names to metrics, not {shown(metrics)}"))
    loaded = path_of("path", path).bind(lambda file: read_archive(file, _KIND, _read))
    for name, metric in (metrics or {}).items():
        loaded = loaded.bind(partial(_with_stored_metric, name, metric))
    return loaded


def _with_stored_metric(
    name: str, metric: Metric[Any, Any], evaluation: Evaluation[Any, Any]
) -> Outcome[Evaluation[Any, Any]]:
    if name in evaluation.names:
        return given(evaluation, name, metric)
    reason = (
        f"names {shown(name)}, but the file has only {listed(evaluation.names)}; "
        "add a new metric after loading, with with_metric()"
    )
    return Failure(BadArgument("metrics", reason))


def _written(evaluation: Evaluation[object, object], pools: Pools) -> Document:
    rows, times = evaluation._n_rows(), evaluation._times
    columns = {
        "truth": evaluation._truth,
        "weights": evaluation._weights,
        "groups": evaluation._groups,
        "times": None if times is None else read_times("times", times).value_or(times),
        "unused": unused_spans(evaluation.folds, evaluation.results, rows),
    }
    return {
        **{role: Writer(pools, role).value(column) for role, column in columns.items()},
        "metrics": [_written_metric(evaluation, name, pools) for name in evaluation.names],
        "folds": [_written_fold(result, pools) for result in evaluation.results],
    }


def _written_metric(evaluation: Evaluation[object, object], name: str, pools: Pools) -> Document:
    kept, write = _stand_in(evaluation, name), Writer(pools, "metrics").value
    interval = evaluation._intervals.get(name)
    return {
        "name": name,
        "formula": kept.formula,
        "traits": write(kept.traits),
        "pooled": kept.pooled,
        "default_interval": write(kept.interval),
        "interval": None if interval is None else write(_inside(interval)),
    }


def _stand_in(evaluation: Evaluation[object, object], name: str) -> Absent:
    """With the interval that `mean_interval` gives, unless working that out would be slow."""
    metric = evaluation._metrics[name]
    if isinstance(metric, Absent):
        return metric
    tested = sum(len(result.test) for result in evaluation.results)
    is_slow = is_opaque(metric) or tested > _MOST_FOR_INTERVAL
    interval = None if is_slow else mean_interval(evaluation, name).value_or(None)
    pooled = pooled_figure(evaluation, name)
    return Absent(name, formula_of(metric), traits_of(metric), pooled, interval)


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
        "scores": {name: write(_inside(each)) for name, each in result._scores.items()},
        "training_scores": {
            name: write(_inside(each)) for name, each in result._training_scores.items()
        },
    }


def _inside(outcome: Outcome[object]) -> object:
    return outcome.value_or(problem_in(outcome))


def _outcome(what: str, inside: Any, kind: type) -> Outcome[Any]:
    return Failure(inside) if isinstance(inside, Problem) else Success(typed(what, inside, kind))


def _read(document: Document, arrays: Mapping[str, Array]) -> Evaluation[Any, Any]:
    reader = Reader(arrays)
    truth, metrics = reader.value(document["truth"]), typed("metrics", document["metrics"], list)
    require(has_rows(truth), "truth")
    rows = count_rows("truth", truth).unwrap()
    weights, groups, times = (
        _read_column(role, reader.value(document[role]), rows)
        for role in ("weights", "groups", "times")
    )
    absent = FrozenMapping((each["name"], _read_metric(each, reader)) for each in metrics)
    results = tuple(_read_fold(fold, reader, rows) for fold in document["folds"])
    require(0 < len(absent) == len(metrics), "metrics")
    _require_alike(results, set(absent))
    context = RowContext(groups=groups, times=times)
    return Evaluation(
        _remembering(_read_folds(reader.value(document["unused"]), results, rows), context),
        results,
        Data(None, truth, some_weights(weights).unwrap(), context),
        absent,
        FrozenMapping(
            (each["name"], _outcome("interval", reader.value(each["interval"]), Interval))
            for each in metrics
            if each["interval"] is not None
        ),
    )


def _read_column(role: str, column: Any, rows: int) -> Any:
    require(column is None or has_rows(column), role)
    return with_rows(role, column, rows)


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


def _remembering(folds: Folds, context: RowContext) -> Folds:
    """Folds know their groups or, if they go forward in time, the times and the series."""
    times = read_times("times", context.times).value_or(None)
    if times is None or times[folds[0].train].max() >= times[folds[0].test].min():
        return knowing(folds, context.groups).value_or(folds)
    series = read_labels("groups", context.groups).map(np.array).value_or(None)
    return TimedFolds(folds.n_samples, len(folds), folds.build, times, series)


def _read_metric(metric: Document, reader: Reader) -> Absent:
    def read(key: str, hint: object) -> Any:
        return typed(key, reader.value(metric[key]), hint)

    return Absent(
        read("name", str),
        read("formula", str | None),
        read("traits", Traits),
        read("pooled", float | None),
        read("default_interval", Interval | None),
    )


def _read_fold(fold: Document, reader: Reader, rows: int) -> FoldResult[Any]:
    def read(key: str, hint: object) -> Any:
        return typed(key, reader.value(fold[key]), hint)

    def scores(side: str) -> Scores:
        written = typed(side, fold[side], dict).items()
        return FrozenMapping(
            (name, _outcome(side, reader.value(it), Score)) for name, it in written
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
