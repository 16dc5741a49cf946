"""A metric for evidence that was loaded without one, if it gives the scores that were stored."""

from __future__ import annotations

from dataclasses import replace

from returns.result import Failure, Result

from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.truth import value_of
from foldwise.inference.scored import Judge
from foldwise.metrics.core.scoring import accepts_truth, usable
from foldwise.problems import BadArgument, shown
from foldwise.results import OK, Outcome, is_success

_ROUNDING = 1e-9  # Of the largest score. Another machine may add the rows up in another order.


def lent(evidence: Evidence, entry: Entry, metric: Judge) -> Outcome[Entry]:
    """The entry with this metric in place of its own. It fails unless the scores stay the same."""
    return Result.do(
        replace(entry, metric=metric)
        for _ in usable(metric, weighted=evidence.truth.weights is not None)
        for _ in accepts_truth(metric, "y", evidence.truth.y)
        for _ in _reproduces(entry, evidence.rescored(entry, entry.name, metric))
    )


def with_lent_metric(evidence: Evidence, name: str, metric: Judge) -> Outcome[Evidence]:
    """The evidence, with this metric lent to its entry of this `name`."""
    return Result.do(
        evidence.replacing(old, new)
        for old in evidence.entry(name)
        for new in lent(evidence, old, metric)
    )


def _reproduces(entry: Entry, again: Entry) -> Outcome[None]:
    stored, fresh = (list(map(value_of, each.scores)) for each in (entry, again))
    slack = _ROUNDING * max(abs(each.value_or(0.0)) for each in stored)
    for number, (old, new) in enumerate(zip(stored, fresh, strict=True)):
        gap = abs(new.value_or(0.0) - old.value_or(0.0))
        if is_success(new) != is_success(old) or gap > slack:
            reason = (
                f"does not reproduce the stored scores: in folds[{number}] it gives {_said(new)}, "
                f"but {_said(old)} was stored; pass the metric that made them, or add this one "
                "under another name with with_metric()"
            )
            return Failure(BadArgument(f"The metric {shown(entry.name)}", reason))
    return OK


def _said(score: Outcome[float]) -> str:
    return f"{score.unwrap():.12g}" if is_success(score) else f'the failure "{score.failure()}"'
