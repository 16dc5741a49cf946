"""Writing a file so that a reader, or a crash, finds the old one or the new one and never half."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def refuse_non_file(path: Path) -> None:
    """Raise on a folder or a device, which must be neither replaced nor waited on."""
    if path.exists() and not path.is_file():
        raise OSError("It is a folder or a device, not a file")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file beside `path`, which takes its place only once it is whole and on the disk."""
    target = Path(os.path.realpath(path))  # A symbolic link stays one.
    refuse_non_file(target)
    draft = target.with_name(f".foldwise-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
