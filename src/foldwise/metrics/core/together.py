"""Reading two columns of which the first says how to read the second."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from returns.result import Success

from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.sample import A, B, Sample
from foldwise.results import Outcome

Truth = TypeVar("Truth")


@dataclass(frozen=True)
class Together(Generic[Truth, A, B]):
    """A `Source` that reads the truth alone, and then both columns with that in hand."""

    read_truth: Callable[[str, object], Outcome[Truth]]
    read_both: Callable[[Truth, object], Outcome[tuple[A, B]]]

    def __call__(self, actual: object, predicted: object, weights: object) -> Outcome[Sample[A, B]]:
        def paired(both: tuple[A, B]) -> Outcome[Sample[A, B]]:
            pair = ColumnPair(lambda *_: Success(both[0]), lambda *_: Success(both[1]), alike=False)
            return pair(actual, predicted, weights)

        truth = self.read_truth("actual", actual)
        return truth.bind(lambda read: self.read_both(read, predicted)).bind(paired)

    def accepts(self, argument: str, truth: object) -> Outcome[None]:
        return self.read_truth(argument, truth).map(lambda _: None)
