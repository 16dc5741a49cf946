"""A script that starts real processes and has each one signalled at another point of a job.

`python victims.py FOLDER` leaves what process `i` had done in `FOLDER/JOB/SIGNAL/i`. The processes
are forked, so that foldwise is imported only once.
"""

import os
import shutil
import signal
import sys
from pathlib import Path

import foldwise as fw

POINTS = 24
ROWS = range(8)
JOB = ROWS, [1, 2, 4, 8, 16, 32, 64, 128], fw.k_fold_sequential(8, 4).unwrap()
METRICS = {"worst": fw.max_error}
OLD, NEW = (
    fw.evaluate(trainer, *JOB, METRICS).unwrap()
    for trainer in (fw.predict_constant(0), fw.predict_mean)
)


def run(folder):
    return fw.evaluate(fw.predict_mean, *JOB, METRICS, checkpoint=fw.checkpoint(folder, key="mean"))


def save(folder):
    return fw.save_evaluation(NEW, folder / "run.foldwise")


def lines_run(job, folder, signalled_at=None, name=None):
    """Do the job, counting the lines that it runs in the code that trains and writes."""
    count = 0

    def trace(frame, event, _):
        nonlocal count
        if not frame.f_code.co_filename.endswith(("archive.py", "atomic.py", "job.py")):
            return None
        count += event == "line"
        if count == signalled_at and event == "line":
            os.kill(os.getpid(), signal.Signals[name])
        return trace

    sys.settrace(trace)
    job(folder).unwrap()
    sys.settrace(None)
    return count


def stop_everywhere(job, name, start, root):
    """Each process works in its own copy of the folder `start`."""
    lines = lines_run(job, shutil.copytree(start, root / "whole"))
    for point in range(POINTS):
        folder = shutil.copytree(start, root / str(point))
        if os.fork() == 0:
            try:
                lines_run(job, folder, 1 + point * (lines - 1) // (POINTS - 1), name)
            except KeyboardInterrupt:
                os._exit(signal.SIGINT)
            os._exit(0)
        assert abs(os.waitstatus_to_exitcode(os.wait()[1])) == signal.Signals[name]


def main(root):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    (start := root / "start").mkdir()
    fw.save_evaluation(OLD, start / "run.foldwise").unwrap()
    for job, name in [(run, "SIGKILL"), (run, "SIGINT"), (save, "SIGKILL")]:
        stop_everywhere(job, name, start, root / job.__name__ / name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
