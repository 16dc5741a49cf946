"""Deciding whether the truth is classes or numbers, and which label is the positive one."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.cli.cells import Cells, Label, Vocabulary, label_key, vocabulary
from foldwise.cli.options import Options
from foldwise.problems import Custom, listed, shown
from foldwise.results import OK, Outcome, collect, ensure
from foldwise.support.arrays import Floats

_MOST_CODES: Final = 10
_USUAL_PAIRS: Final = (("0", "1"), ("false", "true"), ("no", "yes"))


@dataclass(frozen=True)
class Classes:
    """The truth and any predictions, as labels. `heading` says how the task was chosen."""

    actual: list[Label]
    predicted: tuple[list[Label], ...]
    positive: Label | None
    heading: str
    notes: tuple[str, ...]

    @property
    def facts(self) -> dict[str, object]:
        classes = sorted(set(self.actual))
        return {"task": "classification", "classes": classes, "positive": self.positive}


@dataclass(frozen=True)
class Quantities:
    """The truth and any predictions, as numbers."""

    actual: Floats
    predicted: tuple[Floats, ...]
    heading: str
    notes: tuple[str, ...] = ()

    @property
    def facts(self) -> dict[str, object]:
        return {"task": "regression"}


def read_task(
    truth: Cells, predicted: Sequence[Cells] = (), *, is_text: bool, scored: bool = False
) -> Outcome[Classes | Quantities]:
    """Read columns that have no gaps. `scored` says that there are scores, which need classes."""
    options = truth.options
    implied = "--scores" if scored else None if options.positive is None else "--positive"
    if options.task == "regression":
        clash = Custom(f"{implied} is for classes, so it cannot go with --task regression.")
        return Result.do(
            _quantities(truth, columns, "as asked")
            for _ in ensure(not implied, clash)
            for columns in collect(cells.numbers() for cells in (truth, *predicted))
        )
    if options.task == "classification" or is_text:
        return _classes(truth, predicted, "as asked")
    if not truth.mostly_numbers:
        return _classes(truth, predicted, "as it holds text")
    otherwise = ", or pass --task classification if these are labels"
    return Result.do(
        task
        for columns in collect(cells.numbers(otherwise) for cells in (truth, *predicted))
        for task in _from_numbers(truth, predicted, columns, implied)
    )


def _from_numbers(
    truth: Cells, predicted: Sequence[Cells], columns: Sequence[Floats], implied: str | None
) -> Outcome[Classes | Quantities]:
    values = np.unique(columns[0])
    strays = [
        cells.about(cells.texts[int(odd.argmax())])
        for cells, numbers in zip(predicted, columns[1:], strict=True)
        if (odd := (numbers % 1 != 0) & ~np.isin(numbers, values)).any()
    ]
    if strays and (implied or len(values) <= 2):
        advice = "pass scores as --scores, or estimates with --task regression"
        return Failure(Custom(f"{strays[0]}, which is no label of {shown(truth.name)}; {advice}."))
    if implied:
        return _classes(truth, predicted, f"as {implied} was given")
    if not strays and _are_codes(values, len(columns[0])):
        why = "as it holds only a few whole numbers (--task regression overrides)"
        return _classes(truth, predicted, why)
    why = "as it holds numbers (--task classification overrides)"
    return Success(_quantities(truth, columns, why))


def _are_codes(values: Floats, rows: int) -> bool:
    """Whether the distinct values are few, whole, and either small or repeated."""
    small = values[0] >= -1 and values[-1] <= len(values)
    return (
        len(values) <= _MOST_CODES and not (values % 1).any() and (small or rows >= 2 * len(values))
    )


def _quantities(truth: Cells, columns: Sequence[Floats], why: str) -> Quantities:
    heading = f"Task: regression of {shown(truth.name)}, {why}."
    return Quantities(columns[0], tuple(columns[1:]), heading)


def _classes(truth: Cells, predicted: Sequence[Cells], why: str) -> Outcome[Classes | Quantities]:
    words = vocabulary(truth, *predicted)
    actual, *guesses = (words.read(cells) for cells in (truth, *predicted))
    known, every = sorted(set(actual)), sorted(set(words.labels.values()))
    heading = f"Task: classification of {shown(truth.name)} into {listed(known)}, {why}."
    notes = (*words.notes, *_oddities(truth, predicted, words))
    return Result.do(
        Classes(actual, tuple(guesses), positive, heading + remark, notes)
        for _ in collect(
            _overlap(truth, known, cells, guess)
            for cells, guess in zip(predicted, guesses, strict=True)
        )
        for positive, remark in _positive(every, known, truth.options)
    )


def _oddities(truth: Cells, predicted: Sequence[Cells], words: Vocabulary) -> Iterator[str]:
    """Notes on labels that may be slips of the pen, since each counts as a class of its own."""
    sizes = Counter(words.read(truth))
    lone = [text for text in truth.counts if sizes[words.labels[text]] == 1]
    if lone and sizes.total() >= 3 * len(sizes):
        yield f"{truth.about(lone[0])}, a class of its own that no other row has."
    for cells in predicted:
        if strange := [text for text in cells.counts if words.labels[text] not in sizes]:
            yield f"{cells.about(strange[0])}, a label that never occurs in {shown(truth.name)}."


def _overlap(truth: Cells, known: list[Label], cells: Cells, guess: list[Label]) -> Outcome[None]:
    if len(known) < 2 or set(known) & set(guess):
        return OK
    return Failure(
        Custom(
            f"Column {shown(cells.name)} ({listed(cells.counts, most=4)}) has no label in common "
            f"with {shown(truth.name)} ({listed(known, most=4)}); spell the labels alike, or pass "
            "scores as --scores."
        )
    )


def _positive(
    labels: list[Label], known: list[Label], options: Options
) -> Outcome[tuple[Label | None, str]]:
    """The positive label, if there is one, and a line that says where it came from."""
    by_key = {label_key(str(label), options): label for label in labels}
    if options.positive is not None:
        named = by_key.get(label_key(options.positive.strip(), options))
        if named is None:
            asked = f"--positive {shlex.quote(options.positive)}"
            return Failure(Custom(f"{asked} does not occur; the labels are {listed(labels)}."))
        others = ", against all the others" if len(labels) > 2 else ""
        return Success((named, f"\nPositive label: {shown(named)}{others}."))
    usual = {key.casefold(): label for key, label in by_key.items()}
    for no, yes in _USUAL_PAIRS:
        if yes in usual and set(usual) <= {no, yes} and len(usual) == len(labels):
            default = f"by default for {no}/{yes} (--positive overrides)"
            return Success((usual[yes], f"\nPositive label: {shown(usual[yes])}, {default}."))
    hint = "\nNo positive label: name one with --positive to get its precision and recall."
    return Success((None, hint if len(known) <= 2 else ""))
