"""Columns whose rows name their items: in a set, in a list or as the keys of a mapping.

`Any` is the honest type of a row here, until its type has been looked at.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.cells import is_missing, missing_at
from foldwise.columns.containers import (
    is_pandas,
    is_records,
    is_sparse,
    is_table,
    native,
    recognised,
)
from foldwise.columns.label_sets import LabelSets
from foldwise.columns.labels import kind_of, plain
from foldwise.columns.matrices import is_row
from foldwise.columns.numbers import read_numbers
from foldwise.columns.read_labels import read_labels, same_kind
from foldwise.columns.rows import count_rows
from foldwise.columns.runs import by_owner, laid_out
from foldwise.columns.sameness import identity_of
from foldwise.metrics.ranking.lists import Lists
from foldwise.problems import BadColumn, BadValue, Problem, shown
from foldwise.results import OK, Outcome, collect, ensure

_NO_COLUMN = "not a column; pass a list with one row for each query"
_LONG_TABLE = (
    "one row is one query, so put a lone item in a set, or cut a long table with by_query()"
)
_EITHER = "a pandas Series could be meant either way, so pass its .to_dict() or .tolist()"
_MARKS = BadColumn(
    "predicted",
    "holds only 0 and 1, but beside sets its rows are lists of items; list each row's items in "
    "order, or name the columns of a matrix of scores with class_scores()",
)


@dataclass(frozen=True, eq=False)
class Items:
    """Each row's items, and their numbers in the same order. In the truth, a row maps to those."""

    rows: Sequence[Any]
    lists: Lists


def is_matrix(actual: Any) -> bool:
    """Whether the truth is rows of numbers, which are grades, and not rows of items."""
    if is_sparse(actual) or is_table(actual) or is_records(actual):
        return True
    if isinstance(actual, LabelSets):
        return False
    if getattr(actual, "ndim", 1) > 1 and native(actual).dtype.kind in "biuf":
        return True
    first = next((row for row in _rows("actual", actual).value_or(()) if _is_filled(row)), None)
    return _is_list(first) and kind_of(plain(_listed(first)[0])) == "a number"


def read_judged(argument: str, actual: object) -> Outcome[Items]:
    """Mappings to grades. The members of a set have the grade 1."""
    return Result.do(
        Items(_as_mappings(named, rows, grades), grades)
        for given in _rows(argument, actual)
        for rows in collect(_judged(argument, *each) for each in enumerate(given))
        for named in _named(argument, rows)
        for grades in _numbers(argument, "a grade", rows, (row.values() for row in rows))
    )


def read_returned(predicted: object) -> Outcome[Items]:
    """Mappings to scores. The items of a list have scores that fall from first to last."""
    return Result.do(
        Items(named, scores)
        for given in _rows("predicted", predicted)
        for rows in collect(_returned(*each) for each in enumerate(given))
        for named in _named("predicted", rows)
        for _ in _not_marks(rows)
        for scores in _numbers("predicted", "a score", rows, map(_scores, rows))
    )


def grades_of(truth: Items, returned: Items) -> Outcome[Lists]:
    """The grade of each item that was returned. One that was never judged has 0."""
    ours, theirs = (list(islice(chain.from_iterable(each.rows), 1)) for each in (returned, truth))
    alike = same_kind("predicted", ours[0], "actual", theirs[0]) if ours and theirs else OK
    starts, look_up = returned.lists.starts, _by_name if _are_plain(ours) else _by_identity
    grades = chain.from_iterable(map(look_up, truth.rows, returned.rows))
    return alike.map(lambda _: Lists(starts, np.fromiter(grades, np.float64, starts[-1])))


def _are_plain(items: Iterable[object]) -> bool:
    return set(map(type, items)) in ({str}, {int}, set())


def _by_name(judged: Mapping[object, float], items: Iterable[object]) -> Iterable[float]:
    """An item that is returned twice takes both places, and has a grade of 0 in the second."""
    return map(judged.get if isinstance(items, dict) else dict(judged).pop, items, repeat(0.0))


def _by_identity(judged: Mapping[object, float], items: Iterable[object]) -> Iterable[float]:
    """Two spellings of one date are the same item."""
    grades = {identity_of(item): grade for item, grade in judged.items()}
    return _by_name(grades, map(identity_of, items))


def _rows(argument: str, column: object) -> Outcome[Sequence[Any]]:
    return count_rows(argument, column).bind(
        lambda _: recognised(argument, column, _NO_COLUMN).map(_listed)
    )


def _listed(cells: Any) -> Sequence[Any]:
    if isinstance(cells, list | tuple):
        return cells
    known = native(cells)
    for method in ("to_pylist", "to_list"):  # NumPy would lose the names of a struct's fields.
        if hasattr(known, method):
            return list(getattr(known, method)())
    listed: list[Any] = np.asanyarray(known).tolist() if hasattr(known, "__array__") else known
    return listed


def _is_list(row: object) -> bool:
    return is_row(row) and not is_pandas(row)


def _is_filled(row: Any) -> bool:
    return not is_row(row) or len(row) > 0


def _judged(argument: str, number: int, row: Any) -> Outcome[Mapping[object, object]]:
    if isinstance(row, dict | Mapping):
        return Success(row)
    if isinstance(row, Set):
        return Success(dict.fromkeys(row, 1))
    if _is_list(row) and all(isinstance(item, str) for item in _listed(row)):
        return Success(dict.fromkeys(_listed(row), 1))
    return Failure(_unfit(argument, number, row, "a set of items or a mapping to grades"))


def _returned(number: int, row: Any) -> Outcome[Collection[object]]:
    if isinstance(row, dict | Mapping):
        return Success(row)
    if _is_list(row):
        return Success(_unpadded(_listed(row)))
    return Failure(_unfit("predicted", number, row, "a list in order or a mapping to scores"))


def _unpadded(items: Sequence[object]) -> Sequence[object]:
    """A table fills out its shorter lists with gaps."""
    end = len(items)
    while end and is_missing(items[end - 1]):
        end -= 1
    return items if end == len(items) else items[:end]


def _unfit(argument: str, number: int, row: object, wanted: str) -> Problem:
    if is_missing(row):
        return missing_at(argument, number)
    if is_pandas(row):
        return BadValue(argument, number, f"is not {wanted}; {_EITHER}")
    advice = "" if isinstance(row, Set) or is_row(row) else f"; {_LONG_TABLE}"
    return BadValue(argument, number, f"is {shown(row)}, not {wanted}{advice}")


def _scores(row: Collection[object]) -> Iterable[object]:
    return row.values() if isinstance(row, Mapping) else map(float, range(len(row), 0, -1))


def _numbers(
    argument: str, what: str, rows: Sequence[Collection[object]], values: Iterable[Iterable[object]]
) -> Outcome[Lists]:
    starts = laid_out(rows)
    numbers = read_numbers(argument, list(chain.from_iterable(values)), masked=what == "a score")
    return numbers.map(lambda read: Lists(starts, read)).alt(lambda p: by_owner(starts, what, p))


def _named(argument: str, rows: Sequence[Collection[object]]) -> Outcome[Sequence[Any]]:
    """Items obey the rules for labels. Plain text and integers do so without being looked at."""
    if _are_plain(chain.from_iterable(rows)):
        return Success(rows)
    return (
        read_labels(argument, list(chain.from_iterable(rows)))
        .alt(lambda problem: by_owner(laid_out(rows), "an item", problem))
        .map(iter)
        .bind(lambda labels: _keys_once(argument, rows, labels))
    )


def _keys_once(
    argument: str, rows: Sequence[Collection[object]], labels: Iterator[object]
) -> Outcome[Sequence[Any]]:
    """A mapping can hold one item twice, as two spellings of a date, with two values."""
    named = [list(islice(labels, len(row))) for row in rows]
    for number, (row, items) in enumerate(zip(rows, named, strict=True)):
        if isinstance(row, Mapping) and len(set(items)) < len(items):
            twice = Counter(items).most_common(1)[0][0]
            return Failure(BadValue(argument, number, f"has {shown(twice)} twice; list it once"))
    return Success(named)


def _not_marks(rows: Sequence[Collection[object]]) -> Outcome[None]:
    """Lists of nothing but 0 and 1 are an indicator matrix, and not two items over and over."""
    lists = (row if isinstance(row, list | tuple) else [None] for row in rows)
    are_marks = all(item in (0, 1) for item in chain.from_iterable(lists))
    return ensure(not (are_marks and max(map(len, rows), default=0) > 2), _MARKS)


def _as_mappings(named: Sequence[Any], rows: Sequence[Any], grades: Lists) -> Sequence[Any]:
    """The caller's own mappings serve, unless reading has changed their items or their grades."""
    given = chain.from_iterable(row.values() for row in rows)
    if named is rows and set(map(type, given)) <= {int, float}:
        return rows
    numbers = iter(grades.values.tolist())
    return [dict(zip(items, numbers, strict=False)) for items in named]
