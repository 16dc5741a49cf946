"""Word of long work, for someone who is watching."""

from __future__ import annotations

import sys

from foldwise.problems import printable


def watched() -> bool:
    """Whether standard error is a terminal. A log is spared the progress bars."""
    return sys.stderr is not None and sys.stderr.isatty()


def announce(step: str) -> None:
    """Say what starts now."""
    if watched():
        print(printable(step), file=sys.stderr, flush=True)
