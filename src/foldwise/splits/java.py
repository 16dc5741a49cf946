"""The shuffle of `java.util.Random`, for reproducing folds that were made on the JVM."""

from __future__ import annotations

from collections.abc import Iterator

from returns.result import Result

from foldwise.problems import BadArgument
from foldwise.results import Outcome, ensure
from foldwise.support.options import bounded_count, whole_number

_MULTIPLIER, _INCREMENT, _MODULUS = 0x5DEECE66D, 0xB, 2**48
_MOST_ROWS = 20_000_000  # Each draw depends on the last, so this is a Python loop.


def java_order(n_samples: int, *, seed: int) -> Outcome[tuple[int, ...]]:
    """The order of `Collections.shuffle(rows, new Random(seed))`, for `k_fold_in_order`.

    It fails unless `seed` fits a Java `long`.

    >>> fw.java_order(10, seed=0)
    <Success: (4, 8, 9, 6, 3, 5, 2, 1, 7, 0)>
    """
    return Result.do(
        _fisher_yates(rows, _draws(state))
        for rows in bounded_count("n_samples", n_samples, least=0, limit=_MOST_ROWS)
        for state in whole_number("seed", seed)
        for _ in ensure(-(2**63) <= state < 2**63, BadArgument("seed", "must fit in 64 bits"))
    )


def _fisher_yates(length: int, draws: Iterator[int]) -> tuple[int, ...]:
    order = list(range(length))
    for last in range(length - 1, 0, -1):
        other = _next_int(last + 1, draws)
        order[last], order[other] = order[other], order[last]
    return tuple(order)


def _draws(seed: int) -> Iterator[int]:
    """The top 31 bits of each state of a 48-bit linear congruential generator."""
    state = (seed ^ _MULTIPLIER) % _MODULUS
    while True:
        state = (state * _MULTIPLIER + _INCREMENT) % _MODULUS
        yield state >> 17


def _next_int(bound: int, draws: Iterator[int]) -> int:
    if bound.bit_count() == 1:  # The low bits are the weakest, so a power of two takes the high.
        return bound * next(draws) >> 31
    unbiased = 2**31 - 2**31 % bound
    return next(draw for draw in draws if draw < unbiased) % bound
