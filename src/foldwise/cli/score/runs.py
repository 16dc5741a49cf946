"""`--qrels`: TREC runs beside their judgements, read by the rules of `trec_eval -c`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from returns.result import Failure, Result, Success

import foldwise as fw
from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.reading.trec import QRELS, RUN, read_trec
from foldwise.cli.score.predictions import Predictions
from foldwise.cli.score.rankings import Pair, rankings_of
from foldwise.cli.score.table import model_names
from foldwise.cli.task import Label, Rows
from foldwise.columns.labels import Labels
from foldwise.problems import Custom, listed, shown
from foldwise.results import Outcome, collect


@dataclass(frozen=True)
class _Queries:
    """Those that were judged, that each run has, that count, and that have nothing relevant."""

    judged: set[str]
    ran: dict[str, set[str]]
    kept: list[str]
    barren: set[str]


def read_runs(asked: ScoreOptions, qrels: Path) -> Outcome[Predictions]:
    """Each run is a model, and every query that was judged counts."""
    options = replace(asked, if_none_relevant=asked.if_none_relevant or "zero")
    named = options.save is not None
    heading = f"Task: ranking the documents of each query, by {str(qrels)!r}."
    return Result.do(
        Predictions(_rows(len(runs[0]), queries), task, tuple(zip(queries.ran)), {}, blanks)
        for judged in read_trec(replace(options, file=qrels), QRELS)
        for runs in collect(read_trec(replace(options, file=it), RUN) for it in options.files)
        for queries in _queries(judged, runs, options)
        for relevant in Success(_relevant(judged, queries.kept))
        for pairs in collect(_by_query(relevant, run, queries.kept, named=named) for run in runs)
        for task in Success(rankings_of(pairs, heading, (*_notes(queries, options),), options))
        for blanks in Success((*_unanswered(queries),) if options.drop_missing else ())
    )


def _queries(
    judged: pl.DataFrame, runs: Sequence[pl.DataFrame], options: ScoreOptions
) -> Outcome[_Queries]:
    least = options.min_grade
    relevant = judged.filter(pl.col("number") >= least if least else pl.col("number") > 0)
    known, fertile, *ran = (set(each["query"].unique()) for each in (judged, relevant, *runs))
    kept = known.intersection(*ran) if options.drop_missing else known
    if not all(kept & each for each in ran):
        fact = f"No query that was judged, such as {shown(min(known))}, is in every run"
        return Failure(Custom(f"{fact}; spell the queries alike."))
    if (barren := kept - fertile) and options.if_none_relevant == "fail":
        fact = f"Nothing is relevant to the query {shown(min(barren))}"
        return Failure(Custom(f"{fact}; pass --if-none-relevant skip or zero."))
    named = dict(zip(model_names(options.files), ran, strict=True))
    return Success(_Queries(known, named, sorted(kept), barren))


def _notes(queries: _Queries, options: ScoreOptions) -> Iterator[str]:
    unrun = "left out" if options.drop_missing else "counted as 0 (--drop-missing leaves them out)"
    for name, ran in queries.ran.items():
        yield from _note(queries.judged - ran, f"judged but not run in {shown(name)}", unrun)
        yield from _note(ran - queries.judged, f"run in {shown(name)} but not judged", "left out")
    barren = "left out" if options.if_none_relevant == "skip" else "counted as 0"
    yield from _note(queries.barren, "with nothing relevant", barren)


def _note(queries: set[str], which: str, fate: str) -> Iterator[str]:
    if queries:
        count = "1 query" if len(queries) == 1 else f"{len(queries)} queries"
        yield f"{count} {which} ({listed(sorted(queries), most=3)}): {fate}."


def _unanswered(queries: _Queries) -> Iterator[tuple[str, str]]:
    for name, ran in queries.ran.items():
        if absent := queries.judged - ran:
            yield name, f"{shown(name)} has no line for the query {shown(min(absent))}"


def _rows(count: int, queries: _Queries) -> Rows:
    return Rows(count, lambda row: f"query {shown(queries.kept[row])}", (), None, None, ())


def _relevant(judged: pl.DataFrame, queries: list[str]) -> pl.DataFrame:
    """The documents that add to a score, and each query's first by name, so that it has a row."""
    grade, document = pl.col("number"), pl.col("document")
    return (
        judged.filter((grade > 0) | (document == document.min().over("query")))
        .with_columns(code=pl.col("query").cast(pl.Enum(queries), strict=False).to_physical())
        .drop_nulls("code")
    )


def _by_query(
    relevant: pl.DataFrame, run: pl.DataFrame, queries: list[str], *, named: bool
) -> Outcome[Pair]:
    """The ranks of the relevant documents in a run. Their names matter only in a saved file."""
    ranks = _ranked(run).filter(pl.col("document").is_in(relevant["document"].implode()))
    table = relevant.join(ranks, ["query", "document"], "left", maintain_order="left")
    owners = Labels[Label](table["code"].to_numpy(), tuple(queries))
    scores = (-table["rank"].cast(pl.Float64)).fill_null(-np.inf)
    items = table["document"] if named else None
    # These ranks need none of the checks and limits of ranks=True, and so go in as its scores.
    made = fw.by_query(owners, table["number"], scores, items=items, ranks=False)
    return made.map(lambda pair: (pair[0], replace(pair[1], skips=True)))


def _ranked(run: pl.DataFrame) -> pl.DataFrame:
    """trec_eval holds a score in 32 bits, and of tied documents puts the last by name first."""
    document = pl.col("document")
    best_first = document.sort_by(pl.col("number").cast(pl.Float32), document, descending=True)
    return (
        run.group_by("query")
        .agg(best_first)
        .with_columns(rank=pl.int_ranges(1, document.list.len() + 1, dtype=pl.Int32))
        .explode("document", "rank", empty_as_null=False)
    )
