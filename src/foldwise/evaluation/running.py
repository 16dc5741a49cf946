"""Running a job over all the folds: reuse those that are stored, and train and store the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import TypeVar

from returns.result import Failure, Result, Success

from foldwise.evaluation.compact import parked
from foldwise.evaluation.evaluation import Evaluation, evaluation_of
from foldwise.evaluation.experiment import Data
from foldwise.evaluation.fold_result import FoldResult
from foldwise.evaluation.job import Finished, Job
from foldwise.evaluation.resuming import Shelf, resumable
from foldwise.evaluation.workers import as_they_finish, worker_count
from foldwise.problems import FoldFailed, Problem
from foldwise.results import OK, Outcome, attempt, cases
from foldwise.splits.folds import Folds
from foldwise.support.options import flag
from foldwise.support.progress import tracked

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")


def run(
    job: Job[X, T, P], data: Data[X, T], folds: Folds, *, n_jobs: int, progress: bool
) -> Outcome[Evaluation[T, P]]:
    """Evaluate checked input: every fold's result, or the first fold's failure."""
    return Result.do(
        evaluation_of(folds, results, kept, job.metrics)
        for _ in flag("progress", progress)
        for _ in flag("training_scores", job.training_scores)
        for _ in flag("keep_predictors", job.keep_predictors)
        for _ in resumable(job.checkpoint, job.keep_predictors)
        for workers in worker_count(n_jobs)
        for shelf in (job.checkpoint._open(job.trainer, data, folds) if job.checkpoint else OK)
        # A worker that dies, or a value that cannot be sent to one, surfaces as an exception.
        for results in attempt(
            "Running the folds", partial(_results, job, data, folds, shelf, workers, progress)
        )
        for kept in data.kept()  # Last, so that these copies are no part of any fit's peak.
    )


def _results(
    job: Job[X, T, P],
    data: Data[X, T],
    folds: Folds,
    shelf: Shelf | None,
    n_jobs: int,
    progress: bool,
) -> Outcome[tuple[FoldResult[P], ...]]:
    """After a failure no more folds are handed out, and those in flight are finished and kept."""
    done = dict(_reused(job, data, folds, shelf)) if shelf else {}
    problems: dict[int, Problem] = {}

    def settle(numbered: tuple[int, Outcome[Finished[P]]]) -> None:
        number, finished = numbered
        match cases(finished.bind(partial(_shelved, shelf, number))):
            case Success(result):
                done[number] = parked(result)
            case Failure(problem):
                problems[number] = problem

    missing = [number for number in range(len(folds)) if number not in done]
    wanted = takewhile(lambda _: not problems, missing)
    finishing = as_they_finish(job.run, data, folds, wanted, n_jobs, len(missing))
    for _ in tracked(map(settle, finishing), total=len(missing), unit="fold", show=progress):
        pass
    if problems:
        first = min(problems)
        return Failure(FoldFailed(first, len(folds), problems[first]))
    return Success(tuple(done.pop(number)() for number in range(len(folds))))


def _reused(
    job: Job[X, T, P], data: Data[X, T], folds: Folds, shelf: Shelf
) -> Iterator[tuple[int, Callable[[], FoldResult[P]]]]:
    """Scores are worked out afresh, so the metrics may have changed."""
    for number in range(len(folds)):
        trial = shelf.fetch(number)
        if trial and (trial.seen is not None or not job.training_scores):
            yield number, parked(job.scored(trial, data, folds[number], None))


def _shelved(shelf: Shelf | None, number: int, finished: Finished[P]) -> Outcome[FoldResult[P]]:
    result, trial = finished
    return (shelf.keep(number, trial) if shelf and trial else OK).map(lambda _: result)
