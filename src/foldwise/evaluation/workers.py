"""Where the folds run: here, on joblib's workers or on Dask's. Each comes back as it finishes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, Future
from contextlib import AbstractContextManager
from functools import partial
from importlib import import_module
from itertools import islice
from operator import call
from typing import Any, TypeAlias, TypeVar

from returns.result import Failure, Success

from foldwise.columns.containers import is_from
from foldwise.evaluation.experiment import Data
from foldwise.problems import BadArgument, TooLarge
from foldwise.results import Outcome
from foldwise.splits.folds import Fold, Folds
from foldwise.support.options import whole_number

X = TypeVar("X")
T = TypeVar("T")
R = TypeVar("R")

Work: TypeAlias = Callable[[Data[X, T], Callable[[], Fold]], R]

_MOST_JOBS = 10_000


def worker_count(n_jobs: int) -> Outcome[int]:
    """A number of workers, which counts back from all the cores if it is negative."""

    def usable(count: int) -> Outcome[int]:
        if count > _MOST_JOBS:
            advice = "pass n_jobs=-1 for all there are"
            return Failure(TooLarge("workers", count, _MOST_JOBS, advice))
        problem = BadArgument("n_jobs", "must be a number of workers, or -1 for all, not 0")
        return Success(count) if count else Failure(problem)

    return whole_number("n_jobs", n_jobs).bind(usable)


def as_they_finish(
    work: Work[X, T, R],
    data: Data[X, T],
    folds: Folds,
    numbers: Iterator[int],
    n_jobs: int,
    most: int,
) -> Iterator[tuple[int, R]]:
    """Each fold's number and result. `numbers`, `most` of them, are drawn as workers come free."""
    if n_jobs == 1 or not most:
        return map(partial(_numbered, work, data, folds), numbers)
    from joblib import effective_n_jobs
    from joblib.parallel import get_active_backend

    backend, workers = get_active_backend()[0], min(max(effective_n_jobs(n_jobs), 1), most)
    if is_from(getattr(backend, "client", None), "distributed", "Client"):
        return _on_dask(backend, partial(_numbered, work, data, folds), numbers, workers)
    on_backend = _streamed if backend.supports_return_generator else _in_rounds
    # Each fold is built here, since what builds them may be as large as all of them.
    tasks = ((data, {number: folds[number]}, number) for number in numbers)
    return on_backend(partial(_numbered, work), tasks, workers)


def _numbered(
    work: Work[X, T, R], data: Data[X, T], folds: Folds | Mapping[int, Fold], number: int
) -> tuple[int, R]:
    return number, work(data, lambda: folds[number])


def _joblib() -> Any:  # Any: a module, with joblib's `Parallel` and `delayed`.
    """If scikit-learn is in use, its own wrappers, which carry its settings to the workers."""
    return import_module("sklearn.utils.parallel" if sys.modules.get("sklearn") else "joblib")


def _streamed(
    function: Callable[..., R], tasks: Iterator[tuple[object, ...]], workers: int
) -> Iterator[R]:
    joblib = _joblib()
    parallel = joblib.Parallel(
        workers, return_as="generator_unordered", pre_dispatch="n_jobs", batch_size=1
    )
    yield from parallel(joblib.delayed(function)(*task) for task in tasks)


def _in_rounds(
    function: Callable[..., R], tasks: Iterator[tuple[object, ...]], workers: int
) -> Iterator[R]:
    """For a backend such as "multiprocessing", which gives whole lists and pickles no closure."""
    from joblib import wrap_non_picklable_objects as wrapped

    joblib, portable = _joblib(), wrapped(function)
    with joblib.Parallel(workers, batch_size=1) as parallel:
        while some := [joblib.delayed(_boxed)(portable, *task) for task in islice(tasks, workers)]:
            yield from map(call, parallel(some))


def _boxed(function: Callable[..., R], *arguments: object) -> Callable[[], R]:
    from joblib import wrap_non_picklable_objects as wrapped

    result = function(*arguments)
    return wrapped(lambda: result)


# Any: Dask is optional, and joblib's backend for it has no types.
def _on_dask(
    backend: Any, work: Callable[[int], R], numbers: Iterator[int], workers: int
) -> Iterator[R]:
    """Straight to the backend's client: joblib itself waits for ever on a killed worker's task."""
    if sklearn := sys.modules.get("sklearn"):
        work = partial(_within, partial(sklearn.config_context, **sklearn.get_config()), work)
    client, options = backend.client, {"pure": False, **backend.submit_kwargs}
    sent = client.scatter(work, hash=False)
    futures = (client.submit(call, sent, number, **options) for number in numbers)
    pending = sys.modules["distributed"].as_completed(
        islice(futures, 2 * workers), loop=client.loop
    )
    while not pending.is_empty():
        with backend.retrieval_context():  # If this is itself a task, it lends its thread.
            result: R = _awaited(next(pending))
        yield result
        pending.update(list(islice(futures, 1)))


def _within(
    settings: Callable[[], AbstractContextManager[None]], work: Callable[[int], R], number: int
) -> R:
    with settings():
        return work(number)


def _awaited(future: Future[R]) -> R:
    try:
        return future.result()
    except CancelledError as error:  # Its own message is only "already forgotten".
        raise RuntimeError("Dask lost the work, most likely because a worker died") from error
