"""Reading two matrices with a column for each output, and weighing those outputs."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from returns.result import Failure, Success

from foldwise.columns.column import Column
from foldwise.columns.matching import read_matching
from foldwise.columns.matrices import Matrix, read_matrix
from foldwise.columns.weights import read_weights
from foldwise.metrics.core.column_pair import TruthFirst
from foldwise.metrics.core.readers import Reader
from foldwise.metrics.core.sample import Rows, Sample
from foldwise.problems import BadArgument, BadColumn, BadValue, Problem, counted, listed
from foldwise.results import OK, Outcome, ensure
from foldwise.support.arrays import Floats, Indices, Numbers
from foldwise.support.options import one_of
from foldwise.support.records import ArrayRecord

_ARGUMENT = "output_weights"


@dataclass(frozen=True)
class Output:
    """The column at `place`, and its weight among the outputs."""

    name: Hashable
    place: int
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Outputs(ArrayRecord):
    """The truth, `each` output that counts, and the rows that a metric has `read` of each."""

    truth: Numbers
    each: tuple[Output, ...]
    read: tuple[Rows, ...] = ()

    def __len__(self) -> int:
        return len(self.truth)

    def take(self, rows: Indices, /) -> Outputs:
        return Outputs(self.truth[rows], self.each, tuple(it.take(rows) for it in self.read))


OutputRows: TypeAlias = Sample[Outputs, Numbers]


def columns_of(rows: OutputRows, output: Output) -> tuple[Numbers, Numbers]:
    """One output's truth and prediction."""
    return rows.actual.truth[:, output.place], rows.predicted[:, output.place]


def _read_truth(argument: str, actual: object) -> Outcome[Matrix]:
    def checked(truth: Matrix) -> Outcome[Matrix]:
        (rows, width), names = truth.values.shape, truth.names
        sound = (width or not rows) and (names is None or len(set(names)) == width)
        reason = "needs one or more columns, no two of one name"
        return Success(truth) if sound else Failure(BadColumn(argument, reason))

    return read_matrix(argument, actual).bind(checked)


def _read_both(truth: Matrix, predicted: object) -> Outcome[tuple[Outputs, Numbers]]:
    length, width = truth.values.shape
    names = (truth.names or range(width)) if length else ()
    outputs = Outputs(truth.values, tuple(map(Output, names, range(width))))
    return read_matching(truth, predicted).map(lambda guess: (outputs, guess))


OUTPUTS: Reader[object, Column[object], OutputRows] = Reader(TruthFirst(_read_truth, _read_both))


@dataclass(frozen=True)
class Given:
    """Weights for the outputs that `keys` name, or with no keys for each in turn."""

    weights: tuple[float, ...]
    keys: tuple[object, ...] | None


Weighing: TypeAlias = Given | Literal["variance"] | None


def read_weighing(given: Any) -> Outcome[Weighing]:  # Any: outside data.
    """What has `items`, as a dict and a pandas Series do, names its outputs."""
    if given is None:
        return OK
    if isinstance(given, str):
        return one_of(_ARGUMENT, given, ("variance",)).map(lambda _: "variance")
    named = by_name(given)

    def checked(weights: Floats | None) -> Outcome[Weighing]:
        if weights is None or not weights.any():
            return Failure(BadArgument(_ARGUMENT, "needs a weight above 0"))
        return Success(Given(tuple(weights.tolist()), None if named is None else tuple(named)))

    return (
        read_weights(given if named is None else list(named.values())).alt(_renamed).bind(checked)
    )


def by_name(given: object) -> dict[Hashable, object] | None:
    """The weights under their outputs' names, if they come in a mapping or a pandas Series."""
    return dict(given.items()) if hasattr(given, "items") else None


def _renamed(problem: Problem) -> Problem:
    return (
        replace(problem, argument=_ARGUMENT)
        if isinstance(problem, BadColumn | BadValue)
        else problem
    )


def weighed(weighing: Weighing, rows: OutputRows) -> Outcome[OutputRows]:
    """Each output with its weight, less those of none."""
    each = rows.actual.each
    if not (isinstance(weighing, Given) and each):
        return Success(rows)

    def holding(places: tuple[int, ...]) -> OutputRows:
        pairs = zip(places, weighing.weights, strict=True)
        kept = tuple(replace(each[place], weight=weight) for place, weight in pairs if weight)
        return replace(rows, actual=replace(rows.actual, each=kept))

    return _places(weighing, [output.name for output in each]).map(holding)


def _places(given: Given, names: list[Hashable]) -> Outcome[tuple[int, ...]]:
    """The column that each weight is for. A name comes before a position."""
    if given.keys is None:
        reason = f"has {counted(len(given.weights), 'weight')} for {counted(len(names), 'output')}"
        fits = ensure(len(given.weights) == len(names), BadArgument(_ARGUMENT, reason))
        return fits.map(lambda _: tuple(range(len(names))))
    places = range(len(names))
    known: dict[object, int] = {
        **{place: place for place in places},
        **dict(zip(names, places, strict=True)),
    }
    found = tuple(dict.fromkeys(known[key] for key in given.keys if key in known))
    reason = (
        f"names {listed(given.keys)}, but the outputs are {listed(names)}; use those, once each"
    )
    return ensure(len(found) == len(given.keys), BadArgument(_ARGUMENT, reason)).map(
        lambda _: found
    )
