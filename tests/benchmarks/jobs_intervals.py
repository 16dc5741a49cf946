"""What the default interval costs on a million rows, with the metric itself as the yardstick."""

import time
from functools import partial

import foldwise as fw
from tests.benchmarks.default_designs import METRICS
from tests.benchmarks.populations import binary, multiclass, numbers

ROWS = 1_000_000
TIMED = {
    binary: ["accuracy", "F1", "AUC", "average precision", "partial AUC", "log loss"],
    multiclass: ["macro F1", "one-vs-rest AUC"],
    numbers: ["MAE", "R²", "median error"],
}


def seconds(action):
    """The best of three."""

    def once():
        started = time.perf_counter()
        action().unwrap()
        return time.perf_counter() - started

    return min(once() for _ in range(3))


def row(label, population):
    metric, kind = METRICS[label]
    columns = population.columns(kind)[:2]
    alone = seconds(partial(metric, *columns))
    both = seconds(partial(fw.confidence_interval, metric, *columns))
    return f"| {label} | {alone * 1e3:.0f} ms | {both * 1e3:.0f} ms | {both / alone:.1f} |"


def main():
    print("| metric | alone | with its interval | times |\n|---|---|---|---|")
    for make, labels in TIMED.items():
        population = make(size=ROWS)
        print(*(row(label, population) for label in labels), sep="\n", flush=True)


if __name__ == "__main__":
    main()
