"""Keep the address bar in step with the state, and a student's progress in the tab's history."""

import asyncio

from pyscript import window

from featrace.lab.session import Session
from featrace.lab.state import LessonPlace
from featrace.lab.student_progress import Progress, restored, saved
from featrace.view.html.embed_code import with_fragment

# Writing takes milliseconds, so it waits until a click's result is painted. The wait also keeps
# under the 100 changes in 10 seconds past which browsers refuse them.
DELAY_SECONDS = 0.12


def bare() -> str:
    return str(window.location.href).partition("#")[0]


class Address:
    def __init__(self, progress: Progress) -> None:
        self._known: str | None = None  # the fragment, as it was last read or written
        self._due: tuple[str, Progress] | None = None
        self._work = progress.work
        self._lesson: LessonPlace | None = None

    @property
    def has_unread_link(self) -> bool:
        """A link changes the address some time before its event tells of it."""
        return bool(window.location.hash != self._known)

    def read(self) -> str:
        self._known, self._due = str(window.location.hash), None
        return self._known

    def show(self, fragment: str, session: Session) -> None:
        waiting, self._due = self._due is not None, (fragment, session.progress)
        work, lesson = session.progress.work, session.state.lesson
        if (work, lesson) != (self._work, self._lesson):  # a reload must not cost an answer
            self._work, self._lesson = work, lesson
            self._write()
        elif not waiting:
            asyncio.get_event_loop().call_later(DELAY_SECONDS, self._write)

    def _write(self) -> None:
        due, self._due = self._due, None
        if due is None or self.has_unread_link:
            return
        fragment, progress = due
        kept = saved(progress)
        if (fragment, kept) != (window.location.hash.removeprefix("#"), window.history.state):
            window.history.replaceState(kept, "", with_fragment(bare(), fragment))
            self.read()


def kept_progress() -> Progress:
    """What this tab held before it was reloaded."""
    return restored(window.history.state)
