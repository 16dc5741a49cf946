"""What a command found in a file, and the reply that it makes of that."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from foldwise.cli.asking.options import Options
from foldwise.cli.asking.rules import Requirement
from foldwise.cli.output.measures import Json, Measures
from foldwise.cli.output.picture import Panel
from foldwise.cli.task import Rows
from foldwise.estimates import Estimate
from foldwise.html.request import Request
from foldwise.problems import shown
from foldwise.results import Outcome, problem_in


@dataclass(frozen=True)
class Reply:
    """What to print as the result, what to say beside it, and whether all bars were cleared."""

    output: str = ""
    messages: tuple[str, ...] = ()
    passed: bool = True


@dataclass(frozen=True)
class Findings:
    """`metrics` are those of the `subject`, a model or a column, by which `--require` judges.

    `failures` say which comparisons stop the build. Tables, panels and page are made only if asked.
    """

    subject: str
    metrics: Measures
    sections: Callable[[], Sequence[str]]
    document: Json
    notes: tuple[str, ...]
    panels: tuple[Panel, ...]
    page: Callable[[], Request]
    failures: tuple[str, ...] = ()
    save: Callable[[], Outcome[None]] | None = None


def reply_of(findings: Findings, options: Options) -> Reply:
    """The tables or the JSON, and a message for each note and each rule."""
    judged = judged_rules(findings, options)
    met = {rule: holds for rule, (holds, _) in judged.items()}
    messages = (
        *(f"Note: {note}" for note in findings.notes),
        *(sentence for _, sentence in judged.values()),
        *findings.failures,
    )
    rules = [{"rule": str(rule), "met": holds} for rule, holds in met.items()]
    output = (
        as_json({**findings.document, "requirements": rules, "notes": findings.notes})
        if options.json
        else "\n\n".join(findings.sections())
    )
    return Reply(output, messages, all(met.values()) and not findings.failures)


def judged_rules(findings: Findings, options: Options) -> dict[Requirement, tuple[bool, str]]:
    """Whether each rule is met, and the sentence that says so."""
    values = {rule: _figure(findings.metrics[rule.metric], rule.end) for rule in options.require}
    return {
        rule: (rule.met_by(value), _judgement(rule, value, findings.subject))
        for rule, value in values.items()
    }


def about(rows: Rows, options: Options, *more: str) -> str:
    """The line that says how many rows there are, and how they were taken."""
    weighted = [] if options.weights is None else [f"weighted by {shown(options.weights)}"]
    return f"Rows: {', '.join([str(rows.count), *more, *weighted])}."


def as_json(document: Json) -> str:
    """Strict JSON, which has no NaN."""
    return json.dumps(document, indent=2, allow_nan=False)


def _judgement(rule: Requirement, value: Outcome[float], subject: str) -> str:
    found = value.map(lambda number: f"it is {number:.12g}.")
    detail = found.value_or(f"it failed. {problem_in(value)}")
    return f"{'Met' if rule.met_by(value) else 'Not met'}: {rule} for {subject}; {detail}"


def _figure(estimate: Estimate, end: str | None) -> Outcome[float]:
    """The value, or the low or the high end of the interval."""
    if end is None or estimate.interval is None:
        return estimate.value
    return estimate.interval.map(lambda made: made.low if end == "low" else made.high)
