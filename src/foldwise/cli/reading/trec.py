"""TREC's runs and judgements: no header, and on each line fields that are set apart by spaces."""

from __future__ import annotations

import re
from typing import IO, Final, NamedTuple

import polars as pl
from returns.result import Failure, Result, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.files import decoded, opened
from foldwise.cli.reading.records import INVISIBLE, blocks
from foldwise.cli.reading.regular import read_spaced
from foldwise.problems import Custom, counted, shown
from foldwise.results import OK, Outcome, collect, ensure


class Format(NamedTuple):
    """What to call a line, how many fields it has, and which of them is its number."""

    line: str
    width: int
    number: int


RUN: Final = Format("a TREC run, as in '301 Q0 doc7 1 2.5 name'", 6, 4)
QRELS: Final = Format("TREC's judgements, as in '301 0 doc7 1'", 4, 3)


def read_trec(options: Options, form: Format) -> Outcome[pl.DataFrame]:
    """The `query`, `document`, `number` and `line` of each line that is not blank or a comment."""

    def read(stream: IO[bytes]) -> Outcome[tuple[pl.DataFrame, ...]]:
        made, end = [], options.skip
        with decoded(stream, options) as text:
            for block in blocks(text, scale=8):  # Each call of polars has a fixed cost.
                spaced, fetched = block.replace("\t", " "), [0, 2, form.number]
                quick = read_spaced(spaced, form.width, fetched)
                cells = split(spaced, form.width, fetched) if quick is None else quick
                made.append(_checked(cells, spaced, end + 1, form, options.source))
                end += block.count("\n") if quick is None else len(quick)
        return collect(made)

    return Result.do(
        table
        for parts in opened(options, read)
        for _ in ensure(sum(map(len, parts)), Custom(f"{options.source} is empty."))
        for table in Success(pl.concat(parts))
        for _ in _each_once(table, options.source)
    )


def _checked(
    cells: pl.DataFrame, text: str, first: int, form: Format, source: str
) -> Outcome[pl.DataFrame]:
    table = cells.select(
        pl.col("line") + first,
        query=pl.nth(1).cast(pl.Categorical),
        document=pl.nth(2),
        number=pl.nth(3).cast(pl.Float64, strict=False),
    )
    broken = table["line"].filter(~table["number"].is_finite().fill_null(False))
    if not len(broken):
        return Success(table)
    line = re.sub(" +", " ", text.split("\n")[broken[0] - first]).strip(" ")
    fact = f"Line {broken[0]} of {source}, {shown(line)}, is no line of"
    return Failure(Custom(f"{fact} {form.line}; mend it, or see --skip."))


def split(text: str, width: int, fetched: list[int]) -> pl.DataFrame:
    """Each `line`, from 0, with its fetched fields. They are gaps unless it has `width` in all."""
    lines: pl.Series = pl.Series([text]).str.replace_all("  +", " ").str.split("\n").item()
    field = pl.col("text").struct
    fits = field[width - 1].is_not_null() & field[width].is_null()
    return (
        lines.str.strip_chars(f" {INVISIBLE}")
        .to_frame("text")
        .with_row_index("line")
        .filter(pl.col("text") != "", ~pl.col("text").str.starts_with("#"))
        .with_columns(pl.col("text").str.split_exact(" ", width))
        .select("line", *(pl.when(fits).then(field[at]) for at in fetched))
    )


def _each_once(table: pl.DataFrame, source: str) -> Outcome[None]:
    if table.group_by("query").agg(pl.col("document").n_unique())["document"].sum() == len(table):
        return OK
    again = table.filter(~pl.col("document").is_first_distinct().over("query"))
    line, query, document, _ = again.row(0)
    fact = f"{source} repeats a query's document in {counted(len(again), 'line')}"
    first = f"the first being {shown(document)} for {shown(query)} at line {line}"
    return Failure(Custom(f"{fact}, {first}; keep one line for each."))
