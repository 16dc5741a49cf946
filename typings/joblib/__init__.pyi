from collections.abc import Callable, Iterable, Iterator
from typing import Generic, Literal, ParamSpec, TypeVar

_P = ParamSpec("_P")
_R = TypeVar("_R")

class _Task(Generic[_R]): ...

def delayed(function: Callable[_P, _R]) -> Callable[_P, _Task[_R]]: ...

class Parallel:
    def __init__(
        self, n_jobs: int, *, return_as: Literal["generator"], pre_dispatch: str, batch_size: int
    ) -> None: ...
    def __call__(self, tasks: Iterable[_Task[_R]]) -> Iterator[_R]: ...
