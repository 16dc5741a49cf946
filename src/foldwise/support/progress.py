"""The progress bar that long jobs show when they are asked to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeVar

A = TypeVar("A")


def tracked(items: Iterable[A], *, total: int | None, unit: str, show: bool) -> Iterator[A]:
    """The same items; with `show`, a bar on standard error (or in the notebook) counts them."""
    if not show:
        yield from items
        return
    from tqdm.auto import tqdm

    with tqdm(total=total, unit=unit) as bar:
        for item in items:
            bar.update()
            yield item
