"""Any metric of numbers, for a model that predicts several outputs at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, TypeAlias

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column, Number
from foldwise.columns.matching import Frame
from foldwise.metrics.core.definition import (
    Definition,
    definition,
    or_refusing,
    refusal_of,
    view_of,
)
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.labels_seen import LabelsSeen
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.parts import Part, parts_shape
from foldwise.metrics.core.protocols import Metric, SummaryMetric
from foldwise.metrics.core.recipes import with_recipe
from foldwise.metrics.core.sample import Rows, renumbered
from foldwise.metrics.core.scoring import score_one, usable
from foldwise.metrics.core.shapes import Extreme, Shape
from foldwise.metrics.core.summary import Summariser, read_whole
from foldwise.metrics.core.tallies import KeptRows, Tally
from foldwise.metrics.core.traits import traits_of
from foldwise.metrics.regression.errors import KEPT
from foldwise.metrics.regression.moments import Moments, moments_of
from foldwise.metrics.regression.output_rows import (
    OUTPUTS,
    Output,
    OutputRows,
    Weighing,
    by_name,
    columns_of,
    read_weighing,
    weighed,
)
from foldwise.problems import BadArgument, BadColumn, PartFailed, Undefined
from foldwise.results import Outcome, ensure, traverse
from foldwise.support.arrays import Floats, Numbers, widened
from foldwise.support.records import Applied, ArrayRecord, FrozenMapping

# Any: a mapping's type of key is invariant, so nothing else admits both names and positions.
OutputWeights: TypeAlias = Column[Number] | Mapping[Any, Number] | Literal["variance"] | None

_OTHER_OUTPUTS = BadColumn("actual", "has other outputs in one batch than in another")
_ALL_CONSTANT = Undefined("An average by variance", "every output of actual is constant")
_NEEDS_HISTORY = BadArgument(
    "metric", "is scaled by the history of one output; evaluate each alone"
)


def output_average(
    metric: Metric[float], *, output_weights: OutputWeights = None
) -> SummaryMetric[object, Column[object] | Frame]:
    """The mean of `metric` over the columns of two matrices, each column an output.

    `output_weights` is a weight for each column, "variance" for that of each column of the truth,
    or a mapping from some columns' names or positions, so `{"price": 1}` is that output alone.
    Frames are matched by name. It fails if the metric does on any output of some weight.

    >>> fw.output_average(fw.mean_absolute_error)([[1, 10], [2, 20]], [[1, 12], [3, 23]])
    <Success: 1.5>
    """
    made: Outcome[SummaryMetric[object, Column[object] | Frame]] = Result.do(
        _averaged(inner, weighing)
        for inner in _steps_of(metric)
        for weighing in read_weighing(output_weights)
    )
    given = by_name(output_weights) or output_weights
    return with_recipe(or_refusing(made), "output_average", metric=metric, output_weights=given)


def per_output(
    metric: Metric[float],
    actual: Column[object] | Frame,
    predicted: Column[object] | Frame,
    *,
    weights: Column[float] | None = None,
) -> Outcome[Mapping[object, Outcome[float]]]:
    """Each output's own result, under its column's name or else its position.

    It fails if the two matrices do not match. A metric's failure stays with its output.

    >>> fw.per_output(fw.mean_absolute_error, [[1, 10], [2, 20]], [[1, 12], [3, 23]]).unwrap()
    {0: <Success: 0.5>, 1: <Success: 2.5>}
    """

    def value(rows: OutputRows, output: Output) -> Outcome[float]:
        score = score_one(metric, *columns_of(rows, output), rows.weights)
        return score.map(lambda it: it.value).alt(partial(renumbered, rows))

    return Result.do(
        FrozenMapping((output.name, value(rows, output)) for output in rows.actual.each)
        for _ in usable(metric, weighted=weights is not None)
        for rows in read_whole(OUTPUTS, actual, predicted, weights)
    )


def _steps_of(metric: Metric[float]) -> Outcome[Definition]:
    """A plain function becomes a formula on the rows themselves."""
    if not isinstance(metric, Definition):
        plain = definition(name_of(metric), KEPT, Applied(_called, metric), traits_of(metric))
        return usable(metric, weighted=False).map(lambda _: plain)
    problem = _NEEDS_HISTORY if view_of(metric) else refusal_of(metric)
    return Success(metric) if problem is None else Failure(problem)


def _called(metric: Metric[float], kept: KeptRows[Numbers, Numbers]) -> Outcome[Score]:
    return Result.do(
        score
        for rows in kept.joined()
        for _ in usable(metric, weighted=rows.weights is not None)
        for score in score_one(metric, rows.actual, rows.predicted, rows.weights)
    )


def _averaged(inner: Definition, weighing: Weighing) -> Definition:
    by_variance = weighing == "variance"
    read = OUTPUTS.then(Applied(weighed, weighing)).then(Applied(_read_each, inner))
    parts: Shape[OutputRows, _ByOutput] = parts_shape(Applied(_parts, (inner, by_variance)))
    shape = Extreme() if isinstance(inner.shape, Extreme) else parts
    summariser = Summariser(read, Applied(_count, (inner, by_variance)), shape)
    formula = Applied(_mean, (inner, by_variance))
    return definition(f"output_average({inner.name})", summariser, formula, inner.traits)


def _read_each(inner: Definition, rows: OutputRows) -> Outcome[OutputRows]:
    """Give each output the rows that the metric's own reader makes of it."""

    def read(output: Output) -> Outcome[Rows]:
        own = inner.summarise.read(*columns_of(rows, output), None)
        return own.alt(lambda problem: PartFailed("output", output.name, renumbered(rows, problem)))

    def holding(each: tuple[Rows, ...]) -> OutputRows:
        seen = sum((own._seen for own in each), LabelsSeen())
        return replace(rows, actual=replace(rows.actual, read=each), _seen=seen)

    return traverse(read, rows.actual.each).map(holding)


@dataclass(frozen=True, eq=False)
class _Counted(ArrayRecord):
    """One output's tally, and the moments of its truth if those weigh it."""

    rows: int
    tally: Tally
    truth: Moments

    def __add__(self, other: _Counted) -> _Counted:
        return _Counted(self.rows + other.rows, self.tally + other.tally, self.truth + other.truth)


@dataclass(frozen=True)
class _ByOutput:
    """What was counted of each output, by its name and its weight."""

    rows: int
    counted: Mapping[tuple[object, float], _Counted]

    def __add__(self, other: _ByOutput) -> _ByOutput:
        ours, theirs = self.counted, other.counted
        both = {key: ours[key] + theirs[key] for key in ours if key in theirs}
        return _ByOutput(self.rows + other.rows, {**ours, **theirs, **both})


def _count(settings: tuple[Definition, bool], rows: OutputRows) -> _ByOutput:
    inner, by_variance = settings

    def counted(output: Output, read: Rows) -> _Counted:
        truth = moments_of(columns_of(rows, output)[0], rows) if by_variance else Moments()
        return _Counted(
            len(rows), inner.summarise.count(replace(read, weights=rows.weights)), truth
        )

    pairs = zip(rows.actual.each, rows.actual.read, strict=True)
    return _ByOutput(len(rows), {(it.name, it.weight): counted(it, read) for it, read in pairs})


def _mean(settings: tuple[Definition, bool], tally: _ByOutput) -> Outcome[Score]:
    inner, by_variance = settings
    weights = {
        key: it.truth.squares if by_variance else key[1] for key, it in tally.counted.items()
    }
    kept = [key for key, weight in weights.items() if weight]

    def score(key: tuple[object, float]) -> Outcome[Score]:
        value = inner.apply(tally.counted[key].tally)
        return value.alt(lambda problem: PartFailed("output", key[0], problem))

    def averaged(scores: tuple[Score, ...]) -> Score:
        values, shares = (
            np.array([it.value for it in scores]),
            np.array([weights[key] for key in kept]),
        )
        mean = np.average(values, weights=shares / shares.max()).clip(values.min(), values.max())
        return Score(float(mean), any(it.zero_over_zero for it in scores))

    return Result.do(
        averaged(scores)
        for _ in ensure(all(it.rows == tally.rows for it in tally.counted.values()), _OTHER_OUTPUTS)
        for _ in ensure(kept, _ALL_CONSTANT)
        for scores in traverse(score, kept)
    )


def _parts(settings: tuple[Definition, bool], rows: OutputRows) -> Iterator[Part]:
    """Each output's share is the mean of its support, which by variance differs from row to row."""
    inner, by_variance = settings

    def support(output: Output) -> Floats:
        if not by_variance:
            return np.full(len(rows), output.weight)
        truth = widened(columns_of(rows, output)[0])
        from_first: Floats = truth - truth[0]  # Exactly 0 for an output that is constant.
        return np.square(from_first - rows.total(from_first) / rows.total())

    totals = [rows.total(support(output)) for output in rows.actual.each]
    for output, total in zip(rows.actual.each, totals, strict=True):
        if total:
            varying = support(output) * (rows.total() / sum(totals)) if by_variance else None
            columns = rows.holding(*columns_of(rows, output))
            yield Part(inner, columns, total / sum(totals), support=varying)
