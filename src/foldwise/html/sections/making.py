"""How the page was made: all that was decided of the rows, the folds and the methods."""

from __future__ import annotations

import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version

import numpy as np

from foldwise.html.models import quoted
from foldwise.html.parts import Remark, Section, joined
from foldwise.html.review import Review
from foldwise.html.sections.scores import MOST_METRICS, interval_heading
from foldwise.metrics.core.recipes import recipe_of
from foldwise.problems import counted


def making(review: Review, left_out: Sequence[str]) -> Section:
    """`left_out` says why other sections are absent."""
    packages = [f"{name} {version(name)}" for name in ("foldwise", "numpy", "scipy", "matplotlib")]
    versions, file = joined([*packages, f"Python {platform.python_version()}"]), review.request.file
    facts = [
        *review.request.about,
        *(("Note", each) for each in (file.notes if file else ())),
        *_data(review),
        *_methods(review),
        *(("Left out", each) for each in left_out),
        ("Versions", f"This page was made with {versions}."),
    ]
    return Section("How it was made", parts=[Remark(*each, alarming=False) for each in facts])


def scope(review: Review) -> str:
    """What was done, in a line."""
    evidence, rows = review.first.evidence, review.counted(review.first.evidence.rows)
    models = counted(len(review.models) + len(review.failed), "model")
    if evidence.across_folds:
        kind = " that follow time" * (evidence.facts.times is not None)
        return f"{models} on {rows}, in {len(evidence.tests):,} folds{kind}"
    if evidence.training:
        return f"{models} on {rows}, of which {len(evidence.tested):,} were held out"
    return f"{models} on one test set of {rows}"


def _data(review: Review) -> Iterator[tuple[str, str]]:
    evidence, units = review.first.evidence, review.units
    if sampling := evidence.sampling.value_or(None):
        ways = {
            "related within each of {:,} groups": sampling.groups,
            "drawn from {:,} fixed strata": sampling.strata,
            "a series of {:,} times, in which errors may run in streaks": sampling.times,
        }
        known = [way.format(codes.max() + 1) for way, codes in ways.items() if codes is not None]
        weighted = " They are weighted." * (sampling.weights is not None)
        taken = joined(known) or "independent"
        yield "Sampling", f"The intervals and tests take the {units} as {taken}.{weighted}"
    if run := evidence.training:
        times = np.bincount(run.tested, minlength=run.folds.n_samples)
        trained, tested = _range(run.sizes), _range(list(map(len, run.tests)))
        said = f"Each trains on {trained} {units} and tests {tested}."
        if never := int((times == 0).sum()):
            said += f" Of the {units}, {never:,} were never tested."
        if times.max() > 1:
            said += (
                f" Some were tested up to {times.max():,} times; the curves, the confusion table "
                "and the residuals take one of their predictions at random."
            )
        yield "Folds", said


def _methods(review: Review) -> Iterator[tuple[str, str]]:
    recipe = recipe_of(review.first.metrics[review.metric].metric)
    exactly = (
        f", which is {recipe}" if recipe and recipe.settings and not review.request.file else ""
    )
    yield "Judged by", f"{review.metric}{exactly}."
    metrics_by: dict[str, list[str]] = {}
    for name in list(review.first.metrics)[:MOST_METRICS]:
        if made := review.first.estimate(name).made:
            metrics_by.setdefault(made.method, []).append(name)
    if methods := [f"{quoted(way)} for {joined(names, 8)}" for way, names in metrics_by.items()]:
        yield "Intervals", f"Each is a {interval_heading(review)}, by {'; '.join(methods)}."
    standings = review.board.standings if review.board else ()
    tests = [test.value_or(None) for each in standings if (test := each.against_best)]
    if named := list(dict.fromkeys(test.method for test in tests if test)):
        metrics = joined(list(dict.fromkeys([review.metric, *review.request.alongside])), 8)
        over = f"Any correction is over all pairs of models by {metrics}, and widens the intervals."
        yield "Tests", f"Against the best: {joined(named)}. {over}"


def _range(sizes: Sequence[int]) -> str:
    return " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
