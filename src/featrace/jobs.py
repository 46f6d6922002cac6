"""Long work is a generator, so that the page can run it in slices and a terminal can report it."""

from collections.abc import Callable, Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")

# Yields the share of the work that is done, from 0 to 1, and returns the result.
Job: TypeAlias = Generator[float, None, T]


def finish(job: Job[T], watch: Callable[[float], object] = lambda share: None) -> T:
    """Run a job to its end, and show `watch` each share that it yields."""
    try:
        while True:
            watch(next(job))
    except StopIteration as end:
        result: T = end.value
        return result


def at_once(result: T) -> Job[T]:
    """A job that has nothing left to do."""
    yield from ()
    return result


def portion(job: Job[T], start: float, stop: float) -> Job[T]:
    """Run a job as the stretch from `start` to `stop` of a larger one."""
    return job if start == 0 and stop == 1 else _rescaled(job, start, stop)


def _rescaled(job: Job[T], start: float, stop: float) -> Job[T]:
    try:
        while True:
            yield start + (stop - start) * next(job)
    except StopIteration as end:
        result: T = end.value
        return result
