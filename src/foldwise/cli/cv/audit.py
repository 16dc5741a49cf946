"""The audit of a file, told in terms of its lines and the command's flags."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import polars as pl
from returns.result import Success

import foldwise as fw
from foldwise.cli.cv.study import Study
from foldwise.cli.task import Classes
from foldwise.problems import counted, shown


def audit_of(study: Study, folds: Sequence[fw.Fold]) -> fw.Audit:
    """An audit that cannot be made has a note that says why, and does not stop the training."""
    table = pl.DataFrame(
        each.cells.values.cast(pl.String)
        .set(pl.Series(each.cells.gaps), None)
        .alias(each.cells.name)
        if each.is_text
        else pl.Series(each.cells.name, each.values)
        for each in study.features.columns
    )
    made = fw.audit(
        table,
        study.task.actual,
        folds,
        groups=study.rows.groups,
        times=study.times,
        task="classification" if isinstance(study.task, Classes) else "regression",
    )
    audit = made.lash(
        lambda why: Success(fw.Audit((), (), (f"No audit was made. {why}",)))
    ).unwrap()
    told = (replace(each, sentence=_sentence(each, study)) for each in audit.findings)
    return replace(audit, findings=tuple(told))


def _sentence(finding: fw.Finding, study: Study) -> str:
    if finding.column is not None:
        cells = next(it.cells for it in study.features.columns if it.cells.name == finding.column)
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
