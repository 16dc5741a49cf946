"""Race foldwise against its peers in one run, check that they agree, and print the ratios.

Run `python -m tests.benchmarks.speed [WORD ...]` on an idle machine, with the `bench` extra. Words
pick the jobs whose names contain them; "import" and "stream" are jobs too.
"""

import compileall
import subprocess
import sys
import time
import tracemalloc

import numpy as np

import foldwise
from tests.benchmarks.workloads import JOBS


def timed(call, budget=1.0):
    """The answer, and the best time of at least two calls and as many as fit in the budget."""
    times = []
    while len(times) < 2 or sum(times) < budget:
        started = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - started)
    return answer, min(times)


def peak_bytes(call):
    """What Python and NumPy allocate at the peak of one call. Rust's allocations are not seen."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def race(name, make, rows):
    entrants = make(rows)
    answer, seconds = timed(entrants.ours, budget=2)
    ratios = []
    for peer, call in entrants.peers.items():
        theirs, their_seconds = timed(call)
        np.testing.assert_allclose(answer, theirs, 0, entrants.tolerance, err_msg=f"{name}: {peer}")
        ratios.append(f"{their_seconds / seconds:.1f}x {peer}")
    ratios += [
        f"{seconds / timed(call)[1]:.2f} of one {label}"
        for label, call in (entrants.yardsticks or {}).items()
    ]
    memory, reference = peak_bytes(entrants.ours), entrants.peers.get("scikit-learn")
    theirs = f"{peak_bytes(reference) / 1e6:.1f}" if reference else ""
    tenth = make(rows // 10).ours
    growth = seconds / timed(tenth)[1], memory / peak_bytes(tenth)
    cells = (
        name,
        f"{rows:,}",
        f"{seconds * 1e3:,.2f}",
        ", ".join(ratios),
        f"{memory / 1e6:.1f}",
        theirs,
    )
    print("|", " | ".join(cells), f"| {growth[0]:.1f}x, {growth[1]:.1f}x |", flush=True)


def import_seconds(module):
    script = (
        f"import time; t = time.perf_counter(); import {module}; print(time.perf_counter() - t)"
    )
    return min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(7))


def main(words):
    def wanted(name):
        return not words or any(word in name for word in words)

    print("| job | rows | ms | faster by | peak MB | scikit-learn's MB | growth |")
    print("|---" * 7 + "|")
    for name, (make, sizes) in JOBS.items():
        for rows in sizes if wanted(name) else ():
            race(name, make, rows)
    if wanted("import"):
        compileall.compile_dir(foldwise.__path__[0], quiet=1)  # As pip has done for the peer.
        ours, theirs = import_seconds("foldwise"), import_seconds("sklearn.metrics")
        print(
            f"\nimport foldwise: {ours * 1e3:.0f} ms, {ours / theirs:.2f} of sklearn.metrics",
            flush=True,
        )
    if wanted("stream"):
        subprocess.run([sys.executable, "-m", "tests.benchmarks.stream", "1e9"], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
