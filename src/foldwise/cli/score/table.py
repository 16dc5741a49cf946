"""The files that `score` was given, as one table with the columns of every model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from returns.result import Failure, Result, Success

from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.files import read_sheet
from foldwise.cli.reading.joining import by_id, id_labels
from foldwise.cli.reading.sheet import Sheet, loosely, named_in
from foldwise.problems import Custom, Problem, counted, shown
from foldwise.results import OK, Outcome, collect, ensure


@dataclass(frozen=True)
class Table:
    """Positions in the sheet, for each model in turn: of its `predicted` column, of its `scores`
    or ranks, and of its `sets` of probabilities. The sheet's name for each is that of its model.
    """

    sheet: Sheet
    predicted: tuple[int, ...]
    scores: tuple[int, ...]
    sets: tuple[tuple[int, ...], ...]

    @property
    def judged(self) -> tuple[int, ...]:
        return (*self.predicted, *self.scores, *(at for each in self.sets for at in each))

    @property
    def models(self) -> int:
        return max(len(self.predicted), len(self.scores), len(self.sets))


def read_table(options: ScoreOptions) -> Outcome[Table]:
    """Only the columns that a flag names are fetched."""
    if len(options.inputs) > 1:
        return _of_files(options)
    return Result.do(
        table
        for sheet in read_one(options.file, options.actual, options)
        for ordered in (
            by_id([sheet], [*options.id, *options.fold]) if options.id else Success([sheet])
        )
        for table in _table(ordered[0], options)
    )


def _table(sheet: Sheet, options: ScoreOptions) -> Outcome[Table]:
    return Result.do(
        Table(sheet, predicted, scores, sets)
        for predicted in sheet.positions(options.predicted)
        for scores in sheet.positions([*options.scores, *options.ranks])
        for sets in collect(sheet.positions([each]) for each in options.probabilities)
    )


def _of_files(asked: ScoreOptions) -> Outcome[Table]:
    """The truth is in the file of --truth, or else in the first."""
    options = asked if asked.judged else replace(asked, predicted=[asked.actual])
    advice = "name the one to judge, with --predicted or --scores, or --probabilities"
    unnamed = Custom(f"The predictions have other columns than {shown(asked.actual)}; {advice}.")
    several = Custom("With several files each is one model, so name one model's columns.")
    return Result.do(
        table
        for truth in collect(
            read_one(path, options.actual, options) for path in filter(None, [options.truth])
        )
        for own in collect(read_one(path, options.judged[0], options) for path in options.files)
        for sheets in _paired(truth, own, options)
        for tables in collect(
            _table(each, options).alt(_in(each.options.source)) for each in sheets[len(truth) :]
        )
        for _ in ensure(len(tables) == 1 or tables[0].models == 1, several)
        for _ in ensure(asked.judged or all(_is_a_submission(it, options) for it in own), unnamed)
        for _ in (OK if truth else _one_truth(tables, options.actual))
        for table in Success(_side_by_side(sheets[0], tables, model_names(options.files)))
    )


def _paired(
    truth: Sequence[Sheet], own: Sequence[Sheet], options: ScoreOptions
) -> Outcome[list[Sheet]]:
    """Predictions that name their folds may have an id once in each, and all share its truth."""

    def without_folds(names: Sequence[str]) -> list[str]:
        return ["" if named_in(options.fold)(name) else name for name in names]

    if not own[0].positions(options.fold).value_or(()):
        return by_id([*truth, *own], options.id)
    return Result.do(
        [*(replace(it.take(ids.keys), names=without_folds(it.names)) for (it,) in ordered), *sheets]
        for sheets in by_id(own, [*options.id, *options.fold])
        for ordered in collect(by_id([sheet], options.id) for sheet in truth)
        for _ in by_id([*truth, own[0]], options.id, repeats=True)
        for ids in id_labels(sheets[0], options.id)
    )


def read_one(path: Path, column: str, options: ScoreOptions) -> Outcome[Sheet]:
    """One of the files, whose name is in all that is said of it if there are others."""
    if len(options.inputs) == 1:
        return read_sheet(options, column, named_in(options.columns))
    reading = replace(options, file=path)
    return Result.do(
        replace(sheet, notes=tuple(str(_in(reading.source)(Custom(it))) for it in sheet.notes))
        for sheet in read_sheet(reading, column, named_in(options.columns))
        for _ in sheet.positions(options.columns if options.values else options.id)
    ).alt(_in(reading.source))


def _is_a_submission(sheet: Sheet, options: ScoreOptions) -> bool:
    """Beside any other column, one that is named as the truth may well be a copy of the truth."""
    return all(map(named_in([*options.id, *options.fold, options.actual]), sheet.names))


def _in(source: str) -> Callable[[Problem], Problem]:
    return lambda said: said if source in str(said) else Custom(f"In {source}: {said}")


def _one_truth(tables: Sequence[Table], name: str) -> Outcome[object]:
    """A later file need not hold the truth, but may not hold another."""
    first, *others = (table.sheet for table in tables)
    return Result.do(
        None
        for at in first.position(name).alt(_in(first.options.source))
        for _ in ensure(at not in tables[0].judged, itself(name))
        for _ in collect(
            _alike(first.columns[at], other.columns[own])
            for other in others
            for own in other.positions([name]).value_or(())
        )
    )


def itself(name: str) -> Problem:
    return Custom(f"Column {shown(name)} is the truth; name another to judge.")


def _alike(first: Cells, other: Cells) -> Outcome[None]:
    same = (first.plain == other.plain).fill_null(False)
    same |= (first.texts.str.to_lowercase() == other.texts.str.to_lowercase()).fill_null(False)
    rows = (~(same.to_numpy() | (first.gaps & other.gaps))).nonzero()[0].tolist()
    if not rows:
        return OK
    fact = f"{other.at(rows[0])}, where {first.place(rows[0])} has {shown(first.text(rows[0]))}"
    count = f"the truths of {counted(len(rows), 'id')} differ"
    return Failure(Custom(f"{fact}, and in all {count}; name the right file with --truth."))


def model_names(paths: Sequence[Path]) -> list[str]:
    """A file's name, with its folders if another has that name too."""
    counts = Counter(path.name for path in paths)
    return [path.name if counts[path.name] == 1 else str(path) for path in paths]


def _side_by_side(truth: Sheet, tables: Sequence[Table], labels: Sequence[str]) -> Table:
    """What the truth's file does not say of the rows is taken from the first model's."""
    names, columns = list(truth.names), dict(truth.columns)

    def added(name: str, cells: Cells) -> int:
        columns[len(names)] = cells
        names.append(name)
        return len(names) - 1

    def moved(table: Table, label: str, positions: Sequence[int]) -> tuple[int, ...]:
        own = (table.sheet.columns[at] for at in positions)
        return tuple(added(label if table.models == 1 else f"{label}:{it.name}", it) for it in own)

    for cells in tables[0].sheet.columns.values():
        if loosely(cells.name) not in map(loosely, truth.names):
            added(cells.name, cells)
    pairs = list(zip(tables, labels, strict=True))
    predicted = tuple(at for table, label in pairs for at in moved(table, label, table.predicted))
    scores = tuple(at for table, label in pairs for at in moved(table, label, table.scores))
    sets = tuple(moved(table, label, each) for table, label in pairs for each in table.sets)
    notes = dict.fromkeys((*truth.notes, *(note for it in tables for note in it.sheet.notes)))
    sheet = replace(truth, names=names, columns=columns, notes=tuple(notes))
    return Table(sheet, predicted, scores, sets)
