"""Judging a model that may have several attempts at each question."""

from __future__ import annotations

import numpy as np
from returns.result import Failure, Result

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column, Number
from foldwise.columns.labels import Labels
from foldwise.columns.numbers import read_numbers
from foldwise.columns.partition import members_of
from foldwise.problems import BadValue, EmptyInput, shown
from foldwise.results import OK, Outcome, ensure
from foldwise.support.arrays import Floats, Indices, Mask, Numbers, first_true, read_only
from foldwise.support.options import bounded_count

_MOST_ATTEMPTS = 1_000_000


def pass_at_k(
    attempts: Column[Number] | int, successes: Column[Number], *, k: int
) -> Outcome[Floats]:
    """For each question, the chance that `k` of its attempts, drawn at random, hold a success.

    That is 1 - C(attempts - successes, k) / C(attempts, k), an unbiased estimate of what `k` fresh
    attempts would do. `attempts` may be one number for all. Hand the result to `mean_of` or
    `compare_means`. It fails on a question with fewer than `k` attempts, or over a million.

    >>> fw.pass_at_k([4, 4, 4], [0, 1, 3], k=2).unwrap().tolist()
    [0.0, 0.5, 1.0]
    """
    too_few = f"is less than k, which is {shown(k)}; make more attempts, or use a smaller k"
    return Result.do(
        read_only(_chances(tried, solved, drawn))
        for drawn in bounded_count("k", k, least=1, limit=_MOST_ATTEMPTS)
        for solved in _counts("successes", successes)
        for tried in _counts(
            "attempts", [attempts] * len(solved) if _is_one(attempts) else attempts
        )
        for _ in same_length(attempts=len(tried), successes=len(solved))
        for _ in same_order(attempts=attempts, successes=successes)
        for _ in ensure(len(tried), EmptyInput("successes"))
        for _ in _forbid("successes", solved > tried, "is more than its attempts")
        for _ in _forbid("attempts", tried < drawn, too_few)
    )


def _is_one(attempts: object) -> bool:
    return isinstance(attempts, int | np.integer)


def _counts(argument: str, values: object) -> Outcome[Indices]:
    def whole(numbers: Numbers) -> Outcome[Indices]:
        wide = numbers.astype(np.float64)
        faulty = (wide < 0) | (wide > _MOST_ATTEMPTS) | (wide % 1 != 0)
        reason = f"is not a whole number from 0 to {_MOST_ATTEMPTS:,}"
        return _forbid(argument, faulty, reason).map(lambda _: wide.astype(np.intp))

    return read_numbers(argument, values).bind(whole)


def _forbid(argument: str, faulty: Mask, reason: str) -> Outcome[None]:
    row = first_true(faulty)
    return OK if row is None else Failure(BadValue(argument, row, reason))


def _chances(attempts: Indices, successes: Indices, k: int) -> Floats:
    chances = np.empty(len(attempts))
    for count, rows in members_of(Labels[int](attempts)):
        # Each further success takes one of the places left, and escapes unless that was drawn.
        left = count - np.arange(successes[rows].max())
        escapes = np.concatenate([[1], np.cumprod(np.maximum(left - k, 0) / left)])
        # Summing the chances of being the first one drawn keeps the digits of a small result.
        caught = np.concatenate([[0], np.cumsum(escapes[:-1] * k / left)])
        chances[rows] = np.where(escapes < 0.5, 1 - escapes, caught)[successes[rows]]
    return chances
