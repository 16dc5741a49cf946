"""A shortcut for sums of errors, which reads the columns once instead of twice."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from foldwise.columns.numbers import read_numbers_on_trust
from foldwise.metrics.core.sample import Parser
from foldwise.metrics.core.summary import Summariser, Summary, Tally
from foldwise.results import Outcome

_ON_TRUST = Parser(read_numbers_on_trust, read_numbers_on_trust)


@dataclass(frozen=True)
class Arithmetic(Summariser[Tally]):
    """For a tally that any NaN or infinity among the numbers is sure to spoil.

    A finite tally then proves the input finite. Only if it is not are the columns read with care,
    to find the row at fault. Weights rule the shortcut out, as a row of none is never summed.
    """

    def __call__(
        self, actual: object, predicted: object, *, weights: object = None
    ) -> Outcome[Summary]:
        if weights is None:
            hasty = self.settings.bind(lambda _: _ON_TRUST(actual, predicted, None)).bind(
                self.summary_of
            )
            if hasty.map(lambda summary: _is_finite(summary._tally)).value_or(False):
                return hasty
        return super().__call__(actual, predicted, weights=weights)


def _is_finite(tally: Any) -> bool:  # Any: a record of numbers, or of such records.
    if hasattr(tally, "__dataclass_fields__"):
        return all(map(_is_finite, vars(tally).values()))
    return math.isfinite(tally)
