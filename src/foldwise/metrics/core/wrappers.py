"""Seeing through a user's `SummaryMetric` to the summariser and the metric that it wraps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from foldwise.metrics.core.definition import Definition, Finished
from foldwise.metrics.core.finite import Score, finite_score
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.summary import Summary
from foldwise.metrics.core.tallies import Tally
from foldwise.metrics.core.traits import Traits, traits_of
from foldwise.results import Outcome, attempt

Finish = Callable[[Summary], Outcome[float]]


def finished(name: str, finish: Finish, summary: Summary) -> Outcome[Score]:
    """Any `finish` on one of our summaries, keeping the 0/0 marks of the metrics that it calls."""
    value, heard = _listening(name, finish, summary)
    marked = any(each.score.map(lambda s: s.zero_over_zero).value_or(False) for each in heard)
    score = value.bind(lambda number: finite_score(name, number))
    return score.map(lambda finite: Score(finite.value, marked))


def unwrapped(metric: object, finish: Finish, summary: Summary) -> Definition | None:
    """A wrapper as a definition. One that adds nothing to a metric declares what that does."""
    maker, name = summary._maker, name_of(metric)
    if maker is None:
        return None

    def formula(tally: Tally) -> Outcome[Score]:
        return finished(name, finish, Summary(summary.rows, tally, maker))

    value, heard = _listening(name, finish, summary)
    inner = next((each.definition for each in heard if each.returned is value), None)
    own = traits_of(metric)
    traits = inner.traits if inner and own == Traits() else own
    return Definition(name, maker, formula, traits, inner.shape if inner else maker.shape)


def _listening(
    name: str, finish: Finish, summary: Summary
) -> tuple[Outcome[float], list[Finished]]:
    heard: list[object] = []
    value = attempt(name, lambda: finish(replace(summary, _listener=heard.append)))
    return value, [each for each in heard if isinstance(each, Finished)]
