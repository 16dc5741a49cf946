"""While the command is still importing: a quiet Ctrl-C, and no garbage collection.

The package imports this module first of all. In any program but the command it does nothing.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from typing import Final

INTERRUPTED: Final = 130  # As a shell reports SIGINT.


def _leave(_signal: int, _frame: object) -> None:
    os._exit(INTERRUPTED)  # An exception could be caught, or reworded, by what is being imported.


def started() -> None:
    """From here on Ctrl-C raises `KeyboardInterrupt` again, so that work can be tidied up."""
    if signal.getsignal(signal.SIGINT) is _leave:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        gc.freeze()
        gc.enable()


def _is_the_command() -> bool:
    """The script, or the module after -m, stands just before the arguments."""
    program = "".join(sys.orig_argv[-len(sys.argv) :][:1])
    return os.path.basename(program) in ("foldwise", "foldwise.exe", "-mfoldwise")


if _is_the_command() and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, _leave)
    gc.disable()  # Modules leave no garbage, and searching them takes a fifth of the start.
