"""Running the folds, here or on joblib's workers, with the results in fold order."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from functools import partial
from itertools import islice, takewhile
from operator import call
from typing import Any, TypeAlias, TypeVar

from returns.result import Failure, Success

from foldwise.columns.column import Column
from foldwise.columns.containers import is_from
from foldwise.evaluation.experiment import Data, in_fold
from foldwise.evaluation.fold_result import FoldResult
from foldwise.evaluation.job import Job
from foldwise.problems import BadArgument, TooLarge
from foldwise.results import Outcome, attempt, collect, problem_in
from foldwise.splits.folds import Fold, Folds
from foldwise.support.options import whole_number
from foldwise.support.progress import tracked
from foldwise.training.types import RowContext

_MOST_JOBS = 10_000

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")
Ran: TypeAlias = Outcome[FoldResult[P]]


def run_folds(
    job: Job[X, T, P], data: Data[X, T], folds: Folds, *, n_jobs: int, progress: bool
) -> Outcome[tuple[FoldResult[P], ...]]:
    """Every fold's result, or the failure of the first fold whose model failed."""

    def run(workers: int) -> Outcome[tuple[FoldResult[P], ...]]:
        results = (
            (job.run(data, fold) for fold in folds)
            if workers == 1
            else _in_parallel(job, data, folds, workers)
        )
        shown = tracked(results, total=len(folds), unit="fold", show=progress)
        return collect(
            result.alt(in_fold(number, len(folds))) for number, result in enumerate(shown)
        )

    # A worker that dies, or a value that cannot be sent to one, surfaces as joblib's exception.
    return _worker_count(n_jobs).bind(
        lambda count: attempt("Running the folds", lambda: run(count))
    )


def _worker_count(n_jobs: int) -> Outcome[int]:
    def usable(count: int) -> Outcome[int]:
        if count > _MOST_JOBS:
            return Failure(
                TooLarge("workers", count, _MOST_JOBS, "pass n_jobs=-1 for all there are")
            )
        problem = BadArgument("n_jobs", "must be a number of workers, or -1 for all, not 0")
        return Success(count) if count else Failure(problem)

    return whole_number("n_jobs", n_jobs).bind(usable)


def _in_parallel(
    job: Job[X, T, P], data: Data[X, T], folds: Folds, n_jobs: int
) -> Iterator[Ran[P]]:
    from joblib.parallel import get_active_backend

    backend = get_active_backend()[0]
    if is_from(getattr(backend, "client", None), "distributed", "Client"):
        return _on_dask(backend, job, data, folds, n_jobs)
    return _on_joblib(job, data, folds, n_jobs)


# Any: Dask is optional, and joblib's backend for it has no types.
def _on_dask(
    backend: Any, job: Job[X, T, P], data: Data[X, T], folds: Folds, n_jobs: int
) -> Iterator[Ran[P]]:
    """Straight to the backend's client: joblib itself waits for ever on a killed worker's task."""
    client, in_flight = backend.client, 2 * max(backend.effective_n_jobs(n_jobs), 1)
    work = client.scatter(partial(_run_numbered, job, data, folds), hash=False)
    futures = (
        client.submit(call, work, number, **{"pure": False, **backend.submit_kwargs})
        for number in range(len(folds))
    )
    pending = deque(islice(futures, in_flight))
    while pending:
        with backend.retrieval_context():  # If this is itself a task, it lends its thread.
            result = _awaited(pending.popleft())
        yield result
        pending.extend(islice(futures, 1))


def _awaited(future: Future[Ran[P]]) -> Ran[P]:
    try:
        return future.result()
    except CancelledError as error:  # Its own message is only "already forgotten".
        raise RuntimeError("Dask lost the work, most likely because a worker died") from error


def _run_numbered(job: Job[X, T, P], data: Data[X, T], folds: Folds, number: int) -> Ran[P]:
    return job.run(data, folds[number])


def _on_joblib(job: Job[X, T, P], data: Data[X, T], folds: Folds, n_jobs: int) -> Iterator[Ran[P]]:
    """After a failure no more folds are handed out, and those in flight are waited for."""
    from joblib import Parallel, delayed

    failures: list[Ran[P]] = []
    # The columns go as arguments of their own, which lets joblib send each only once.
    columns = (data.x, data.y, data.weights, data.context)
    tasks = (
        delayed(_run)(job, *columns, fold) for fold in takewhile(lambda _: not failures, folds)
    )
    for result in Parallel(n_jobs, return_as="generator", pre_dispatch="n_jobs", batch_size=1)(
        tasks
    ):
        if failures or problem_in(result):
            failures.append(result)
        else:
            yield result
    yield from failures[:1]


def _run(
    job: Job[X, T, P], x: X, y: Column[T], weights: Any, context: RowContext | None, fold: Fold
) -> Ran[P]:
    return job.run(Data(x, y, weights, context), fold)
