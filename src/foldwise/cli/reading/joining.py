"""`--id`: the rows of one or more files, put in the order of their ids."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from returns.result import Failure, Result, Success

from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.labels import id_keys
from foldwise.cli.reading.sheet import Sheet
from foldwise.cli.task import Label
from foldwise.columns.encoding import first_rows
from foldwise.columns.labels import Labels
from foldwise.problems import Custom, counted, listed
from foldwise.results import OK, Outcome, collect, ensure


@dataclass(frozen=True)
class _Keyed:
    """A file, and for each of its rows, in order of id: the columns of the `id`, and its `row`."""

    sheet: Sheet
    ids: pl.DataFrame
    rows: pl.Series

    @property
    def again(self) -> pl.Series:
        """Which rows have the id of the row before."""
        same = pl.all_horizontal(pl.all().eq_missing(pl.all().shift()))
        return self.ids.select(same).to_series()

    def first_of(self, chosen: pl.Series) -> str:
        """Which of the chosen ids the file has first, and where."""
        at = (self.rows == self.rows.filter(chosen).min()).arg_true()[0]
        spelled = listed(map(str, self.ids.row(at)))
        return f"the first being {spelled} at {self.sheet.place(self.rows[at])}"


def by_id(
    sheets: Sequence[Sheet], names: Sequence[str], *, repeats: bool = False
) -> Outcome[list[Sheet]]:
    """Each sheet in order of id. All must have the ids of the first, once unless it `repeats`."""
    return Result.do(
        [each.sheet.take(each.rows.to_numpy()) for each in keyed]
        for keys in collect(_keys(sheet, names) for sheet in sheets)
        for alike in Success(all(each.schema == keys[0].schema for each in keys))
        for first, *others in Success([it if alike else it.cast(pl.String) for it in keys])
        for head in Success(_sorted(sheets[0], first))
        for keyed in Success([head, *map(partial(_sorted_as, head), sheets[1:], others)])
        for _ in (OK if repeats else collect(map(_each_once, keyed)))
        for _ in collect(_same_ids(keyed[0], each) for each in keyed[1:])
    )


def id_labels(sheet: Sheet, names: Sequence[str]) -> Outcome[Labels[Label]]:
    """Each row's id, whose key is its place in the order of `by_id`."""

    def labels(keys: pl.DataFrame) -> Labels[Label]:
        codes = (keys.to_struct().rank("dense") - 1).cast(pl.Int64).to_numpy()
        distinct = keys[first_rows(codes, codes.max() + 1)]
        spelled = (
            distinct.select(pl.concat_str(pl.all(), separator="\t")) if keys.width > 1 else distinct
        )
        return Labels(codes, tuple(spelled.to_series()))

    return _keys(sheet, names).map(labels)


def in_common(sheets: Sequence[Sheet], names: Sequence[str]) -> Outcome[list[Sheet]]:
    """Without the ids that --drop-missing has taken from any of them."""
    none = Custom("No id has a value in every file, so none is left.")
    return Result.do(
        [
            it.take(np.flatnonzero([id in shared for id in ids]))
            for it, ids in zip(sheets, texts, strict=True)
        ]
        for labels in collect(id_labels(sheet, names) for sheet in sheets)
        for texts in Success([list(map(str, each)) for each in labels])
        for shared in Success(set(texts[0]).intersection(*texts[1:]))
        for _ in ensure(shared, none)
    )


def _keys(sheet: Sheet, names: Sequence[str]) -> Outcome[pl.DataFrame]:
    return Result.do(
        pl.DataFrame({str(number): key for number, key in enumerate(keys)})
        for positions in sheet.positions(names)
        for keys in collect(_key(sheet.columns[at]) for at in positions)
    )


def _key(cells: Cells) -> Outcome[pl.Series]:
    """Any text is an id, even NA."""
    texts = cells.texts.fill_null("")
    if (blank := texts == "").any():
        return Failure(Custom(f"{cells.at(blank.arg_true()[0])}; give every row one."))
    return Success(id_keys(texts, cells))


def _sorted(sheet: Sheet, keys: pl.DataFrame) -> _Keyed:
    rows = keys.select(pl.arg_sort_by(keys.columns, maintain_order=True)).to_series()
    return _Keyed(sheet, keys.rechunk()[rows], rows)


def _sorted_as(first: _Keyed, sheet: Sheet, keys: pl.DataFrame) -> _Keyed:
    """Text is slow to sort, so the rows are paired by their hashes, if that proves right."""
    if len(keys) == len(first.ids):
        rows = keys.hash_rows().arg_sort().gather(first.ids.hash_rows().arg_sort().arg_sort())
        if keys.rechunk()[rows].equals(first.ids):
            return _Keyed(sheet, first.ids, rows)
    return _sorted(sheet, keys)


def _each_once(keyed: _Keyed) -> Outcome[None]:
    if not (again := keyed.again).any():
        return OK
    fact = f"{keyed.sheet.options.source} repeats an id in {counted(int(again.sum()), 'row')}"
    advice = "keep one row for each id, or name what tells them apart in --id or --fold"
    return Failure(Custom(f"{fact}, {keyed.first_of(again)}; {advice}."))


def _same_ids(first: _Keyed, other: _Keyed) -> Outcome[None]:
    if first.ids.equals(other.ids):
        return OK
    missing, extra = _absent(first, other), _absent(other, first)
    if not (missing.any() or extra.any()):
        return OK
    source = first.sheet.options.source
    facts = (
        f"{words.format(counted(int(odd.sum()), 'id'), source)}, {owner.first_of(odd)}"
        for owner, odd, words in (
            (first, missing, "lacks {} of {}"),
            (other, extra, "has {} that {} lacks"),
        )
        if odd.any()
    )
    fact = f"{other.sheet.options.source} {', and '.join(facts)}"
    return Failure(Custom(f"{fact}; give both files the same ids, spelled alike."))


def _absent(keyed: _Keyed, other: _Keyed) -> pl.Series:
    """The first row of each id that the other lacks."""
    marked = other.ids.unique().with_columns(found=True)
    found = keyed.ids.join(marked, keyed.ids.columns, "left", maintain_order="left")
    return found["found"].is_null() & ~keyed.again
