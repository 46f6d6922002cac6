"""Long work for the page: which job is wanted now, and the results of those that have finished."""

from collections.abc import Callable, Collection
from time import perf_counter
from traceback import print_exception
from typing import Any, TypeVar

from featrace.jobs import Job, at_once
from featrace.messages import InputError, Message

T = TypeVar("T")
Task = tuple[Callable[..., Job[Any]], tuple[object, ...]]


class Cancelled(InputError):
    """What a job gives in place of its result, while the user has called it off."""


CANCELLED = Cancelled(Message("This was cancelled."))


class JobRunner:
    """Runs one job at a time. A job that the screen no longer asks for is dropped, unfinished."""

    def __init__(self) -> None:
        self._done: list[tuple[Task, Any]] = []  # the latest to be asked for comes last
        self._asked: list[Task] = []
        self._expected: list[Task] = []
        self._cancelled: Collection[Task] = ()
        self._wanted: Task | None = None
        self._running: tuple[Task, Job[Any]] | None = None
        self.progress = 0.0

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def start_asking(self, cancelled: Collection[Task] = ()) -> None:
        self._wanted, self._asked, self._expected, self._cancelled = None, [], [], cancelled

    def ask(self, function: Callable[..., Job[T]], *arguments: object) -> T | InputError | None:
        """The job's result, or None until it is there. The first that is missing runs next."""
        task = (function, arguments)
        self._asked.append(task)
        for place, done in enumerate(self._done):
            if done[0] == task:
                self._done.append(self._done.pop(place))
                result: T | InputError = done[1]
                return result
        if task in self._cancelled:
            return CANCELLED
        self._wanted = self._wanted or task
        return None

    def expect(self, function: Callable[..., Job[Any]], *arguments: object) -> None:
        """Work a result out ahead of time, once all that was asked for is there."""
        task = (function, arguments)
        self.keep(function, *arguments)
        if all(task != done for done, _result in self._done):
            self._wanted = self._wanted or task

    def keep(self, function: Callable[..., Job[Any]], *arguments: object) -> None:
        """Hold on to a result, if it is there."""
        self._expected.append((function, arguments))

    def reuse(self, function: Callable[..., Job[T]], *arguments: object) -> Job[T]:
        """A job for someone else to run, which has nothing to do if its result is here."""
        for task, result in self._done:
            if task == (function, arguments) and not isinstance(result, InputError):
                return at_once(result)
        return function(*arguments)

    def stop_asking(self) -> Task | None:
        """Forget all but each job's latest result and those in use. Gives the task waited for."""
        in_use = self._asked + self._expected
        latest = {done[0][0]: done for done in self._done}
        self._done = [
            done for done in self._done if latest[done[0][0]] is done or done[0] in in_use
        ]
        self._drop_unwanted()
        return self._wanted if self._wanted in self._asked else None

    def _drop_unwanted(self) -> None:
        if self._running and self._running[0] != self._wanted:
            self._running, self.progress = None, 0.0

    def work(self, seconds: float) -> bool:
        """Run the wanted job for about this long. True if it finished."""
        if self._wanted is None:
            return False
        self._drop_unwanted()  # the asking may have been broken off before it stopped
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
        except BaseException:  # broken off, as when its code has not arrived: it starts again
            self._running = None
            raise
        else:
            return False
        self._done.insert(0, (self._wanted, result))
        self._wanted, self._running, self.progress = None, None, 0.0
        return True
