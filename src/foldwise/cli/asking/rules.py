"""`--require "recall>=0.8"`: a bar that a metric, or an end of its interval, has to clear."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from foldwise.problems import Custom, listed, shown
from foldwise.results import Outcome, collect, ensure

_SIGNS: Final[Mapping[str, Callable[[float, float], bool]]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_FORM: Final = re.compile(
    r"\s*(\w[^<>=]*?)(?:\.(low|high))?\s*([<>]=?)\s*([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*"
)


@dataclass(frozen=True)
class Requirement:
    """A metric, perhaps an `end` of its interval, one of the four signs, and a number."""

    metric: str
    end: str | None
    sign: str
    bound: float

    def met_by(self, value: Outcome[float]) -> bool:
        """A metric that failed meets nothing."""
        return value.map(self._holds).value_or(False)

    def _holds(self, value: float) -> bool:
        # The mean of 0.7 and 0.9 must meet >=0.8, whichever way its last bit was rounded.
        level = math.isclose(value, self.bound, rel_tol=1e-12)
        return _SIGNS[self.sign](self.bound if level else value, self.bound)

    def __str__(self) -> str:
        end = f".{self.end}" if self.end else ""
        return f"{self.metric}{end}{self.sign}{self.bound:.15g}"


def read_requirement(text: str) -> Requirement | None:
    """The requirement that the text states, if it states one."""
    found = _FORM.fullmatch(text)
    return found and Requirement(found[1], found[2], found[3], float(found[4]))


def all_known(requirements: Sequence[Requirement], names: Collection[str]) -> Outcome[object]:
    """Fail on a requirement that could never be judged."""
    return collect(known_metric("--require", each.metric, names) for each in requirements)


def known_metric(
    flag: str, name: str, names: Collection[str], run: str = "this run"
) -> Outcome[None]:
    """Fail unless the run measures the metric that a flag names."""
    advice = f"choose from {listed(names, most=30)}"
    problem = Custom(f"{flag} names {shown(name)}, which {run} does not measure; {advice}.")
    return ensure(name in names, problem)
