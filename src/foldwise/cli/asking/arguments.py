"""The grammar of the command line."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn, TypeVar

from foldwise.cli.asking import values
from foldwise.cli.asking.options import MODELS, TREE_DEPTH, CompareOptions, Options
from foldwise.cli.asking.values import whole
from foldwise.problems import printable

Chosen = TypeVar("Chosen", bound=Options | CompareOptions)

_GOALS = ("maximise", "minimise", "maximize", "minimize")
_EXITS = "Exit status: 0 on success, 1 if a rule or a comparison fails, 2 on bad input."

_EXAMPLES = """examples:
  foldwise score results.xlsx --sheet test --actual truth --predicted new,old
  foldwise score submission.csv --truth solution.csv --id id --actual label
  foldwise score new.jsonl old.jsonl --id task_id --values result.passed
  foldwise score new.run old.run --qrels qrels.txt

"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"foldwise: {printable(message)}; see {self.prog} --help.\n")


@dataclass(frozen=True)
class _Group:
    """Flags under one heading of --help."""

    add: Callable[..., object]

    def one(
        self, flag: str, value: str, text: str, read: Callable[[str], object] = str, **more: object
    ) -> None:
        self.add(flag, metavar=value, help=text, type=read, **more)

    def many(self, flag: str, value: str, text: str, read: Callable[[str], object] = str) -> None:
        self.one(flag, value, text, read, action="append", default=[])

    def choice(self, flag: str, value: str, text: str, choices: Sequence[str]) -> None:
        self.one(flag, value, f"{', '.join(choices)}; {text}", choices=choices)

    def switch(self, flag: str, text: str) -> None:
        self.add(flag, action="store_true", help=text)


def parser() -> argparse.ArgumentParser:
    """The parser, which exits by itself after --help, --version or a mistake."""
    top = _Parser(prog="foldwise", description="Judge predictive models.", allow_abbrev=False)
    top.add_argument("--version", action="version", version=f"foldwise {version('foldwise')}")
    commands = top.add_subparsers(dest="command", required=True, metavar="{demo,cv,score,compare}")
    commands.add_parser("demo", help="see it work, on generated data")
    for name, usage, purpose, add_flags in (
        ("cv", "FILE --target COL", "cross-validate models on a file, beside a baseline", _cv),
        ("score", "FILE [FILE ...]", "report on saved predictions, with intervals", _score),
        ("compare", "NEW OLD", "fail if a saved run is worse than another", _compare),
    ):
        command = commands.add_parser(
            name,
            usage=f"foldwise {name} {usage} [flags]",
            help=purpose,
            description=f"{purpose.capitalize()}.",
            epilog=_EXAMPLES * (name == "score") + _EXITS,
            allow_abbrev=False,
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, max_help_position=26),
        )
        add_flags(command)
    return top


def options_from(parsed: argparse.Namespace, kind: type[Chosen]) -> Chosen:
    """The parsed flags as a typed, frozen value."""
    return kind(**{each.name: getattr(parsed, each.name) for each in fields(kind)})


def _group(command: argparse.ArgumentParser, title: str) -> _Group:
    return _Group(command.add_argument_group(title).add_argument)


def _cv(command: argparse.ArgumentParser) -> None:
    flags = _group(command, "columns")
    flags.one("--target", "COL", "the column to predict", required=True)
    flags.many("--features", "A,B", "what to learn from (default: all the others)")
    flags.many("--exclude", "A,B", "columns not to learn from")
    flags.one("--time", "COL", "dates or numbers; train only on earlier rows")
    flags.one("--group", "COL", "keep rows that share this value in one fold")
    _add_columns(flags)
    flags = _group(command, "models and folds")
    known = f"{', '.join(MODELS)}; repeat to compare"
    flags.one("--model", "NAME", known, values.models, action="extend", default=[])
    flags.one(
        "--max-depth", "N", f"of the trees (default: {TREE_DEPTH} for tree, else none)", whole(1)
    )
    flags.one("--folds", "K", "how many folds (default: 5)", whole(2), default=5)
    flags.switch("--allow-rare", "accept a class with fewer rows than folds")
    flags.switch("--allow-leaks", "use random folds though ids or times leak across them")
    flags.one("--rank-by", "METRIC", "what picks the best model, and what --by shows")
    flags.one("--jobs", "N", "how many folds to train at once", whole(1), default=1)
    flags.one("--checkpoint", "DIR", "keep each fold here, so that a run can resume", Path)
    _add_output(command, "best")
    _add_reading(command)


def _score(command: argparse.ArgumentParser) -> None:
    flags = _group(command, "columns (name several to compare models)")
    flags.one("--actual", "COL", "the true labels or numbers", default="")
    flags.many("--predicted", "COL", "predicted labels or numbers")
    flags.many("--scores", "COL", "scores or probabilities of the positive label")
    flags.one("--threshold", "T", "predict that label from scores of T or more", values.number)
    flags.many("--probabilities", "A,B,C", "a column for each class, named after it")
    flags.one("--group", "COL", "rows that share this value are not independent")
    flags.one("--strata", "COL", "a fixed set of tasks or sites, each sampled apart")
    flags.one("--time", "COL", "dates or numbers; errors may run in streaks")
    flags.many("--fold", "A,B", "the fold of each out-of-fold prediction")
    _add_columns(flags)
    flags = _group(command, "marks (instead of a truth and predictions)")
    flags.many("--values", "A,B", "numbers or true/false to average; an --id may repeat")
    flags.one("--goal", "GOAL", "maximise (default) or minimise", choices=_GOALS)
    flags.one("--proxy", "COL", "a cheap judge's marks, where --values has gaps")
    flags = _group(command, "several files (each is a model)")
    flags.one("--truth", "FILE", "where --actual is, if not beside the predictions", Path)
    flags.many("--id", "A,B", "what pairs the rows of the files")
    flags = _group(command, "ranking")
    flags.one("--query", "COL", "rank each query's rows; --actual is their relevance")
    flags.one("--qrels", "FILE", "TREC's judgements; each FILE is then a TREC run", Path)
    flags.many("--ranks", "A,B", "places in the results, 1 first, instead of --scores")
    flags.one("--min-grade", "G", "the least relevance that counts as relevant", values.number)
    flags.one("--top", "K", "how many of the first results count (default: 10)", whole(1))
    rules = ("fail", "skip", "zero")
    flags.choice("--if-none-relevant", "RULE", "for a query with nothing relevant", rules)
    flags = _group(command, "comparing")
    purpose = "what to compare by, and what --by shows"
    flags.one("--metric", "NAME", purpose, values.names, action="extend", default=[])
    flags.switch("--fail-if-worse", "exit 1 if the first model is worse than another")
    _add_gate(flags)
    flags.one("--resamples", "N", "for any bootstrap (default: 1000)", whole(1), default=1000)
    _add_output(command, "first")
    _add_reading(command)
    _Group(command.add_argument).one("more", "FILE", argparse.SUPPRESS, Path, nargs="*", default=[])


def _compare(command: argparse.ArgumentParser) -> None:
    flags = _Group(command.add_argument)
    flags.one("new", "NEW", "the run to judge, from --save or save_evaluation", Path)
    flags.one("old", "OLD", "the run to hold it to, on the same rows and folds", Path)
    flags.one("--metric", "NAME", "what to compare by", values.names, action="extend", default=[])
    flags.choice("--goal", "GOAL", "if the metric declares none", _GOALS)
    _add_gate(flags)
    flags.switch("--json", "print JSON instead of sentences")


def _add_gate(flags: _Group) -> None:
    flags.one("--margin", "M", "a loss that you accept (default: 0)", values.margin, default=0.0)
    flags.switch("--strict", "exit 1 also if the data cannot decide")


def _add_columns(flags: _Group) -> None:
    flags.one("--weights", "COL", "how much each row counts")
    flags.many("--by", "A,B", "show the score in each subgroup of these columns")
    flags.one("--positive", "LABEL", "(default: only for 0/1, false/true and no/yes)")
    flags.choice("--task", "TASK", "if the guess is wrong", ("classification", "regression"))


def _add_output(command: argparse.ArgumentParser, kept: str) -> None:
    flags = _group(command, "results")
    flags.many("--require", "RULE", 'exit 1 unless, say, "recall.low>=0.6"', values.requirement)
    flags.one("--seed", "S", "for all that is random (default: 0)", whole(0, 2**32 - 1), default=0)
    flags.switch("--json", "print JSON instead of tables")
    flags.one("--plot", "FILE.png", "draw the results", Path)
    flags.one("--report", "FILE.html", "write a page to hand to a reviewer", Path)
    flags.one("--save", "FILE", f"keep the {kept} model's run, for compare", Path)


def _add_reading(command: argparse.ArgumentParser) -> None:
    formats = "CSV, TSV, JSON Lines, Parquet, Feather or Excel; - for standard input"
    _Group(command.add_argument).one("file", "FILE", formats, Path)
    flags = _group(command, "reading the file (a message says when one is needed)")
    flags.one("--sheet", "NAME", "of a workbook that has several")
    flags.one("--delimiter", "CHAR", "or 'tab' (default: sniffed)", values.character)
    flags.one("--encoding", "NAME", "(default: utf-8)", values.encoding, default="utf-8")
    flags.one("--skip", "N", "ignore the first N lines", whole(0, 10**9), default=0)
    flags.one("--skip-after-header", "N", "ignore N rows, such as units", whole(0, 999), default=0)
    flags.one("--skip-footer", "N", "ignore the last N rows, such as totals", whole(0))
    flags.switch("--short-rows", "a row that ends early has gaps at its end")
    flags.switch("--decimal-comma", "1,5 is one and a half")
    flags.one("--thousands", "CHAR", "the mark between groups of digits", values.character)
    flags.many("--missing", "WORD", "one more spelling of a gap, besides NA and the like")
    flags.many("--not-missing", "WORD", "such a spelling that is a real value here")
    flags.switch("--drop-missing", "drop rows that lack a value which they need")
    flags.many("--text", "A,B", "columns of categories that look like numbers")
    flags.switch("--keep-case", "labels that differ only in case are different")
    flags.choice("--date-order", "ORDER", "for 01/02/03", ("dmy", "mdy", "ymd"))
