"""Loading two saved runs, and comparing them by each metric that was named."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

from returns.result import Result, Success

import foldwise as fw
from foldwise.cli import metrics
from foldwise.cli.asking.options import CompareOptions
from foldwise.cli.asking.rules import known_metric
from foldwise.cli.output.comparisons import Test, failures
from foldwise.cli.output.findings import Reply, as_json
from foldwise.cli.output.measures import Measures, Run, measures_json, measures_of, measures_table
from foldwise.columns.read_labels import read_labels
from foldwise.evaluation.agreement import given
from foldwise.problems import shown
from foldwise.results import Outcome, collect, is_success


def compare(options: CompareOptions) -> Outcome[Reply]:
    """The verdict on the new run. Runs that cannot be compared are bad input, not a verdict."""
    names = list(dict.fromkeys(options.metric))
    return Result.do(
        _reply(tests, [measures_of(run, names) for run in (new, old)], options)
        for new, old in collect(_load(path, names) for path in (options.new, options.old))
        for tests in collect(_test(new, old, name, options) for name in names)
    )


def _load(path: Path, names: Sequence[str]) -> Outcome[Run]:
    source = f"the run in {str(path)!r}"
    return Result.do(
        reduce(_with_metric, names, run)
        for run in fw.load_evaluation(path)
        for _ in collect(known_metric("--metric", name, run.names, source) for name in names)
    )


def _with_metric(run: Run, name: str) -> Run:
    """A file holds no code, but an interval needs the metric, so look among those of `cv`.

    One is taken only if it gives the stored scores. That also finds which label was positive.
    """
    tried = (given(run, name, metric) for metric in _candidates(run, name))
    return next(filter(is_success, tried), Success(run)).unwrap()


def _candidates(run: Run, name: str) -> Iterator[fw.Metric[Any, Any]]:  # Any: as in `Run`.
    general = metrics.of_numbers() | metrics.of_probabilities(None)
    if name in general:
        yield general[name]
    elif name in metrics.of_probabilities(positive=1):
        classes = read_labels("y", run._truth).map(lambda truth: truth.observed()[1]).value_or(())
        yield from (metrics.of_probabilities(label)[name] for label in reversed(classes))


def _test(new: Run, old: Run, name: str, options: CompareOptions) -> Outcome[Test]:
    comparison = fw.compare_evaluations(new, old, name)
    test = Test(name, str(options.new), str(options.old), comparison, options.margin, options.goal)
    aimless = fw.Custom(
        f"The metric {shown(name)} does not say which way is better; "
        "pass --goal maximise or --goal minimise."
    )
    return comparison.bind(lambda _: test.verdict.alt(lambda _: aimless)).map(lambda _: test)


def _reply(tests: Sequence[Test], measures: Sequence[Measures], options: CompareOptions) -> Reply:
    failed = failures(tests, strict=options.strict)
    if options.json:
        new, old = map(measures_json, measures)
        listed = [test.json() for test in tests]
        document = {"new": new, "old": old, "comparisons": listed, "passed": not failed}
        return Reply(as_json(document), failed, not failed)
    title = f"{options.new}: the mean of the folds"
    table = measures_table(title, measures[0], {str(options.old): measures[1]})
    return Reply("\n\n".join([table, *(test.text() for test in tests)]), failed, not failed)
