"""Long work for the page: which job is wanted now, and the results of those that have finished."""

from collections.abc import Callable
from time import perf_counter
from traceback import print_exception
from typing import Any, TypeVar

from featrace.jobs import Job
from featrace.messages import InputError, Message

T = TypeVar("T")
Task = tuple[Callable[..., Job[Any]], tuple[object, ...]]


class JobRunner:
    """Runs one job at a time. A job that the screen no longer asks for is dropped, unfinished."""

    def __init__(self) -> None:
        self._done: dict[Callable[..., Any], tuple[Task, Any]] = {}  # each function's latest
        self._ahead: list[tuple[Task, Any]] = []  # results that the next click may want
        self._expected: list[Task] = []
        self._wanted: Task | None = None
        self._running: tuple[Task, Job[Any]] | None = None
        self.progress = 0.0

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def start_asking(self) -> None:
        self._wanted, self._expected = None, []

    def ask(self, function: Callable[..., Job[T]], *arguments: object) -> T | InputError | None:
        """The job's result, or None until it is there. The first that is missing runs next."""
        task = (function, arguments)
        for ready in self._ahead:
            if ready[0] == task:
                self._done[function] = ready
        if function in self._done and self._done[function][0] == task:
            result: T | InputError = self._done[function][1]
            return result
        self._wanted = self._wanted or task
        return None

    def expect(self, function: Callable[..., Job[Any]], *arguments: object) -> None:
        """Work a result out ahead of time, once all that was asked for is there."""
        task = (function, arguments)
        self._expected.append(task)
        if all(task != ready for ready, _result in self._ahead):
            self._wanted = self._wanted or task

    def stop_asking(self) -> None:
        self._ahead = [done for done in self._ahead if done[0] in self._expected]
        if self._running and self._running[0] != self._wanted:
            self._running, self.progress = None, 0.0

    def forget_sentences(self) -> None:
        """Errors and a table's notes are sentences, which a new language must make again."""
        self._done.clear()
        self._ahead.clear()

    def work(self, seconds: float) -> bool:
        """Run the wanted job for about this long. True if it finished."""
        if self._wanted is None:
            return False
        function, arguments = self._wanted
        self._running = self._running or (self._wanted, function(*arguments))
        job, deadline = self._running[1], perf_counter() + seconds
        try:
            while perf_counter() < deadline:
                self.progress = next(job)
        except StopIteration as end:
            result = end.value
        except InputError as error:
            result = error.with_traceback(None)  # its frames may hold a whole table
        except MemoryError:
            result = InputError(Message("This is too large for the memory of this device."))
        except Exception as error:  # a fault of ours must not leave a progress bar for ever
            print_exception(error)
            result = InputError(Message("Something went wrong here: {error}", error=repr(error)))
        else:
            return False
        if self._wanted in self._expected:
            self._ahead.append((self._wanted, result))
        else:
            self._done[function] = (self._wanted, result)
        self._wanted, self._running, self.progress = None, None, 0.0
        return True
