"""How the page was made: the rows, the folds, the methods and the versions."""

from __future__ import annotations

import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version

import numpy as np

from foldwise.evidence.training import Training
from foldwise.html.models import quoted
from foldwise.html.parts import Remark, Section, joined
from foldwise.html.review import Review
from foldwise.html.sections.scores import MOST_METRICS, interval_heading
from foldwise.problems import counted


def making(review: Review, left_out: Sequence[str]) -> Section:
    """`left_out` says why other sections are absent."""
    packages = [f"{name} {version(name)}" for name in ("foldwise", "numpy", "scipy", "matplotlib")]
    versions = joined([*packages, f"Python {platform.python_version()}"])
    facts = {
        **dict(_data(review)),
        **dict(_methods(review)),
        "Versions": f"This page was made with {versions}.",
        "Left out": " ".join(left_out),
    }
    remarks = [Remark(heading, said, alarming=False) for heading, said in facts.items() if said]
    return Section("How it was made", parts=remarks)


def scope(review: Review) -> str:
    """What was done, in a line."""
    evidence, models = (
        review.first.evidence,
        counted(len(review.models) + len(review.failed), "model"),
    )
    if evidence.training:
        return (
            f"{models}, tested in {counted(len(evidence.tests), 'fold')} of {evidence.rows:,} rows"
        )
    return f"{models}, scored on one test set of {evidence.rows:,} rows"


def _data(review: Review) -> Iterator[tuple[str, str]]:
    evidence = review.first.evidence
    rows, weights = evidence.rows, evidence.truth.weights
    grouped = evidence.sampling.map(lambda it: it.groups is not None).value_or(False)
    weighted = "" if weights is None else ", with weights"
    units = (
        "Rows of one group are taken as related"
        if grouped
        else "The tests take them as independent"
    )
    yield "Rows", f"{rows:,}{weighted}. {units}."
    if evidence.training:
        yield "Folds", _folds(evidence.training)


def _folds(run: Training) -> str:
    times = np.bincount(run.tested, minlength=run.folds.n_samples)
    trained, tested = _range(run.sizes), _range(list(map(len, run.tests)))
    sentences = [f"{len(run.tests):,}, each with {trained} training rows and {tested} test rows."]
    if never := int((times == 0).sum()):
        sentences.append(f"Of the rows, {never:,} were never tested.")
    if times.max() > 1:
        sentences.append(
            f"A row was tested up to {times.max():,} times; the curves, the confusion table and "
            "the residuals take one of its predictions at random."
        )
    return " ".join(sentences)


def _methods(review: Review) -> Iterator[tuple[str, str]]:
    metrics_by: dict[str, list[str]] = {}
    for name in list(review.first.metrics)[:MOST_METRICS]:
        if made := review.first.estimate(name).made:
            metrics_by.setdefault(made.method, []).append(name)
    methods = "; ".join(
        f"{quoted(method)} for {joined(names, 8)}" for method, names in metrics_by.items()
    )
    yield "Intervals", methods and f"Each is a {interval_heading(review)}, by the method {methods}."
    standings = review.board.standings if review.board else ()
    tests = [test.value_or(None) for each in standings if (test := each.against_best)]
    named = list(dict.fromkeys(test.method for test in tests if test))
    corrected = "The correction is over all pairs of models, and widens the intervals to match."
    yield "Tests", f"Against the best: {joined(named)}. {corrected}" if named else ""


def _range(sizes: Sequence[int]) -> str:
    return " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
