"""Reading the columns that say which subgroup each prediction is in."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.containers import is_table, native, table_columns
from foldwise.columns.encoding import encode, first_rows, in_order
from foldwise.columns.listing import cells_of
from foldwise.columns.matrices import is_row
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import take_rows
from foldwise.columns.with_gaps import read_with_gaps
from foldwise.evidence.evidence import Evidence
from foldwise.problems import BadArgument, Problem, TooLarge, shown
from foldwise.results import Outcome, attempt, collect, ensure, guarded
from foldwise.splits.horizons import horizons
from foldwise.support.arrays import Indices
from foldwise.support.tables import label_text
from foldwise.training.types import RowContext

_MOST_SUBGROUPS = 10_000
_KNOWN = ("fold", "horizon", "series", "stratum")
_NO_SERIES = BadArgument('by="series"', "needs the series: evaluate with RowContext(groups=series)")


@dataclass(frozen=True, eq=False)
class Partition:
    """The position in `labels` of each prediction's subgroup. A label has a value a heading."""

    headings: tuple[str, ...]
    codes: Indices
    labels: Sequence[tuple[Hashable, ...]]


def partition_by(by: object, evidence: Evidence) -> Outcome[Partition]:
    """A subgroup for each combination of values that occurs, in their natural order."""
    return Result.do(
        partition
        for named in guarded("Reading by", lambda: _columns(by))
        for _ in ensure(named, BadArgument("by", "must hold one or more columns"))
        for each in collect(_read(*column, evidence) for column in named)
        for partition in _within_limit(reduce(_crossed, each))
    )


def name_of_label(label: Sequence[Hashable]) -> str:
    """A subgroup's label, as text."""
    return ", ".join(
        "(missing)" if each is None else label_text(each) or "(empty)" for each in label
    )


def plain_label(label: tuple[Hashable, ...]) -> Hashable:
    """A subgroup's label as users give it: a tuple only if columns are crossed."""
    return label if len(label) > 1 else label[0]


def _columns(by: object) -> list[tuple[str, object]]:
    """Each column under its heading. A list of tuples is one column, as a tuple can be a label."""
    opened = native(by)
    if isinstance(opened, Mapping) or is_table(opened):
        named = opened.items() if isinstance(opened, Mapping) else table_columns(opened)
        return [(str(heading), column) for heading, column in named]
    if isinstance(opened, np.ndarray) and opened.ndim == 2:
        opened = list(opened.T)
    if isinstance(opened, list | tuple) and all(map(_is_column, opened)):
        return [(_heading(each, f"column {n + 1}"), each) for n, each in enumerate(opened)]
    return [(_heading(by, "subgroup"), by)]


def _is_column(value: object) -> bool:
    if isinstance(value, str):
        return value in _KNOWN
    return is_row(value) and not isinstance(value, tuple)


def _heading(column: object, otherwise: str) -> str:
    name = column if isinstance(column, str) else getattr(column, "name", None)
    return otherwise if name is None or name == "" else str(name)


def _read(heading: str, column: object, evidence: Evidence) -> Outcome[Partition]:
    if isinstance(column, str):
        return _known(heading, column, evidence)
    return Result.do(
        _at(partition, evidence.tested)
        for partition in _of_column(heading, column)
        for _ in same_length(y=evidence.rows, by=len(partition.codes))
        for _ in same_order(y=evidence.order, by=column)
    )


def _known(heading: str, word: str, evidence: Evidence) -> Outcome[Partition]:
    """What evidence knows of its own predictions."""
    training, context = evidence.training, evidence.truth.context or RowContext()
    if word == "stratum" and evidence.told.strata is not None:
        return _read(heading, evidence.told.strata, evidence)
    if training is None or word not in ("fold", "horizon", "series"):
        reason = (
            f"must be the column itself, as in frame[{shown(word)}], and not its name; an "
            "evaluation knows only 'fold', 'horizon' and 'series' by name"
        )
        return Failure(BadArgument("by", reason))
    if word == "series":
        series = evidence.memory.groups if context.groups is None else context.groups
        return Failure(_NO_SERIES) if series is None else _read(heading, series, evidence)
    ahead = partial(horizons, training.folds, context.times)
    numbers = Success(evidence.fold_numbers) if word == "fold" else ahead()
    return numbers.bind(lambda column: _of_column(heading, column))


def _of_column(heading: str, column: object) -> Outcome[Partition]:
    """The reader of labels is quick, but refuses gaps and fractions, which are fine here."""

    def leniently(problem: Problem) -> Outcome[tuple[Indices, tuple[Hashable, ...]]]:
        return attempt("by", lambda: _with_gaps(native(column))).alt(lambda _: problem)

    read = read_labels("by", column).map(lambda labels: labels.observed()).lash(leniently)
    return read.map(lambda it: Partition((heading,), it[0], [(label,) for label in it[1]]))


def _with_gaps(column: object) -> Outcome[tuple[Indices, tuple[Hashable, ...]]]:
    return Result.do(
        (np.array([code_of[name] for name in (*names, None)]).take(codes), tuple(code_of))
        for codes, values in read_with_gaps("by", column)
        for names in Success(cells_of(take_rows(column, first_rows(codes, len(values) + 1)[:-1])))
        for code_of in Success({label: at for at, label in enumerate((*in_order(names), None))})
    )


def _at(partition: Partition, rows: Indices) -> Partition:
    """For these rows, without any subgroup that has none of them."""
    codes, used = encode(partition.codes[rows])
    return replace(
        partition, codes=codes, labels=[partition.labels[code] for code in used.tolist()]
    )


def _crossed(first: Partition, second: Partition) -> Partition:
    codes, pairs = encode(first.codes * len(second.labels) + second.codes)
    parts = (divmod(pair, len(second.labels)) for pair in pairs.tolist())
    labels = [first.labels[one] + second.labels[other] for one, other in parts]
    return Partition(first.headings + second.headings, codes, labels)


def _within_limit(partition: Partition) -> Outcome[Partition]:
    count, advice = len(partition.labels), "cut a measurement into bands, or cross fewer columns"
    few = ensure(count <= _MOST_SUBGROUPS, TooLarge("subgroups", count, _MOST_SUBGROUPS, advice))
    return few.map(lambda _: partition)
