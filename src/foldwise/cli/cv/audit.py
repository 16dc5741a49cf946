"""The audit of a file, told in terms of its lines and the command's flags."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

import foldwise as fw
from foldwise.cli.cv.features import Feature
from foldwise.cli.cv.leaks import as_stored
from foldwise.cli.cv.study import Study
from foldwise.cli.task import Classes
from foldwise.problems import counted, shown
from foldwise.reports.audit.dependence import ADVICE
from foldwise.results import problem_in

_FLAGS = {fw.FindingKind.SHARED_GROUP: "--group", fw.FindingKind.FUTURE_IN_TRAINING: "--time"}


def audit_of(study: Study, folds: Sequence[fw.Fold]) -> fw.Audit:
    """An audit that cannot be made has a note that says why, and does not stop the training."""
    made = fw.audit(
        pl.DataFrame(map(_as_read, study.features.columns)),
        study.task.actual,
        folds,
        others=pl.DataFrame(map(as_stored, study.unused)) if study.unused else None,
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


def _as_read(feature: Feature) -> pl.Series:
    """Text goes as text, since its codes would pass for measurements or row numbers."""
    cells = feature.cells
    if feature.is_text or cells.values.dtype.is_temporal():
        return as_stored(replace(cells, declared=True))
    return pl.Series(cells.name, feature.values)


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
