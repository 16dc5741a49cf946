"""The audit of a file, told in terms of its lines and the command's flags."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

import foldwise as fw
from foldwise.cli.asking.options import CvOptions
from foldwise.cli.cv.features import Feature
from foldwise.cli.cv.study import Study
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.dates import read_times
from foldwise.cli.task import Classes
from foldwise.problems import counted, shown
from foldwise.reports.audit.dependence import ADVICE
from foldwise.results import Outcome, ensure, problem_in

_GLANCE = 20
_FLAGS = {fw.FindingKind.SHARED_GROUP: "--group", fw.FindingKind.FUTURE_IN_TRAINING: "--time"}


def audit_of(study: Study, folds: Sequence[fw.Fold]) -> fw.Audit:
    """An audit that cannot be made has a note that says why, and does not stop the training."""
    made = fw.audit(
        pl.DataFrame(map(_as_read, study.features.columns)),
        study.task.actual,
        folds,
        others=pl.DataFrame(map(_as_stored, study.unused)) if study.unused else None,
        groups=study.rows.groups,
        times=study.times,
        task="classification" if isinstance(study.task, Classes) else "regression",
    )
    audit = made.value_or(fw.Audit((), (), (f"No audit was made. {problem_in(made)}",)))
    told = (replace(each, sentence=_sentence(each, study)) for each in audit.findings)
    return replace(audit, findings=tuple(told))


def audit_notes(audit: fw.Audit) -> Sequence[str]:
    """Its findings, or why nothing was looked for."""
    return [each.sentence for each in audit.findings] if audit.checked else audit.notes


def no_severe_leak(audit: fw.Audit, options: CvOptions) -> Outcome[None]:
    """Fail on the audit's severe findings, unless --allow-leaks accepts them."""
    severe = [each.sentence for each in audit.findings if each.severe]
    reason = " ".join([*severe, "To score on shuffled folds anyway, pass --allow-leaks."])
    return ensure(options.allow_leaks or not severe, fw.Custom(reason))


def _as_read(feature: Feature) -> pl.Series:
    """Text goes as text, since its codes would pass for measurements or row numbers."""
    cells = feature.cells
    if feature.is_text or cells.values.dtype.is_temporal():
        return _as_stored(replace(cells, declared=True))
    return pl.Series(cells.name, feature.values)


def _as_stored(cells: Cells) -> pl.Series:
    """Dates as dates, numbers as numbers, and anything else as text, with nulls for the gaps."""
    dates = _dates(cells)
    if dates is not None:
        return dates.alias(cells.name)
    numeric = not cells.is_text and cells.plain.count() >= len(cells) - cells.gaps.sum()
    values = cells.plain if numeric else cells.values.cast(pl.String)
    return pl.select(pl.when(pl.Series(~cells.gaps)).then(values)).to_series().alias(cells.name)


def _dates(cells: Cells) -> pl.Series | None:
    """Any order of day and month will do to find a leak. It is --time that needs the right one."""
    if cells.values.dtype.is_temporal():
        return cells.values if cells.values.dtype in (pl.Date, pl.Datetime) else None
    if 2 * cells.plain.count() > len(cells) or cells.gaps.all():
        return None
    distinct = cells.distinct["value"]

    def read(values: pl.Series, order: str) -> pl.Series | None:
        times = read_times(replace(cells, values=values), order).value_or(None)
        return pl.Series(times) if times is not None and times.dtype.kind == "M" else None

    # A glance at a few values spares parsing a whole column of names.
    orders = (it for it in ("dmy", "mdy", "ymd") if read(distinct.head(_GLANCE), it) is not None)
    dates = next((found for it in orders if (found := read(distinct, it)) is not None), None)
    return None if dates is None else cells.values.replace_strict(distinct, dates, default=None)


def _sentence(finding: fw.Finding, study: Study) -> str:
    if finding.column is not None:
        columns = (*(each.cells for each in study.features.columns), *study.unused)
        cells = next(each for each in columns if each.name == finding.column)
        if finding.kind in _FLAGS:
            fact = finding.sentence.removesuffix(ADVICE[finding.kind])
            return f"{fact}Pass {cells.flag(_FLAGS[finding.kind])}."
        return f"{finding.sentence} {cells.flag('--exclude')} leaves it out."
    first = int(finding.rows[0])
    rows = f"{counted(len(finding.rows), 'row')}, the first at {study.rows.place(first)}"
    if finding.kind is fw.FindingKind.DUPLICATE_ROWS:
        place = study.rows.place
        pairs = [f"{place(copy)} repeats {place(first)}" for first, copy in finding.pairs[:3]]
        more = f", and {len(finding.pairs) - 3:,} more" * (len(finding.pairs) > 3)
        rows = f"{', '.join(pairs)}{more}" if pairs else rows
        return (
            f"Copies of test rows stand among the training rows, more often than chance would "
            f"explain ({rows}). A model can score on them from memory; delete the copies, or keep "
            "them together with --group."
        )
    if finding.kind is fw.FindingKind.MISSING_CLASS:
        return (
            f"In {counted(len(finding.folds), 'fold')} the training rows lack a class, such as "
            f"{shown(study.task.actual[first])}, which the model then cannot predict ({rows}); "
            "merge the rare classes."
        )
    return finding.sentence
