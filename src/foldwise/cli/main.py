"""The entry point, and the only place that prints results or chooses the exit status."""

from __future__ import annotations

import argparse
import io
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Final, TypeVar

from returns.result import Failure, Result

from foldwise.cli.asking.arguments import options_from, parser
from foldwise.cli.asking.options import CompareOptions, CvOptions, Options, ScoreOptions
from foldwise.cli.extras import installed
from foldwise.cli.output.files import can_write, write
from foldwise.cli.output.findings import Findings, Reply, reply_of
from foldwise.cli.output.progress import announce
from foldwise.cli.start import INTERRUPTED, started
from foldwise.problems import Custom, printable
from foldwise.results import Outcome, attempt, ensure, problem_in

Chosen = TypeVar("Chosen", bound=Options)

_UNMET: Final = 1
_BAD_INPUT: Final = 2
_BROKEN_PIPE: Final = 141  # As a shell reports SIGPIPE.


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and give its exit status."""
    try:
        outcome = _with_warnings(parser().parse_args(arguments))
        reply = outcome.value_or(Reply(messages=(f"foldwise: {problem_in(outcome)}",)))
        return _printed(reply, _BAD_INPUT if problem_in(outcome) else 0 if reply.passed else _UNMET)
    except SystemExit as stop:  # argparse has said all that there is to say.
        return _printed(Reply(), int(stop.code or 0))
    except KeyboardInterrupt:
        return INTERRUPTED


def _with_warnings(parsed: argparse.Namespace) -> Outcome[Reply]:
    # A model's warning would otherwise be printed for each fold, along with its source code.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        outcome = attempt("The command", lambda: _run(parsed))
    warned = dict.fromkeys(str(each.message).strip().partition("\n")[0] for each in caught)
    notes = tuple(f"Warning: {message}" for message in warned)
    return outcome.map(lambda reply: replace(reply, messages=notes + reply.messages))


def _run(parsed: argparse.Namespace) -> Outcome[Reply]:
    """Only the chosen command is imported, since importing takes much of a short run's time."""
    if parsed.command == "demo":
        from foldwise.cli.demo import demo

        started()
        return demo().map(Reply)
    if parsed.command == "compare":
        from foldwise.cli.compare.command import compare

        started()
        return compare(options_from(parsed, CompareOptions))
    return installed("tables", "Reading a file").bind(lambda _: _run_on_file(parsed))


def _run_on_file(parsed: argparse.Namespace) -> Outcome[Reply]:
    from foldwise.cli.reading.columnar import ENGINE_ERRORS

    try:
        if parsed.command == "cv":
            from foldwise.cli.cv.command import cv

            return _on_file(cv, options_from(parsed, CvOptions))
        from foldwise.cli.score.command import score

        return _on_file(score, options_from(parsed, ScoreOptions))
    except ENGINE_ERRORS as error:  # A panic is no `Exception`, and would end in status 1.
        reason = str(error).partition("\n")[0].rstrip(".")
        return Failure(Custom(f"polars cannot work with the data: {reason}."))


def _on_file(command: Callable[[Chosen], Outcome[Findings]], options: Chosen) -> Outcome[Reply]:
    started()
    decimal = "," if options.decimal_comma else "."
    clash = Custom(f"--thousands cannot be the decimal mark, {decimal!r}; see --decimal-comma.")
    announce(f"Reading {options.file}")
    return Result.do(
        reply
        for _ in ensure(options.thousands != decimal, clash)
        for _ in can_write(options)
        for findings in command(options)
        for reply in write(findings, reply_of(findings, options), options)
    )


def _printed(reply: Reply, status: int) -> int:
    """Results go to standard output and all else to standard error, so that JSON stays JSON."""
    try:
        if isinstance(sys.stdout, io.TextIOWrapper):  # A console may lack a label's letters.
            sys.stdout.reconfigure(errors="backslashreplace")
        print(reply.output, end="\n" if reply.output else "", flush=True)
        for message in reply.messages:
            print(printable(message), file=sys.stderr, flush=True)
    except OSError as error:
        # Python flushes once more as it exits, which would fail again, and aloud.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return status or _BROKEN_PIPE
        print(f"foldwise: Cannot write the results: {error.strerror}.", file=sys.stderr)
        return _BAD_INPUT
    return status
