"""The distributions that inference needs. SciPy is slow to import, so that waits for first use."""

from __future__ import annotations


def normal_quantile(probability: float) -> float:
    """The value below which the standard normal falls with this probability."""
    from scipy.special import ndtri

    return float(ndtri(probability))


def normal_below(value: float) -> float:
    """The chance that the standard normal falls below this value."""
    from scipy.special import ndtr

    return float(ndtr(value))


def normal_reach(level: float) -> float:
    """How many standard errors a two-sided interval reaches each way."""
    return -normal_quantile((1 - level) / 2)


def student_reach(level: float, degrees: float) -> float:
    """As `normal_reach`, for Student's t."""
    from scipy.special import stdtrit

    return -float(stdtrit(min(degrees, 1e15), (1 - level) / 2))


def student_below(value: float, degrees: float) -> float:
    """The chance that Student's t falls below this value."""
    from scipy.special import stdtr

    return float(stdtr(degrees, value))


def beta_quantile(first: float, second: float, probability: float) -> float:
    """The quantile of the beta distribution with these two shapes.

    SciPy's inverse goes astray at a few shapes, such as exactly 1000, so its answer is checked
    against the distribution itself, and found by bisection if it is wrong.
    """
    from scipy.special import betainc, betaincinv

    def is_below(value: float) -> bool:
        return bool(betainc(first, second, value) < probability)

    found = float(betaincinv(first, second, probability))
    if is_below(found * (1 - 1e-9)) and not is_below(min(found * (1 + 1e-9), 1)):
        return found
    low, high = 0.0, 1.0
    for _ in range(120):
        middle = (low + high) / 2
        low, high = (middle, high) if is_below(middle) else (low, middle)
    return high


def gamma_quantile(shape: float, probability: float) -> float:
    """The quantile of the gamma distribution with this shape and a scale of 1."""
    from scipy.special import gammaincinv

    return float(gammaincinv(shape, probability))


def at_most_heads(heads: int, tosses: int) -> float:
    """The chance of this many heads or fewer from a fair coin."""
    from scipy.special import betainc

    return float(betainc(tosses - heads, heads + 1, 0.5)) if heads < tosses else 1.0


def bessel(count: float) -> float:
    """n / (n - 1), the factor on a variance that was measured about its own mean."""
    return 1 + 1 / (count - 1) if count > 2 else 2.0


def student_factor(level: float, count: float) -> float:
    """The factor on a variance that makes a normal interval Student's, for a mean of `count`."""
    reach = student_reach(level, max(count - 1, 1))
    return bessel(count) * (reach / normal_reach(level)) ** 2 if reach else 1.0
