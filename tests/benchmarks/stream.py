"""Stream generated rows through F1, RMSE and binned AUC, and print the process's peak memory."""

import resource
import sys
import time
from statistics import NormalDist

import numpy as np

import foldwise as fw

BATCH = 1_000_000


def batches(rows):
    """Half the rows are positive, and their scores lie one standard deviation higher."""
    generator = np.random.default_rng(0)
    for _ in range(rows // BATCH):
        actual = generator.integers(2, size=BATCH, dtype=np.int8)
        yield actual, generator.normal(size=BATCH) + actual


def main(rows):
    f1 = fw.classification_metric(fw.f1_score, positive=1)
    rmse = fw.root_mean_squared_error
    auc = fw.plain_score_metric(fw.binned_roc_auc(low=-10, high=10), positive=1)
    started, totals = time.perf_counter(), None
    for actual, scores in batches(rows):
        parts = (
            f1.summarise(actual, scores > 0.5),
            rmse.summarise(actual, scores),
            auc.summarise(actual, scores),
        )
        parts = [part.unwrap() for part in parts]
        totals = parts if totals is None else [a + b for a, b in zip(totals, parts, strict=True)]
    found = [
        metric.finish(total).unwrap() for metric, total in zip((f1, rmse, auc), totals, strict=True)
    ]
    expected = NormalDist().cdf(0.5), 1, NormalDist().cdf(0.5**0.5)
    np.testing.assert_allclose(found, expected, atol=5 / rows**0.5)
    bound = totals[2].counts(fw.BinnedCounts).bind(fw.BinnedCounts.error_bound).unwrap()
    print(
        f"{rows:.0e} rows streamed in {time.perf_counter() - started:.0f} s, "
        f"peak {peak_megabytes():.0f} MB: "
        f"F1 {found[0]:.5f}, RMSE {found[1]:.5f}, AUC {found[2]:.5f} within {bound:.5f}"
    )


def peak_megabytes():
    """On Linux `ru_maxrss` is inherited from the parent, so the kernel's own figure is read."""
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    with open("/proc/self/status") as status:
        return (
            next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6
        )


if __name__ == "__main__":
    main(int(float(sys.argv[1])))
