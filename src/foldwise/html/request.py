"""What a page is asked to show, by `html_report` or by a command."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from foldwise.columns.column import Column
from foldwise.problems import Problem
from foldwise.reports.audit.findings import Audit
from foldwise.support.options import Goal


@dataclass(frozen=True)
class File:
    """`place` says where a row stands in its file, and `reworded` says so in a problem.

    `notes` are what was done to the rows, and `unmet` the rules that the scores broke.
    """

    place: Callable[[int], str]
    reworded: Callable[[Problem], Problem]
    notes: Sequence[str] = ()
    unmet: Sequence[str] = ()


@dataclass(frozen=True)
class Request:
    """The arguments of `html_report`. `about` is a list of headings, each with its sentence."""

    evaluations: object
    title: str
    subgroups: object = None
    audit: Audit | None = None
    metric: str | None = None
    goal: Goal | None = None
    positive: object = None
    groups: Column[object] | None = None
    alongside: Sequence[str] = ()
    about: Sequence[tuple[str, str]] = ()
    file: File | None = None
