"""The files that a command writes: checked before the work, and written after it."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from dataclasses import replace
from pathlib import Path

from returns.result import Result, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.extras import installed
from foldwise.cli.output.findings import Findings, Reply
from foldwise.cli.output.page import page_of
from foldwise.cli.output.picture import draw
from foldwise.problems import Custom
from foldwise.results import OK, Outcome, ensure, guarded


def can_write(options: Options) -> Outcome[None]:
    """What can be known beforehand of --plot, --report and --save."""
    return Result.do(
        None
        for _ in writable("--plot", options.plot, options, (".png", ".svg", ".pdf"))
        for _ in writable("--report", options.report, options, (".html", ".htm"))
        for _ in writable("--save", options.save, options)
        for _ in (installed("plots", "--plot") if options.plot else OK)
        for _ in (installed("html", "--report") if options.report else OK)
    )


def writable(
    flag: str, path: Path | None, options: Options, endings: Sequence[str] = ()
) -> Outcome[None]:
    """Fail if the path of a flag is misnamed, has no folder, or is a folder or the input."""
    if path is None:
        return OK
    misnamed = Custom(f"{flag} needs a name ending in {' or '.join(endings)}, not {str(path)!r}.")
    homeless = Custom(f"{flag} cannot write in {str(path.parent)!r}, which is not a folder.")
    taken = Custom(f"{flag} cannot write over {str(path)!r}; name another file.")
    read = map(Path.resolve, options.inputs)
    return Result.do(
        None
        for _ in ensure(not endings or path.suffix.lower() in endings, misnamed)
        for _ in ensure(path.parent.is_dir(), homeless)
        for _ in ensure(not path.is_dir() and path.resolve() not in read, taken)
    )


def write(findings: Findings, reply: Reply, options: Options) -> Outcome[Reply]:
    """The picture and the page if they were asked for, and last the run of --save."""
    classes = findings.document.get("classes")
    count = len(classes) if isinstance(classes, Sized) else 0
    return Result.do(
        told
        for _ in (OK if options.plot is None else draw(findings.panels, options.plot, count))
        for _ in (OK if options.report is None else _write_page(findings, options, options.report))
        for told in _saved(findings, reply)
    )


def _saved(findings: Findings, reply: Reply) -> Outcome[Reply]:
    """A saved run is what later runs are held to, so one that fails must not take its place."""
    if findings.save is None:
        return Success(reply)
    if reply.passed:
        return findings.save().map(lambda _: reply)
    return Success(replace(reply, messages=(*reply.messages, "Not saved, as a rule was not met.")))


def _write_page(findings: Findings, options: Options, path: Path) -> Outcome[object]:
    written = page_of(findings, options).bind(
        lambda page: guarded("--report", lambda: path.write_text(page, encoding="utf-8"))
    )
    return written.alt(lambda problem: Custom(f"Cannot write {str(path)!r}: {problem}"))
