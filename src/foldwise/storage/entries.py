"""What a saved file records of each metric. Its code is never among that.

`Any` is the honest type here: a document is outside data.
"""

from __future__ import annotations

from typing import Any

from returns.result import Failure, Success

from foldwise.estimates import Interval
from foldwise.evaluation.pooling import pooled_figure
from foldwise.evidence.absent import Absent
from foldwise.evidence.contest import interval_for
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.inference.scored import Judge
from foldwise.metrics.core.recipes import recipe_of
from foldwise.metrics.core.scoring import formula_of, is_opaque
from foldwise.metrics.core.traits import Traits
from foldwise.problems import Problem
from foldwise.results import Outcome, problem_in
from foldwise.storage.archive import Document
from foldwise.storage.pools import Pools
from foldwise.storage.reading import Reader
from foldwise.storage.recipes import from_json, remade, to_json
from foldwise.storage.soundness import typed
from foldwise.storage.writing import Writer

_MOST_FOR_INTERVAL = 100_000


def written_entry(evidence: Evidence, entry: Entry, pools: Pools) -> Document:
    """A built-in metric is kept by its recipe. Of any other, only what it gave is."""
    metric, write = entry.metric, Writer(pools, "metrics").value
    recipe = recipe_of(metric)
    written = to_json(recipe).value_or(None) if recipe else None
    is_remade = written is not None or evidence.of_marks
    return {
        "name": entry.name,
        "recipe": written,
        "own": metric.is_own if isinstance(metric, Absent) else not (recipe or evidence.of_marks),
        "formula": metric.formula if isinstance(metric, Absent) else formula_of(metric),
        "traits": write(entry.traits),
        "pooled": None if is_remade else pooled_figure(evidence, entry),
        "default_interval": None if is_remade else write(_default_interval(evidence, entry)),
        "interval": None if entry.interval is None else write(inside(entry.interval)),
    }


def read_metric(metric: Document, reader: Reader) -> Judge:
    """The built-in metric that the file describes, or else a stand-in."""

    def read(key: str, hint: object) -> Any:
        return typed(key, reader.value(metric[key]), hint)

    absent = Absent(
        read("name", str),
        read("formula", str | None),
        read("traits", Traits),
        read("pooled", float | None),
        read("default_interval", Interval | None),
        read("own", bool),
    )
    if metric["recipe"] is None:
        return absent
    # One that only a later version has still leaves its scores to be read.
    return remade(from_json(metric["recipe"]).unwrap()).value_or(absent)


def read_interval(metric: Document, reader: Reader) -> Outcome[Interval] | None:
    """The interval that was attached, if any."""
    written = metric["interval"]
    return None if written is None else outcome_of("interval", reader.value(written), Interval)


def inside(outcome: Outcome[object]) -> object:
    """The value, or else the problem."""
    return outcome.value_or(problem_in(outcome))


def outcome_of(what: str, content: Any, kind: type) -> Outcome[Any]:
    """The inverse of `inside`."""
    return Failure(content) if isinstance(content, Problem) else Success(typed(what, content, kind))


def _default_interval(evidence: Evidence, entry: Entry) -> Interval | None:
    """The one that `mean_interval` gives, unless working that out would be slow."""
    if isinstance(entry.metric, Absent):
        return entry.metric.interval
    is_slow = is_opaque(entry.metric) or len(evidence.tested) > _MOST_FOR_INTERVAL
    return None if is_slow else interval_for(evidence, entry, 0.95).value_or(None)
