"""`--report FILE.html`: the page, with all that the terminal says of how the run was made."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from foldwise.cli.asking.options import Options
from foldwise.cli.output.findings import Findings, judged_rules
from foldwise.cli.output.measures import in_file
from foldwise.cli.task import Rows
from foldwise.html.request import File
from foldwise.results import Outcome

_LONGEST_HEADING = 20


def file_of(rows: Rows, notes: Sequence[str]) -> File:
    """So that the page points at lines of the file."""
    return File(rows.place, in_file(rows.place), notes)


def page_of(findings: Findings, options: Options) -> Outcome[str]:
    """The terminal's first section says what was read, and how."""
    from foldwise.html.report import page_for  # It imports most of the library.

    request, rules = findings.page(), judged_rules(findings, options)
    about = [
        ("Read from", f"{', '.join(each.name for each in options.inputs)}."),
        *map(_headed, findings.sections()[0].splitlines()),
        *request.about,
        ("Seed", f"{options.seed}."),
        *(("Rule", sentence) for _, sentence in rules.values()),
        *(("Rule", sentence) for sentence in findings.failures),
    ]
    broken = (rule for rule, (met, _) in rules.items() if not met)
    unmet = (
        *(f"The rule {it} is not met by {findings.subject}." for it in broken),
        *findings.failures,
    )
    file = request.file and replace(request.file, unmet=unmet)
    return page_for(replace(request, about=about, file=file))


def _headed(line: str) -> tuple[str, str]:
    """A line such as "Rows: 891." has its own heading. Any other goes on from the one before."""
    heading, colon, rest = line.partition(": ")
    return (heading, rest) if colon and len(heading) <= _LONGEST_HEADING else ("", line)
