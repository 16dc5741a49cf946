"""Deciding whether the truth is classes or numbers, and which label is the positive one."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import Final

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.labels import Vocabulary, case_is_settled, label_keys, vocabulary
from foldwise.cli.task import Classes, Label, Quantities, Task
from foldwise.columns.classes_or_amounts import MOST_CODES, are_classes
from foldwise.problems import Custom, listed, shown
from foldwise.results import OK, Outcome, collect, ensure
from foldwise.support.arrays import Numbers

_GLANCE: Final = 1000  # Rows that are enough to show that most quantities are no codes.
_USUAL_PAIRS: Final = (("0", "1"), ("false", "true"), ("no", "yes"))


def read_task(
    truth: Cells, predicted: Sequence[Cells] = (), *, scored: str | None = None
) -> Outcome[Task]:
    """Read columns that have no gaps. `scored` is the flag of any scores, which need classes."""
    options = truth.options
    implied = scored or (None if options.positive is None else "--positive")
    if options.task == "regression":
        clash = Custom(f"{implied} is for classes, so it cannot go with --task regression.")
        return Result.do(
            _quantities(truth, columns, "as asked")
            for _ in ensure(not implied, clash)
            for columns in collect(cells.numbers() for cells in (truth, *predicted))
        )
    if options.task == "classification" or truth.declared:
        return _classes(truth, predicted, "as asked")
    if truth.is_text or not truth.mostly_numbers:
        return _classes(truth, predicted, "as it holds text")
    otherwise = ", or pass --task classification if these are labels"
    return Result.do(
        task
        for columns in collect(cells.numbers(otherwise) for cells in (truth, *predicted))
        for task in _from_numbers(truth, predicted, columns, implied)
    )


def _from_numbers(
    truth: Cells, predicted: Sequence[Cells], columns: Sequence[Numbers], implied: str | None
) -> Outcome[Task]:
    why = "as it holds numbers (--task classification overrides)"
    if not implied and len(np.unique(columns[0][:_GLANCE])) > MOST_CODES:
        return Success(_quantities(truth, columns, why))
    values = np.unique(truth.plain.unique().to_numpy())
    strays = [
        cells.at(int(np.isin(numbers, odd).argmax()))
        for cells, numbers in zip(predicted, columns[1:], strict=True)
        for others in [np.setdiff1d(cells.plain.unique().to_numpy(), values)]
        if len(odd := others[others % 1 != 0])
    ]
    if strays and (implied or len(values) <= 2):
        advice = "pass scores as --scores, or estimates with --task regression"
        return Failure(Custom(f"{strays[0]}, which is no label of {shown(truth.name)}; {advice}."))
    if implied:
        return _classes(truth, predicted, f"as {implied} was given")
    if not strays and are_classes(values.tolist(), len(columns[0])):
        few = "as it holds only a few whole numbers (--task regression overrides)"
        return _classes(truth, predicted, few)
    return Success(_quantities(truth, columns, why))


def _quantities(truth: Cells, columns: Sequence[Numbers], why: str) -> Quantities:
    heading = f"Task: regression of {shown(truth.name)}, {why}."
    return Quantities(columns[0], tuple(columns[1:]), heading)


def _classes(truth: Cells, predicted: Sequence[Cells], why: str) -> Outcome[Task]:
    return vocabulary(truth, *predicted).bind(lambda words: _labelled(truth, predicted, words, why))


def _labelled(
    truth: Cells, predicted: Sequence[Cells], words: Vocabulary, why: str
) -> Outcome[Task]:
    known, every = sorted(words.sizes(truth)), sorted(set(words.labels.values()))
    heading = f"Task: classification of {shown(truth.name)} into {listed(known)}, {why}."
    notes = (*words.notes, *_oddities(truth, predicted, words))
    guesses = tuple(map(words.read, predicted))
    return Result.do(
        Classes(words.read(truth), guesses, known, positive, heading + remark, notes)
        for _ in collect(case_is_settled(cells, words) for cells in (truth, *predicted))
        for _ in collect(_overlap(truth, known, cells, words) for cells in predicted)
        for positive, remark in _positive(every, known, truth.options)
    )


def _oddities(truth: Cells, predicted: Sequence[Cells], words: Vocabulary) -> Iterator[str]:
    """Notes on labels that may be slips of the pen, since each counts as a class of its own."""
    sizes = words.sizes(truth)
    lone = [text for text in truth.counts if sizes[words.labels[text]] == 1]
    if lone and sizes.total() >= 3 * len(sizes):
        yield f"{truth.about(lone[0])}, a class of its own that no other row has."
    for cells in predicted:
        if strange := [text for text in cells.counts if words.labels[text] not in sizes]:
            yield f"{cells.about(strange[0])}, a label that never occurs in {shown(truth.name)}."


def _overlap(truth: Cells, known: list[Label], cells: Cells, words: Vocabulary) -> Outcome[None]:
    if len(known) < 2 or set(known) & set(words.sizes(cells)):
        return OK
    return Failure(
        Custom(
            f"Column {shown(cells.name)} ({listed(cells.counts, most=4)}) has no label in common "
            f"with {shown(truth.name)} ({listed(known, most=4)}); spell the labels alike, or pass "
            "scores as --scores."
        )
    )


def label_named(text: str, labels: Sequence[Label], options: Options) -> Label | None:
    """The label that a flag or a heading means. Its very spelling goes before any other."""
    spelled = {str(label): label for label in labels}
    keys = label_keys([*spelled, text], options)
    alike = (label for each, label in spelled.items() if keys[each] == keys[text])
    return spelled.get(text, next(alike, None))


def _positive(
    labels: list[Label], known: list[Label], options: Options
) -> Outcome[tuple[Label | None, str]]:
    """The positive label, if there is one, and a line that says where it came from."""
    if options.positive is not None:
        named = label_named(options.positive.strip(), labels, options)
        if named is None:
            asked = f"--positive {shlex.quote(options.positive)}"
            return Failure(Custom(f"{asked} does not occur; the labels are {listed(labels)}."))
        others = ", against all the others" if len(labels) > 2 else ""
        return Success((named, f"\nPositive label: {shown(named)}{others}."))
    keys = label_keys(map(str, labels), options)
    usual = {keys[str(label)].casefold(): label for label in labels}
    for no, yes in _USUAL_PAIRS:
        if yes in usual and set(usual) <= {no, yes} and len(usual) == len(labels):
            default = f"by default for {no}/{yes} (--positive overrides)"
            return Success((usual[yes], f"\nPositive label: {shown(usual[yes])}, {default}."))
    hint = "\nNo positive label: name one with --positive to get its precision and recall."
    return Success((None, hint if len(known) <= 2 else ""))
