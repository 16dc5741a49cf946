"""The truth in a form that a classifier can hold, and the way back to the caller's labels."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.label_sets import LabelSets, read_labels_or_sets
from foldwise.columns.labels import Labels, as_array, as_whole_number, recoded
from foldwise.columns.read_labels import read_labels
from foldwise.columns.sameness import distinct
from foldwise.problems import BadColumn
from foldwise.results import Outcome


@dataclass(frozen=True)
class Spelled:
    """The estimator holds each label as the plain text or number that it equals."""

    labels: Mapping[object, object]


@dataclass(frozen=True)
class Numbered:
    """The estimator knows each label only by its place in `classes`."""

    classes: tuple[object, ...]


@dataclass(frozen=True)
class Indicated:
    """The estimator holds sets of labels as a matrix of 0 and 1, with a column for each class."""

    classes: tuple[object, ...]
    declared: tuple[object, ...] = ()


Coding: TypeAlias = Spelled | Numbered | Indicated | None
"""`None` means that the estimator holds the truth as it was given."""


@dataclass(frozen=True, eq=False)
class Target:
    """What `fit` is given as `y`."""

    values: object
    coding: Coding = None


def class_target(y: object) -> Outcome[Target]:
    """Labels, or sets of them, for a classifier. A matrix of several outputs is left as it is."""
    if is_matrix(y):
        return Success(Target(y))
    return read_labels_or_sets("y", y).bind(
        lambda read: _indicated(read) if isinstance(read, LabelSets) else Success(plainly(read))
    )


def is_matrix(values: object) -> bool:
    """Whether this is an array or a table of several columns."""
    shape: Sequence[int] = getattr(values, "shape", ())
    return len(shape) == 2 and shape[1] > 1


def plainly(labels: Labels[object]) -> Target:
    """Labels keep their values if they can, since a setting such as `class_weight` names them."""
    array = labels.keys if labels.names is None else np.asarray(labels)  # A copy only if needed.
    if array.dtype != object:
        return Target(array)
    codes, classes = labels.observed()
    spellings = [
        str.__str__(label) if isinstance(label, str) else as_whole_number(label)
        for label in classes
    ]
    held = as_array(spellings)
    # An estimator may put its classes in an array of text, which loses a closing NUL.
    is_text = all(isinstance(each, str) and not each.endswith("\0") for each in spellings)
    if held.dtype == object and not is_text:
        return numbered(labels)
    return Target(held[codes], Spelled(dict(zip(spellings, classes, strict=True))))


def numbered(labels: Labels[object]) -> Target:
    """Labels as 0, 1, 2 and so on, in their natural order."""
    codes, classes = labels.observed()
    return Target(codes, Numbered(classes))


def decoded(argument: str, held: object, coding: Coding) -> Outcome[Labels[object]]:
    """The caller's labels, from a column of those that the estimator holds."""
    if isinstance(coding, Numbered):
        return Success(Labels(np.ravel(np.asarray(held)).astype(np.intp), coding.classes))
    read = read_labels(argument, held)
    if not isinstance(coding, Spelled):
        return read
    return read.map(Labels.observed).map(
        lambda seen: Labels(seen[0], tuple(coding.labels.get(each, each) for each in seen[1]))
    )


def _indicated(sets: LabelSets[object]) -> Outcome[Target]:
    codes, seen = sets.members.observed()
    classes = distinct(sets.declared + seen)
    if len(classes) < 2:
        reason = "has fewer than two labels in these rows; declare them all with label_sets()"
        return Failure(BadColumn("y", reason))
    matrix = np.zeros((len(sets), len(classes)), np.intp)
    matrix[sets.owners(), recoded(codes, seen, classes)] = 1
    return Success(Target(matrix, Indicated(classes, sets.declared)))
