"""Inside `evaluation`, a trainer, its data and its metrics are tied by type."""

from collections.abc import Callable
from pathlib import Path

import foldwise as fw
from foldwise.evaluation.cross_validate import score_fold
from foldwise.evaluation.experiment import Data
from foldwise.evaluation.job import Job


def inside(
    job: Job[list[str], int, fw.Probabilities[int]],
    texts: Data[list[str], int],
    numbers: Data[list[float], int],
    named: Data[list[str], str],
    labeller: fw.Trainer[list[str], int],
    loss: fw.Metric[int, fw.Probabilities[int]],
    build: Callable[[], fw.Fold],
) -> None:
    job.run(texts, build)
    job.run(numbers, build)  # wrong
    job.run(named, build)  # wrong
    score_fold(job.trainer, loss, texts, build())
    score_fold(labeller, loss, texts, build())  # wrong


def stored(folds: list[fw.Fold], path: Path) -> None:
    x, y, metrics = [[0.0]], [1.0], {"MAE": fw.mean_absolute_error}
    run = fw.evaluate(
        fw.predict_mean, x, y, folds, metrics, checkpoint=fw.checkpoint(path, key="k")
    )
    run.bind(lambda made: fw.save_evaluation(made, path))
    old = fw.load_evaluation(path, metrics=metrics).unwrap()
    fw.compare_evaluations(run.unwrap(), old, "MAE")
    fw.leaderboard({"old": old, "new": run.unwrap()}, "MAE")
    fw.save_evaluation(run, path)  # wrong
    fw.evaluate(fw.predict_mean, x, y, folds, metrics, checkpoint=path)  # wrong
