"""The file itself: a zip of one JSON document, its arrays, and a checksum for each of those."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Final, TypeAlias, TypeVar
from zipfile import ZipFile, ZipInfo

from returns.result import Failure, Success

from foldwise.problems import BadArgument, Problem, Raised, TooLarge, printable, shown
from foldwise.results import Outcome, guarded
from foldwise.storage.atomic import refuse_non_file, replacing
from foldwise.storage.pools import Pools, array_in
from foldwise.support.arrays import Array

A = TypeVar("A")

Document: TypeAlias = dict[str, Any]  # Any: JSON, which is outside data when it is read.

VERSION: Final = 2
_DOCUMENT, _CHECKSUMS = "document.json", "SHA256SUMS"
# Our own files are not compressed, so they are within this limit however large they are.
_ALLOWANCE, _GROWTH = 100_000_000, 10


def path_of(argument: str, given: object) -> Outcome[Path]:
    """A path, given as text or as a `Path`."""
    if isinstance(given, str | os.PathLike):
        return Success(Path(os.fsdecode(given)))
    return Failure(BadArgument(argument, f"must be text or a Path, not {shown(given)}"))


def at_fault(path: Path, reason: str) -> BadArgument:
    """The problem of a file or a folder, which is named in full."""
    return BadArgument("path", f"'{printable(str(path))}' {reason}")


def write_archive(path: Path, kind: str, make: Callable[[Pools], Document]) -> Outcome[None]:
    """Write the document that `make` gives, and the arrays that it puts into the pools."""

    def write() -> None:
        pools = Pools()
        document = {"format": f"foldwise {kind}", "version": VERSION, **make(pools)}
        members: dict[str, Iterable[bytes]] = {
            _DOCUMENT: [json.dumps(document, allow_nan=False, separators=(",", ":")).encode()],
            **{pool.name: pool.chunks() for pool in pools},
        }
        try:
            with replacing(path) as file, ZipFile(file, "w") as archive:
                sums = {name: _add(archive, name, chunks) for name, chunks in members.items()}
                _add(archive, _CHECKSUMS, [_listing(sums)])
        except ValueError as error:  # A zip that Ctrl-C left with a member open will not close.
            cause = error.__context__
            raise (cause if isinstance(cause, KeyboardInterrupt) else error) from None

    return guarded("Saving", write).alt(lambda problem: _plainly(path, "written", problem))


def read_archive(
    path: Path, kind: str, parse: Callable[[Document, Mapping[str, Array]], A]
) -> Outcome[A]:
    """What `parse` makes of the document and the arrays, if the file is whole and unaltered."""

    def read() -> A:
        refuse_non_file(path)
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            parsed = guarded("Loading", lambda: parse(*_contents(path, kind, ZipFile(file), size)))
        return parsed.alt(lambda problem: _damaged(path, kind, problem)).unwrap()

    return guarded("Loading", read).alt(lambda problem: _plainly(path, "read", problem))


def _add(archive: ZipFile, name: str, chunks: Iterable[bytes]) -> str:
    checksum, entry = hashlib.sha256(), ZipInfo(name)
    entry.external_attr = 0o644 << 16  # Readable once it is unpacked.
    with archive.open(entry, "w", force_zip64=True) as member:
        for chunk in chunks:
            member.write(chunk)
            checksum.update(chunk)
    return checksum.hexdigest()


def _listing(sums: Mapping[str, str]) -> bytes:
    """As `sha256sum` prints them."""
    return "".join(f"{sums[name]}  {name}\n" for name in sorted(sums)).encode()


def _contents(
    path: Path, kind: str, archive: ZipFile, size: int
) -> tuple[Document, dict[str, Array]]:
    unpacked, limit = sum(each.file_size for each in archive.filelist), _ALLOWANCE + _GROWTH * size
    if unpacked > limit:
        raise TooLarge("unpacked bytes", unpacked, limit, "load the file as foldwise wrote it")
    if _DOCUMENT not in archive.namelist():
        raise at_fault(path, f"is a zip file, but no {kind} that foldwise saved")
    members = {_DOCUMENT: _member(archive, _DOCUMENT)}
    document = json.loads(members[_DOCUMENT])
    _is_ours(path, kind, document)  # First, since a newer format may have other checksums.
    arrays = sorted(set(archive.namelist()) - {_DOCUMENT, _CHECKSUMS})
    members |= {name: _member(archive, name) for name in arrays}
    sums = {name: hashlib.sha256(content).hexdigest() for name, content in members.items()}
    if _member(archive, _CHECKSUMS) != _listing(sums):
        raise at_fault(path, "was altered after it was saved: its checksums do not match")
    return document, {name: array_in(members[name]) for name in arrays}


def _member(archive: ZipFile, name: str) -> bytes:
    """No more than the size that was declared, and that the limit was checked against."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


def _is_ours(path: Path, kind: str, document: Document) -> None:
    if document.get("format") != f"foldwise {kind}":
        raise at_fault(path, f"is no {kind} that foldwise saved")
    if repr(document["version"]) not in map(repr, range(1, VERSION + 1)):
        raise at_fault(
            path,
            f"is in format {shown(document['version'])}, but this foldwise reads formats up to "
            f"{VERSION}; install a newer foldwise",
        )


def _damaged(path: Path, kind: str, problem: Problem) -> Problem:
    if not isinstance(problem, Raised) or isinstance(problem.exception, MemoryError):
        return problem
    detail = printable(f"{problem.exception_type}: {problem.message[:100]}")
    return at_fault(path, f"is cut short, damaged, or no {kind} that foldwise saved ({detail})")


def _plainly(path: Path, done: str, problem: Problem) -> Problem:
    """The system's own reason, such as "No space left on device"."""
    if isinstance(problem, Raised) and isinstance(problem.exception, OSError):
        return at_fault(path, f"cannot be {done}: {problem.exception.strerror or problem.message}")
    return problem
