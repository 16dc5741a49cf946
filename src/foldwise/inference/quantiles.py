"""Student's t with any degrees of freedom, and the gamma distribution."""

from __future__ import annotations


def student_reach(level: float, degrees: float) -> float:
    """How many standard errors a two-sided interval reaches each way, by Student's t."""
    from scipy.special import stdtrit

    return -float(stdtrit(degrees, (1 - level) / 2))


def student_below(value: float, degrees: float) -> float:
    """The chance that Student's t falls below this value."""
    from scipy.special import stdtr

    return float(stdtr(degrees, value))


def gamma_quantile(shape: float, probability: float) -> float:
    """The quantile of the gamma distribution with this shape and a scale of 1."""
    from scipy.special import gammaincinv

    return float(gammaincinv(shape, probability))
