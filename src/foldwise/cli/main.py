"""The entry point, and the only place that prints results or chooses the exit status."""

from __future__ import annotations

import argparse
import io
import json
import os
import sys
import warnings
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, replace
from typing import Final, TypeVar

from returns.result import Result

from foldwise.cli.asking.arguments import options_from, parser
from foldwise.cli.asking.options import CvOptions, Options, ScoreOptions
from foldwise.cli.asking.requirements import Requirement
from foldwise.cli.demo import demo
from foldwise.cli.extras import installed
from foldwise.cli.output.findings import Findings
from foldwise.cli.output.picture import can_draw, draw
from foldwise.cli.start import INTERRUPTED, started
from foldwise.problems import Custom, Problem
from foldwise.results import OK, Outcome, attempt, ensure, problem_in
from foldwise.support.tables import printable

Chosen = TypeVar("Chosen", bound=Options)

_UNMET: Final = 1
_BAD_INPUT: Final = 2
_BROKEN_PIPE: Final = 141  # As a shell reports SIGPIPE.


@dataclass(frozen=True)
class _Reply:
    output: str = ""
    messages: tuple[str, ...] = ()
    status: int = 0


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and give its exit status."""
    try:
        started()
        return _printed(_reply_to(parser().parse_args(arguments)))
    except SystemExit as stop:  # argparse has said all that there is to say.
        return _printed(_Reply(status=int(stop.code or 0)))
    except KeyboardInterrupt:
        return INTERRUPTED


def _reply_to(parsed: argparse.Namespace) -> _Reply:
    # A model's warning would otherwise be printed for each fold, along with its source code.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        outcome = attempt("The command", lambda: _run(parsed))
    warned = dict.fromkeys(str(each.message).strip().partition("\n")[0] for each in caught)
    notes = tuple(f"Warning: {message}" for message in warned)
    replied = outcome.map(lambda reply: replace(reply, messages=notes + reply.messages))
    return replied.value_or(_refusal(problem_in(outcome)))


def _refusal(problem: Problem | None) -> _Reply:
    return _Reply(messages=(f"foldwise: {problem}",), status=_BAD_INPUT)


def _run(parsed: argparse.Namespace) -> Outcome[_Reply]:
    if parsed.command == "demo":
        return demo().map(_Reply)
    return installed("tables", "Reading a file").bind(lambda _: _run_on_table(parsed))


def _run_on_table(parsed: argparse.Namespace) -> Outcome[_Reply]:
    from foldwise.cli.cv.command import cv
    from foldwise.cli.score.command import score

    if parsed.command == "cv":
        return _on_file(cv, options_from(parsed, CvOptions))
    return _on_file(score, options_from(parsed, ScoreOptions))


def _on_file(command: Callable[[Chosen], Outcome[Findings]], options: Chosen) -> Outcome[_Reply]:
    decimal = "," if options.decimal_comma else "."
    clash = Custom(f"--thousands cannot be the decimal mark, {decimal!r}; see --decimal-comma.")
    return Result.do(
        _reply(findings, options)
        for _ in ensure(options.thousands != decimal, clash)
        for _ in (OK if options.plot is None else can_draw(options.plot))
        for findings in command(options)
        for _ in (
            OK if options.plot is None else draw(findings.panels, options.plot, _classes(findings))
        )
    )


def _classes(findings: Findings) -> int:
    classes = findings.document.get("classes")
    return len(classes) if isinstance(classes, Sized) else 0


def _reply(findings: Findings, options: Options) -> _Reply:
    met = {rule: rule.met_by(findings.metrics[rule.metric].value) for rule in options.require}
    messages = (
        *(f"Note: {note}" for note in findings.notes),
        *(_verdict(rule, holds, findings) for rule, holds in met.items()),
    )
    rules = [{"rule": str(rule), "met": holds} for rule, holds in met.items()]
    output = (
        json.dumps({**findings.document, "requirements": rules}, indent=2, allow_nan=False)
        if options.json
        else "\n\n".join(findings.sections)
    )
    return _Reply(output, messages, 0 if all(met.values()) else _UNMET)


def _verdict(rule: Requirement, holds: bool, findings: Findings) -> str:
    value = findings.metrics[rule.metric].value
    found = value.map(lambda number: f"it is {number:.12g}.")
    detail = found.value_or(f"it failed. {problem_in(value)}")
    return f"{'Met' if holds else 'Not met'}: {rule} for {findings.subject}; {detail}"


def _printed(reply: _Reply) -> int:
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
            return reply.status or _BROKEN_PIPE
        print(f"foldwise: Cannot write the results: {error.strerror}.", file=sys.stderr)
        return _BAD_INPUT
    return reply.status
