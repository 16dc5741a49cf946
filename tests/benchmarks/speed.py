"""Race foldwise against its peers in one run, check that they agree, and print the ratios.

Run `python -m tests.benchmarks.speed [WORD ...]` on an idle machine, with the `bench` extra. Words
pick the jobs whose names contain them; "import", "stream" and the `PROGRAMS` are jobs too.
"""

import compileall
import subprocess
import sys
import time
import tracemalloc

import numpy as np

import foldwise
from tests.benchmarks import jobs_families, jobs_labels, jobs_subgroups, workloads

JOBS = workloads.JOBS | jobs_labels.JOBS | jobs_families.JOBS | jobs_subgroups.JOBS
# Each prints tables of its own, in a process of its own.
PROGRAMS = ("intervals", "storage", "audit", "page", "command", "tree")


def timed(calls):
    """Each call's answer and best time. They take turns, so that a slow spell falls on them all."""
    answers, times = {}, {name: [] for name in calls}
    for turn in range(8):
        for name, call in calls.items():
            had_enough = turn >= 2 and sum(times[name]) > 8
            until = time.perf_counter() + (0 if had_enough else 0.25)
            while (started := time.perf_counter()) < until:
                answers[name] = call()
                times[name].append(time.perf_counter() - started)
    return answers, {name: min(each) for name, each in times.items()}


def peak_bytes(call):
    """What Python and NumPy allocate at the peak of one call. Rust's allocations are not seen."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def race(name, make, rows):
    entrants, tenth = make(rows), make(rows // 10).ours
    yardsticks = entrants.yardsticks or {}
    answers, seconds = timed({"ours": entrants.ours, "tenth": tenth} | yardsticks | entrants.peers)
    ours, memory = seconds["ours"], peak_bytes(entrants.ours)
    for peer in entrants.peers:
        message = f"{name} disagrees with {peer}"
        np.testing.assert_allclose(
            answers["ours"], answers[peer], 0, entrants.tolerance, False, message
        )
    ratios = [f"{seconds[peer] / ours:.1f}x {peer}" for peer in entrants.peers]
    ratios += [f"takes {ours / seconds[each]:.2f} of {each}" for each in yardsticks]
    reference = entrants.peers.get("scikit-learn")
    cells = (
        name,
        f"{rows:,}",
        f"{ours * 1e3:,.2f}",
        ", ".join(ratios),
        f"{memory / 1e6:.1f}",
        f"{peak_bytes(reference) / 1e6:.1f}" if reference else "",
        f"{ours / seconds['tenth']:.1f}x, {memory / peak_bytes(tenth):.1f}x",
    )
    print(f"| {' | '.join(cells)} |", flush=True)


def import_seconds(module, names="*"):
    timed = f"from {module} import {names}"
    script = f"import time; t = time.perf_counter(); {timed}; print(time.perf_counter() - t)"
    return min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(7))


def main(words):
    def wanted(name):
        return not words or any(word in name for word in words)

    print("| job | size | ms | faster by | peak MB | scikit-learn's MB | growth |")
    print("|---" * 7 + "|")
    for name, (make, sizes) in JOBS.items():
        for rows in sizes if wanted(name) else ():
            race(name, make, rows)
    if wanted("import"):
        compileall.compile_dir(foldwise.__path__[0], quiet=1)  # As pip has done for the peer.
        theirs = import_seconds("sklearn.metrics")
        for names in ("accuracy", "*"):
            ours = import_seconds("foldwise", names)
            print(f"\nimport {names}: {ours * 1e3:.0f} ms, {ours / theirs:.2f} of sklearn.metrics")
    if wanted("stream"):
        subprocess.run([sys.executable, "-m", "tests.benchmarks.stream", "1e9"], check=True)
    for program in filter(wanted, PROGRAMS):
        print(f"\n{program}:", flush=True)
        subprocess.run([sys.executable, "-m", f"tests.benchmarks.jobs_{program}"], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
