"""The grammar of the command line."""

from __future__ import annotations

import argparse
import codecs
from collections.abc import Callable
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn, TypeVar

from foldwise.cli.asking.options import MODELS, TREE_DEPTH, Options
from foldwise.cli.asking.requirements import Requirement, read_requirement
from foldwise.problems import shown
from foldwise.support.tables import printable

Chosen = TypeVar("Chosen", bound=Options)

_EXITS = "Exit status: 0 on success, 1 if a --require is unmet, 2 on bad input."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"foldwise: {printable(message)}; see {self.prog} --help.\n")


def parser() -> argparse.ArgumentParser:
    """The parser, which exits by itself after --help, --version or a mistake."""
    top = _Parser(prog="foldwise", description="Judge predictive models.", allow_abbrev=False)
    top.add_argument("--version", action="version", version=f"foldwise {version('foldwise')}")
    commands = top.add_subparsers(dest="command", required=True, metavar="{demo,cv,score}")
    commands.add_parser("demo", help="see it work, on generated data")
    for name, purpose, add_own in (
        ("cv", "cross-validate models on a file, beside a baseline", _add_cv),
        ("score", "report on saved predictions, with intervals", _add_score),
    ):
        command = commands.add_parser(
            name, help=purpose, description=f"{purpose.capitalize()}.", epilog=_EXITS
        )
        command.allow_abbrev = False
        command.add_argument(
            "file",
            type=Path,
            metavar="FILE",
            help="CSV, TSV, JSON Lines or Parquet; - for standard input",
        )
        add_own(command)
        _add_shared(command)
        _add_reading(command)
    return top


def options_from(parsed: argparse.Namespace, kind: type[Chosen]) -> Chosen:
    """The parsed flags as a typed, frozen value."""
    return kind(**{each.name: getattr(parsed, each.name) for each in fields(kind)})


def _add_cv(command: argparse.ArgumentParser) -> None:
    add, many = command.add_argument, _repeatable(command.add_argument)
    add("--target", required=True, metavar="COL", help="the column to predict")
    many("--features", "A,B", "the columns to learn from (default: all the others)")
    many("--exclude", "A,B", "columns not to learn from")
    add(
        "--model",
        action="extend",
        type=_models,
        default=[],
        metavar="NAME",
        help=f"{', '.join(MODELS)}; repeat to compare (default: tree; for numbers, linear)",
    )
    depth = f"of the trees (default: {TREE_DEPTH} for tree, otherwise no limit)"
    add("--max-depth", type=_whole(1), metavar="N", help=depth)
    add("--folds", type=_whole(2), default=5, metavar="K", help="how many folds (default: 5)")
    add("--group", metavar="COL", help="keep rows that share this value in one fold")
    add("--allow-rare", action="store_true", help="accept a class with fewer rows than folds")
    add("--rank-by", metavar="METRIC", help="(default: accuracy or root_mean_squared_error)")


def _add_score(command: argparse.ArgumentParser) -> None:
    add, many = command.add_argument, _repeatable(command.add_argument)
    add("--actual", required=True, metavar="COL", help="the column of true labels or numbers")
    many("--predicted", "COL", "predicted labels or numbers; name two columns to compare them")
    many("--scores", "COL", "scores or probabilities of the positive label; likewise")
    draws = "for the bootstrap intervals (default: 1000)"
    add("--resamples", type=_whole(1), default=1000, metavar="N", help=draws)


def _add_shared(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add(
        "--positive",
        metavar="LABEL",
        help="the positive label (default: only for 0/1, false/true and no/yes)",
    )
    add("--task", choices=("classification", "regression"), help="(default: judged from the truth)")
    add("--seed", type=_whole(0, 2**32 - 1), default=0, metavar="S", help="(default: 0)")
    add("--json", action="store_true", help="print JSON instead of tables")
    add(
        "--require",
        action="append",
        type=_requirement,
        default=[],
        metavar="RULE",
        help='exit 1 unless a rule such as "recall>=0.8" holds; may be repeated',
    )
    add("--plot", type=Path, metavar="FILE.png", help="draw the results")


def _add_reading(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("reading the file").add_argument
    many = _repeatable(add)
    add("--delimiter", type=_character, metavar="CHAR", help="or 'tab' (default: sniffed)")
    add("--encoding", type=_encoding, default="utf-8", metavar="NAME", help="(default: utf-8)")
    add("--skip", type=_whole(0), default=0, metavar="N", help="ignore the first N lines")
    add("--skip-footer", type=_whole(0), metavar="N", help="ignore the last N rows, such as totals")
    units = "ignore the N rows under the header, such as units"
    add("--skip-after-header", type=_whole(0, 1000), default=0, metavar="N", help=units)
    add("--short-rows", action="store_true", help="a row that ends early has gaps at its end")
    add("--decimal-comma", action="store_true", help="1,5 is one and a half")
    add("--thousands", type=_character, metavar="CHAR", help="the mark between groups of digits")
    many("--missing", "WORD", "another spelling of a gap, besides NA, null, ? and the like")
    many("--not-missing", "WORD", "one of those spellings that is a real value here")
    add(
        "--drop-missing",
        action="store_true",
        help="drop rows that lack a truth, prediction or group",
    )
    many("--text", "A,B", "columns that hold categories, though they look like numbers")
    add("--keep-case", action="store_true", help="labels that differ only in case are different")


def _repeatable(add: Callable[..., object]) -> Callable[[str, str, str], object]:
    return lambda flag, value, text: add(
        flag, action="append", default=[], metavar=value, help=text
    )


def _whole(least: int, most: int | None = None) -> Callable[[str], int]:
    wanted = f"of at least {least}" if most is None else f"from {least} to {most}"

    def number(text: str) -> int:
        if text.isdecimal() and least <= int(text) <= (most or int(text)):
            return int(text)
        raise argparse.ArgumentTypeError(f"must be a whole number {wanted}, not {shown(text)}")

    return number


def _models(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")]
    if set(names) <= set(MODELS):
        return names
    raise argparse.ArgumentTypeError(f"must be one of {', '.join(MODELS)}, not {shown(text)}")


def _requirement(text: str) -> Requirement:
    if requirement := read_requirement(text):
        return requirement
    raise argparse.ArgumentTypeError(f'must be like "recall>=0.8", in quotes, not {shown(text)}')


def _character(text: str) -> str:
    character = {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)
    if len(character) == 1 and not character.isalnum() and character not in '"\r\n':
        return character
    raise argparse.ArgumentTypeError(f"must be one mark, 'tab' or 'space', not {shown(text)}")


def _encoding(text: str) -> str:
    try:
        "".encode(text)  # Refuses the codecs that are not for text, such as base64.
    except (LookupError, ValueError):
        wanted = "an encoding such as utf-8, cp1252 or utf-16"
        raise argparse.ArgumentTypeError(f"must be {wanted}, not {shown(text)}") from None
    return codecs.lookup(text).name
