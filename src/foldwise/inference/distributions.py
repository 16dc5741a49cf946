"""The distributions that inference needs. SciPy is slow to import, so that waits for first use."""

from __future__ import annotations

from foldwise.support.arrays import Floats


def normal_quantile(probability: float) -> float:
    """The value below which the standard normal falls with this probability."""
    from scipy.special import ndtri

    return float(ndtri(probability))


def normal_below(value: float) -> float:
    """The chance that the standard normal falls below this value."""
    from scipy.special import ndtr

    return float(ndtr(value))


def normal_tails(values: Floats) -> Floats:
    """The chance that the standard normal falls above each of these values."""
    from scipy.special import ndtr

    return ndtr(-values)


def normal_reach(level: float) -> float:
    """How many standard errors a two-sided interval reaches each way."""
    return -normal_quantile((1 - level) / 2)


def student_reach(level: float, degrees: float) -> float:
    """As `normal_reach`, for Student's t."""
    from scipy.special import stdtrit

    return -float(stdtrit(degrees, (1 - level) / 2))


def student_below(value: float, degrees: float) -> float:
    """The chance that Student's t falls below this value."""
    from scipy.special import stdtr

    return float(stdtr(degrees, value))


def beta_quantile(first: float, second: float, probability: float) -> float:
    """The quantile of the beta distribution with these two shapes."""
    from scipy.special import betaincinv

    return float(betaincinv(first, second, probability))


def gamma_quantile(shape: float, probability: float) -> float:
    """The quantile of the gamma distribution with this shape and a scale of 1."""
    from scipy.special import gammaincinv

    return float(gammaincinv(shape, probability))


def at_most_heads(heads: int, tosses: int) -> float:
    """The chance of this many heads or fewer from a fair coin."""
    from scipy.special import betainc

    return float(betainc(tosses - heads, heads + 1, 0.5)) if heads < tosses else 1.0
