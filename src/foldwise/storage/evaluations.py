"""An evaluation or a report to a file and back. docs/file-format.md describes the file.

`Any` is the honest type here: only the file knows the types of its truth and its predictions.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

from returns.result import Failure, Result, Success

from foldwise.columns.rows import count_rows, has_rows
from foldwise.columns.times import read_times
from foldwise.evaluation.evaluation import Evaluation
from foldwise.evidence.evidence import Evidence
from foldwise.evidence.judged import Judged, evidence_in, evidence_of, holding
from foldwise.evidence.lending import with_lent_metric
from foldwise.evidence.truth import Truth
from foldwise.inference.resampling.resamples import RESAMPLES, read_plan
from foldwise.inference.sampling import Facts
from foldwise.inference.scored import Judge
from foldwise.metrics.core.protocols import Metric
from foldwise.problems import BadArgument, listed, shown
from foldwise.reports.report import Report
from foldwise.results import Outcome
from foldwise.storage.archive import Document, path_of, read_archive, write_archive
from foldwise.storage.entries import read_interval, written_entry
from foldwise.storage.folds import read_evaluation, written_folds
from foldwise.storage.pools import Pools
from foldwise.storage.reading import Reader, read_column
from foldwise.storage.reports import read_report, written_report
from foldwise.storage.soundness import require
from foldwise.storage.writing import Writer
from foldwise.support.arrays import Array
from foldwise.training.fitting import some_weights
from foldwise.training.types import RowContext

_KIND = "evaluation"


def save_evaluation(evaluation: Judged, path: str | PathLike[str]) -> Outcome[None]:
    """Write an evaluation or a report to one zip file, with no features, models or code in it.

    An old file at `path` stays whole until the new one is. It fails if the file cannot be
    written, and on a label or a prediction that only code could restore, such as an enum.

    >>> import pathlib, tempfile
    >>> folds, metrics = fw.k_fold_sequential(4, 2).unwrap(), {"MAE": fw.mean_absolute_error}
    >>> run = fw.evaluate(fw.predict_mean, [[0]] * 4, [1, 1, 3, 5], folds, metrics).unwrap()
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     fw.save_evaluation(run, pathlib.Path(folder, "mean.foldwise"))
    <Success: None>
    """
    return (
        evidence_of("evaluation", evaluation)
        .bind(lambda _: path_of("path", path))
        .bind(lambda file: write_archive(file, _KIND, partial(_written, evaluation)))
    )


def load_evaluation(
    path: str | PathLike[str], *, metrics: Mapping[str, Metric[Any, Any]] | None = None
) -> Outcome[Evaluation[Any, Any] | Any]:  # Any: a file that holds a report gives a `Report`.
    """Read what `save_evaluation` wrote. Nothing is unpickled, and the file can run no code.

    Built-in metrics come back with their settings. Of your own only the scores do, so for an
    interval or a comparison give each in `metrics` under its stored name. It fails if a metric does
    not reproduce the stored scores, and on a file that is cut short, altered, foreign or of a newer
    format.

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
    return Result.do(
        holding(loaded, evidence)
        for file in path_of("path", path)
        for loaded in read_archive(file, _KIND, _read)
        for evidence in _with_metrics(evidence_in(loaded), metrics or {})
    )


def _with_metrics(evidence: Evidence, metrics: Mapping[str, Judge]) -> Outcome[Evidence]:
    made: Outcome[Evidence] = Success(evidence)
    for name, metric in metrics.items():
        reason = (
            f"names {shown(name)}, but the file has only {listed(evidence.names)}; "
            "add a new metric after loading, with with_metric()"
        )
        if name not in evidence.names:
            return Failure(BadArgument("metrics", reason))
        made = made.bind(partial(with_lent_metric, name=name, metric=metric))
    return made


def _written(judged: Judged, pools: Pools) -> Document:
    evidence = evidence_in(judged)
    context, told = evidence.truth.context or RowContext(), vars(evidence.told)
    columns = {
        "truth": evidence.truth.y,
        "weights": evidence.truth.weights,
        "groups": context.groups,
        "times": _as_times(context.times),
    }
    facts = {**told, "times": _as_times(told["times"])}
    return {
        **{role: Writer(pools, role).value(column) for role, column in columns.items()},
        "facts": {role: Writer(pools, role).value(column) for role, column in facts.items()},
        "resampling": {"resamples": evidence.plan.resamples, "seed": evidence.plan.seed},
        "metrics": [written_entry(evidence, each, pools) for each in evidence.entries],
        **(written_folds(judged, pools) if isinstance(judged, Evaluation) else {}),
        **(written_report(judged, pools) if isinstance(judged, Report) else {}),
    }


def _as_times(column: object) -> object:
    """As an array, which needs no library to be read, if they are times at all."""
    return None if column is None else read_times("times", column).value_or(column)


def _read(written: Document, arrays: Mapping[str, Array]) -> Judged:
    document, reader = (
        (_from_format_1(written) if written["version"] == 1 else written),
        Reader(arrays),
    )
    truth, is_report = _read_truth(document, reader), "report" in document
    judged = (
        read_report(document, reader, truth)
        if is_report
        else read_evaluation(document, reader, truth)
    )
    evidence = evidence_in(judged)
    entries = tuple(
        replace(entry, interval=read_interval(metric, reader))
        for entry, metric in zip(evidence.entries, document["metrics"], strict=True)
    )
    facts = Facts(
        *(read_column(document["facts"], reader, it, evidence.rows) for it in vars(Facts()))
    )
    plan = read_plan(progress=False, **document["resampling"]).unwrap()
    return holding(
        judged, replace(evidence, entries=entries, told=facts.over(evidence.told), plan=plan)
    )


def _read_truth(document: Document, reader: Reader) -> Truth[Any]:
    y = reader.value(document["truth"])
    require(has_rows(y), "truth")
    rows = count_rows("truth", y).unwrap()
    weights, groups, times = (
        read_column(document, reader, role, rows) for role in ("weights", "groups", "times")
    )
    return Truth(y, some_weights(weights).unwrap(), RowContext(groups=groups, times=times))


def _from_format_1(document: Document) -> Document:
    """It had no recipes, and knew of the rows only what an evaluation's context did."""
    return {
        **document,
        "facts": vars(Facts()),
        "fold_groups": None,
        "fold_order": None,
        "resampling": {"resamples": RESAMPLES, "seed": 0},
        "metrics": [
            {**it, "recipe": None, "own": it["formula"] is None} for it in document["metrics"]
        ],
    }
