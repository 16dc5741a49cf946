"""Running the folds, here or on joblib's workers, with the results in fold order."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from returns.result import Failure, Success

from foldwise.evaluation.experiment import Data, in_fold
from foldwise.evaluation.fold_result import FoldResult, Job
from foldwise.options import whole_number
from foldwise.problems import BadArgument, TooLarge
from foldwise.progress import tracked
from foldwise.results import Outcome, attempt, collect, problem_in
from foldwise.splits.folds import Fold, Folds
from foldwise.training.types import RowContext

_MOST_JOBS = 10_000

Ran = Outcome[FoldResult[Any]]  # Any: the prediction's type, which `evaluate` restores.


def run_folds(
    job: Job, data: Data, folds: Folds, *, n_jobs: int, progress: bool
) -> Outcome[tuple[FoldResult[Any], ...]]:
    """Every fold's result, or the failure of the first fold whose model failed."""

    def run(workers: int) -> Outcome[tuple[FoldResult[Any], ...]]:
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


def _in_parallel(job: Job, data: Data, folds: Folds, n_jobs: int) -> Iterator[Ran]:
    """After a failure no more folds are handed out, and those in flight are waited for."""
    from joblib import Parallel, delayed

    failures: list[Ran] = []
    # The columns go as arguments of their own, which lets joblib and Dask send each only once.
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
    job: Job, x: object, y: object, weights: Any, context: RowContext | None, fold: Fold
) -> Ran:
    return job.run(Data(x, y, weights, context), fold)
