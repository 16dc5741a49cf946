"""TREC's runs and judgements: no header, and on each line fields that are set apart by spaces."""

from __future__ import annotations

from typing import IO, Final, NamedTuple

import polars as pl
from returns.result import Failure, Result, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.files import decoded, opened
from foldwise.cli.reading.records import INVISIBLE, blocks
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
            for block in blocks(text):
                made.append(_block(block, end + 1, form, options.source))
                end += block.count("\n")
        return collect(made)

    return Result.do(
        table
        for parts in opened(options, read)
        for _ in ensure(sum(map(len, parts)), Custom(f"{options.source} is empty."))
        for table in Success(pl.concat(parts))
        for _ in _each_once(table, options.source)
    )


def _block(text: str, first: int, form: Format, source: str) -> Outcome[pl.DataFrame]:
    spaced = pl.Series([text.replace("\t", " ")]).str.replace_all("  +", " ")
    lines = spaced.str.split("\n").item().str.strip_chars(f" {INVISIBLE}")
    field = pl.col("text").struct
    table = (
        lines.to_frame("text")
        .with_row_index("line", first)
        .filter(pl.col("text") != "", ~pl.col("text").str.starts_with("#"))
        .with_columns(pl.col("text").str.split_exact(" ", form.width))
        .select(
            "line",
            query=field[0].cast(pl.Categorical),
            document=field[2],
            number=field[form.number].cast(pl.Float64, strict=False),
            fits=field[form.width - 1].is_not_null() & field[form.width].is_null(),
        )
    )
    broken = table["line"].filter(~(table["fits"] & table["number"].is_finite().fill_null(False)))
    if len(broken):
        fact = f"Line {broken[0]} of {source}, {shown(lines[broken[0] - first])}, is no line of"
        return Failure(Custom(f"{fact} {form.line}; mend it, or see --skip."))
    return Success(table.drop("fits"))


def _each_once(table: pl.DataFrame, source: str) -> Outcome[None]:
    again = table.filter(~pl.col("document").is_first_distinct().over("query"))
    if again.is_empty():
        return OK
    line, query, document, _ = again.row(0)
    fact = f"{source} repeats a query's document in {counted(len(again), 'line')}"
    first = f"the first being {shown(document)} for {shown(query)} at line {line}"
    return Failure(Custom(f"{fact}, {first}; keep one line for each."))
