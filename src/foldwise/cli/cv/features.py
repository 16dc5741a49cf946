"""Choosing the feature columns, and encoding those of text from the training rows alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Final

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.cli.asking.options import CvOptions
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.labels import Vocabulary, vocabulary
from foldwise.cli.reading.sheet import Sheet, loosely, named_in, unnamed
from foldwise.problems import Custom, Problem, listed, shown
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import Array, Floats, Indices, widened
from foldwise.training.types import Predictor, Trainer

MOST_CATEGORIES: Final = 50
MOST_ONE_HOT_CELLS: Final = 100_000_000


@dataclass(frozen=True, eq=False)
class Feature:
    """Numbers, with NaN for a gap; or for text, a code for each category."""

    cells: Cells
    values: Floats
    is_text: bool
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Features:
    """The columns that the models learn from."""

    columns: tuple[Feature, ...]

    @property
    def matrix(self) -> Floats:
        return np.column_stack([each.values for each in self.columns])

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(note for each in self.columns for note in each.notes)

    def summary(self) -> list[str]:
        """What was used, and what was done to it."""
        numbers = [each.cells for each in self.columns if not each.is_text]
        kinds = {
            "Number features": numbers,
            "Text features, one-hot encoded in each fold": [
                each.cells for each in self.columns if each.is_text
            ],
            "Gaps filled with the training mean in each fold": [c for c in numbers if c.gaps.any()],
        }
        return [
            f"{kind}: {listed((cells.name for cells in columns), most=20)}."
            for kind, columns in kinds.items()
            if columns
        ]

    @property
    def text_positions(self) -> frozenset[int]:
        return frozenset(at for at, each in enumerate(self.columns) if each.is_text)

    def encoding(self, *, one_hot: bool) -> Trainer[Floats, object, Floats]:
        """A step for `preprocess`. It goes to every worker, so it holds none of the cells."""
        unfilled = [
            None if each.is_text else _empty(each.cells, " in the training rows")
            for each in self.columns
        ]
        return partial(_learn_ranks, unfilled, one_hot)

    def fit_one_hot(self, model: str) -> Outcome[None]:
        """Fail if the one-hot table, which this model needs, would be past the limit."""
        texts = [each.values for each in self.columns if each.is_text]
        cells = sum(len(codes) * min(int(codes.max()) + 1, MOST_CATEGORIES) for codes in texts)
        reason = (
            f"The {model} model needs the text columns as a one-hot table, which would have "
            f"{cells:,} cells, and the limit is {MOST_ONE_HOT_CELLS:,}; pass fewer --features or "
            "fewer rows. Only --model tree, for classes, needs no such table."
        )
        return ensure(cells <= MOST_ONE_HOT_CELLS, Custom(reason))


def _learn_ranks(
    unfilled: Sequence[Problem | None], one_hot: bool, x: Floats, y: object
) -> Outcome[Predictor[Floats, Floats]]:
    """`unfilled` is `None` for text, and for numbers what to say if these rows have only gaps."""
    return collect(map(_ranks, unfilled, x.T)).map(lambda ranks: partial(_encoded, ranks, one_hot))


def _encoded(ranks: Sequence[Indices | None], one_hot: bool, x: Floats) -> Outcome[Floats]:
    """Each category's rank, or else a column of 0 and 1 for each rank above 0."""

    def part(column: Floats, rank_of: Indices | None) -> Array:
        if rank_of is None:
            return column
        ranked = rank_of.take(column.astype(np.intp), mode="clip")
        return np.equal.outer(np.arange(1, rank_of.max() + 1), ranked) if one_hot else ranked

    return Success(np.vstack(list(map(part, x.T, ranks)), dtype=np.float64).T)


def _ranks(unfilled: Problem | None, training: Floats) -> Outcome[Indices | None]:
    """For each code, 1 if it is the commonest, 2 if the next, and 0 if it is rare or new."""
    if unfilled is not None:
        return ensure(not np.isnan(training).all(), unfilled)
    counts = np.bincount(training.astype(np.intp))
    known = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_CATEGORIES)]
    ranks = np.zeros(len(counts) + 1, np.intp)  # The last is for all higher codes.
    ranks[known] = np.arange(1, len(known) + 1)
    return Success(ranks)


def learnable(options: CvOptions) -> Callable[[str], bool]:
    """Whether a column may be a feature, which can be told before the file is read."""
    excluded = {name for each in options.exclude for name in (each, *each.split(","))}
    named = named_in(options.features)
    return lambda name: name not in excluded and (not options.features or named(name))


def read_features(sheet: Sheet, options: CvOptions, taken: Collection[int]) -> Outcome[Features]:
    """The columns asked for, or all but those `taken` by another flag, such as --target."""
    none = Custom("No column is left to learn from; name some with --features.")
    return Result.do(
        Features(features)
        for chosen in _chosen(sheet, options, taken)
        for _ in ensure(chosen, none)
        for features in collect(_feature(sheet.columns[each]) for each in chosen)
    )


def _chosen(sheet: Sheet, options: CvOptions, taken: Collection[int]) -> Outcome[Sequence[int]]:
    # By name, since a tree breaks ties by position, and the file's order should not matter.
    by_name = sorted(range(len(sheet.names)), key=lambda position: loosely(sheet.names[position]))
    rest = [at for at in by_name if at not in taken and _is_data(sheet, at)]
    leak = Custom(f"--features includes the target {shown(options.target)}; leave it out.")
    return Result.do(
        kept
        for named in sheet.mentioned(options.features)
        for target in sheet.position(options.target)
        for _ in ensure(target not in named, leak)
        for excluded in sheet.mentioned(options.exclude)
        for kept in Success([each for each in named or rest if each not in excluded])
        for _ in collect(_usable(sheet, each, asked=bool(named)) for each in kept)
    )


def _is_data(sheet: Sheet, position: int) -> bool:
    """Whether a column is neither set aside nor a margin, which has no heading and no value."""
    name, cells = sheet.names[position], sheet.columns.get(position)
    margin = name == unnamed(position) and cells is not None and cells.gaps.all()
    return not (margin or name in sheet.aside or re.fullmatch(r"__index_level_\d+__", name))


def _usable(sheet: Sheet, position: int, *, asked: bool) -> Outcome[object]:
    name = sheet.names[position]
    if asked or name != unnamed(position):
        return sheet.position(name)
    advice = f"pass --exclude {name}, or list it under that name in --features"
    return Failure(Custom(f"One column has no heading, so it may be a row number; {advice}."))


def _feature(cells: Cells) -> Outcome[Feature]:
    if cells.gaps.all():
        return Failure(_empty(cells, ""))
    if cells.is_text or not cells.mostly_numbers:
        return _text_feature(cells, ())
    otherwise = f"; or pass {cells.flag('--text')} for categories, or {cells.flag('--exclude')}"
    note = f"Column {shown(cells.name)} mixes numbers with many codes, so it is read as text."
    return (
        cells.numbers(otherwise)
        .map(widened)
        .map(lambda values: Feature(cells, values, False, ()))
        .lash(lambda word: _text_feature(cells, (note,)) if _holds_codes(cells) else Failure(word))
    )


def _holds_codes(cells: Cells) -> bool:
    """Whether, like ticket numbers, a tenth of the rows mix digits with many different words.

    Slips, remarks and units come in few spellings, or have no digits.
    """
    coded = [text for text in cells.counts if re.match(r"[^\W\d].*\d", text)]
    words = {re.sub(r"[\W\d]", "", text).casefold() for text in coded}
    rows = sum(cells.counts[text] for text in coded)
    return len(words) >= 20 and 10 * rows >= sum(cells.counts.values())


def _empty(cells: Cells, where: str) -> Custom:
    return Custom(
        f"Column {shown(cells.name)} has no value{where}; pass {cells.flag('--exclude')}."
    )


def _text_feature(cells: Cells, notes: tuple[str, ...]) -> Outcome[Feature]:
    """A gap is a category too. The codes only name the categories, so they leak nothing."""

    def feature(words: Vocabulary) -> Feature:
        codes = widened(words.read(cells).keys)
        count = int(codes.max()) + 1
        fact = f"Column {shown(cells.name)} has {count} different values"
        note = f"{fact}: each fold tells apart only its {MOST_CATEGORIES} commonest."
        crowding = (note,) * (count > MOST_CATEGORIES)
        # A gap's code is -1, and counting needs them to start at 0.
        return Feature(cells, codes - codes.min(), True, notes + words.notes + crowding)

    return vocabulary(replace(cells, declared=True)).map(feature)
