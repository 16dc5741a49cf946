"""Loading two saved runs, and comparing them by each metric that was named."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

from returns.result import Result, Success

import foldwise as fw
from foldwise.cli import metrics
from foldwise.cli.asking.options import CompareOptions
from foldwise.cli.asking.rules import known_metric
from foldwise.cli.output.comparisons import Test, failures
from foldwise.cli.output.findings import Reply, as_json
from foldwise.cli.output.measures import Measures, measures_json, measures_of, measures_table
from foldwise.columns.read_labels import read_labels
from foldwise.evidence.absent import Absent
from foldwise.evidence.judged import Judged, evidence_in, holding
from foldwise.evidence.lending import with_lent_metric
from foldwise.evidence.tournament import Tournament, tournament
from foldwise.inference.scored import Judge
from foldwise.problems import shown
from foldwise.reports.usual_metrics import for_a_gate
from foldwise.results import Outcome, collect, is_success


def compare(options: CompareOptions) -> Outcome[Reply]:
    """The verdict on the new run. Runs that cannot be compared are bad input, not a verdict."""
    paths = options.new, options.old
    return Result.do(
        _reply(tests, [_measures(run, names) for run in runs], options)
        for loaded in collect(map(fw.load_evaluation, paths))
        for names in _names(loaded, paths, options.metric)
        for runs in Success([reduce(_with_metric, names, run) for run in loaded])
        for played in _played(runs, names)
        for tests in collect(_test(played, name, options) for name in names)
    )


def _names(
    runs: Sequence[Judged], paths: Sequence[Path], asked: Sequence[str]
) -> Outcome[list[str]]:
    """The metrics of --metric, or else those that the old run is usually held to."""
    names = list(dict.fromkeys(asked)) or for_a_gate(runs[1].names)
    return collect(
        known_metric("--metric", name, run.names, f"the run in {str(path)!r}")
        for run, path in zip(runs, paths, strict=True)
        for name in names
    ).map(lambda _: names)


def _played(runs: Sequence[Judged], names: Sequence[str]) -> Outcome[Tournament]:
    new, old = map(evidence_in, runs)
    return Result.do(
        played
        for _ in collect(run.value(name) for run in runs for name in names)
        for played in tournament({"new": new, "old": old}, names, 0.95).alt(_unnamed)
    )


def _unnamed(problem: fw.Problem) -> fw.Problem:
    return problem.cause if isinstance(problem, fw.PartFailed) else problem


def _measures(run: Judged, names: Sequence[str]) -> Measures:
    evidence = evidence_in(run)
    asked = tuple(evidence.entry(name).unwrap() for name in names)
    return measures_of(holding(run, replace(evidence, entries=asked)))


def _with_metric(run: Judged, name: str) -> Judged:
    """A file of format 1 does not say which metric it was, so look among those of `cv`.

    One is taken only if it gives the stored scores. That also finds which label was positive.
    """
    evidence = evidence_in(run)
    entry = evidence.entry(name).unwrap()
    if not isinstance(entry.metric, Absent):
        return run
    if entry.metric.is_own:
        own = replace(entry, metric=replace(entry.metric, by_folds_alone=True))
        return holding(run, evidence.replacing(entry, own))
    tried = (
        with_lent_metric(evidence, name, metric) for metric in _candidates(evidence.truth.y, name)
    )
    return holding(run, next(filter(is_success, tried), Success(evidence)).unwrap())


def _candidates(truth: object, name: str) -> Iterator[Judge]:
    general = metrics.of_numbers() | metrics.of_probabilities(None)
    if name in general:
        yield general[name]
    elif name in metrics.of_probabilities(positive=1):
        classes = read_labels("y", truth).map(lambda it: it.observed()[1]).value_or(())
        yield from (metrics.of_probabilities(label)[name] for label in reversed(classes))


def _test(played: Tournament, name: str, options: CompareOptions) -> Outcome[Test]:
    comparison = played.comparison(name, "new", "old")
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
    title = f"The scores of {options.new}"
    table = measures_table(title, measures[0], {str(options.old): measures[1]})
    return Reply("\n\n".join([table, *(test.text() for test in tests)]), failed, not failed)
