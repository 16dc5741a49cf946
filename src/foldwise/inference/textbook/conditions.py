"""When a method that was asked for by name does not suit."""

from __future__ import annotations

from foldwise.inference.sampling import Sampling
from foldwise.problems import BadArgument
from foldwise.results import Outcome, ensure


def unsuited(method: str, metrics: str) -> BadArgument:
    """The problem of a method that is only for these metrics."""
    return BadArgument("method", f"{method!r} is only for {metrics}; leave it out")


def counting_rows(method: str, sampling: Sampling) -> Outcome[None]:
    """Refuse weights, groups and the like, for a method whose theory counts independent rows."""
    problem = unsuited(method, "independent rows with no weights")
    return ensure(sampling.is_simple and sampling.weights is None, problem)
