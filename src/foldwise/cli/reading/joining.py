"""`--id`: the rows of one or more files, put in the order of their ids."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl
from returns.result import Failure, Result, Success

from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.labels import id_keys
from foldwise.cli.reading.sheet import Sheet
from foldwise.problems import Custom, counted, listed
from foldwise.results import OK, Outcome, collect


@dataclass(frozen=True)
class _Keyed:
    """A file, and for each of its rows, in order of id: the columns of the `id`, and its `row`."""

    sheet: Sheet
    ids: pl.DataFrame
    rows: pl.Series

    def first_of(self, chosen: pl.Series) -> str:
        """Which of the chosen ids the file has first, and where."""
        at = (self.rows == self.rows.filter(chosen).min()).arg_true()[0]
        spelled = listed(map(str, self.ids.row(at)))
        return f"the first being {spelled} at {self.sheet.place(self.rows[at])}"


def by_id(sheets: Sequence[Sheet], names: Sequence[str]) -> Outcome[list[Sheet]]:
    """The same rows in each sheet. The first sheet says which ids there are."""
    return Result.do(
        [each.sheet.take(each.rows.to_numpy()) for each in keyed]
        for keys in collect(_keys(sheet, names) for sheet in sheets)
        for alike in Success(all(each.schema == keys[0].schema for each in keys))
        for keyed in Success(
            [
                _sorted(sheet, each if alike else each.cast(pl.String))
                for sheet, each in zip(sheets, keys, strict=True)
            ]
        )
        for _ in collect(map(_each_once, keyed))
        for _ in collect(_same_ids(keyed[0], each) for each in keyed[1:])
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
        return Failure(Custom(f"{cells.at(blank.arg_true()[0])}; give every row an id."))
    return Success(id_keys(texts, cells))


def _sorted(sheet: Sheet, keys: pl.DataFrame) -> _Keyed:
    rows = keys.select(pl.arg_sort_by(keys.columns, maintain_order=True)).to_series()
    return _Keyed(sheet, keys.rechunk()[rows], rows)


def _each_once(keyed: _Keyed) -> Outcome[None]:
    again = keyed.ids.select(pl.all_horizontal(pl.all().eq_missing(pl.all().shift()))).to_series()
    if not again.any():
        return OK
    fact = f"{keyed.sheet.options.source} repeats an id in {counted(int(again.sum()), 'row')}"
    advice = "keep one row for each id, or name more columns in --id"
    return Failure(Custom(f"{fact}, {keyed.first_of(again)}; {advice}."))


def _same_ids(first: _Keyed, other: _Keyed) -> Outcome[None]:
    if first.ids.equals(other.ids):
        return OK
    missing, extra = _absent(first, other), _absent(other, first)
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
    marked = other.ids.with_columns(found=True)
    found = keyed.ids.join(marked, keyed.ids.columns, "left", maintain_order="left")
    return found["found"].is_null()
