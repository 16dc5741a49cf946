"""Which modules are installed libraries, for whose code a version can stand, and those versions."""

from __future__ import annotations

import hashlib
import re
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import metadata
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

_PACKAGE = __name__.partition(".")[0]


def is_library(module: object) -> bool:
    """False for the name of a script, of a module beside it, or of an editable install."""
    top = str(module).partition(".")[0]
    file = _file_of(str(module)) or _file_of(top)
    return top == _PACKAGE or (top != "__main__" and _is_installed(top, file))


def versions_of(modules: Iterable[str]) -> dict[str, object]:
    """Of Python, of the libraries that hold these modules, and of all that those require."""
    found: dict[str, object] = {"Python": (sys.implementation.name, sys.version_info[:3])}
    pending: list[str] = []
    for module in {_PACKAGE, *modules}:
        top, file = module.partition(".")[0], _file_of(module)
        if is_library(module):
            # What is loaded may be older than what is on the disk.
            found[top] = str(getattr(sys.modules.get(top), "__version__", ""))
            pending += _distributions().get(top, ())
        elif file and file.endswith(tuple(EXTENSION_SUFFIXES)):  # The user's own compiled code.
            found[module] = hashlib.sha256(Path(file).read_bytes()).hexdigest()
    installed: dict[str, object] = {}
    while pending:
        name = re.sub(r"[-_.]+", "-", pending.pop()).lower()
        if name not in installed:
            installed[name], required = _release(name)
            pending += required
    return {name: (found.get(name), installed.get(name)) for name in sorted(found | installed)}


def _file_of(module: str) -> str | None:
    file: str | None = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return file


@cache
def _distributions() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


@cache
def _is_installed(top: str, file: str | None) -> bool:
    if top in sys.stdlib_module_names:  # The user may have a statistics.py too.
        return file is None or _is_within(file, sysconfig.get_path("stdlib"), _compiled_stdlib())
    for each in map(metadata.distribution, _distributions().get(top, ())):
        root = str(each.locate_file(""))
        # A checkout may hold metadata too, but no installer's record of its files.
        if file and _is_within(file, root) and (root.endswith("-packages") or _record(each)):
            return True
    return False


def _compiled_stdlib() -> Path:
    """Where Windows keeps it."""
    return Path(sys.base_exec_prefix, "DLLs")


def _is_within(file: str, *folders: str | Path) -> bool:
    return any(Path(file).resolve().is_relative_to(Path(each).resolve()) for each in folders)


def _record(distribution: metadata.Distribution) -> str:
    return distribution.read_text("RECORD") or ""


@cache
def _release(name: str) -> tuple[object, list[str]]:
    """A distribution's version, and the names of those that it requires.

    The checksums of its code count too, since a package of one's own is often installed again
    under its old version.
    """
    for each in metadata.distributions(name=name):
        code = sorted(re.findall(r"^\w.*\.(?:py|so|pyd),sha.*$", _record(each), re.MULTILINE))
        required = [line for line in each.requires or () if not re.search(r"extra\s*==", line)]
        return (each.version, code), [re.split(r"[^\w.-]", line)[0] for line in required]
    return None, []
