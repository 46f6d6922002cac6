"""Keep the address bar in step with the state, and a student's progress in the tab's history."""

import asyncio

from pyscript import window

from featrace.lab.session import Session
from featrace.lab.student_progress import Progress, restored, saved
from featrace.view.html.embed_code import with_fragment

# Writing takes milliseconds, so it waits until a click's result is painted. The wait also keeps
# under the 100 changes in 10 seconds past which browsers refuse them.
DELAY_SECONDS = 0.12


def bare() -> str:
    return str(window.location.href).partition("#")[0]


class Address:
    def __init__(self) -> None:
        self._due: tuple[str, Progress, str] | None = None
        self._work: tuple[object, ...] | None = None

    def show(self, fragment: str, session: Session) -> None:
        kept, waiting = session.progress, self._due is not None
        self._due = fragment, kept, window.location.hash
        work, self._work = self._work, (kept.called, kept.answers, kept.name, session.state.lesson)
        if work not in (None, self._work):  # a reload must not cost an answer, however soon
            self._write()
        elif not waiting:
            asyncio.get_event_loop().call_later(DELAY_SECONDS, self._write)

    def _write(self) -> None:
        due, self._due = self._due, None
        # If the address has changed, a link was followed, and its event is on the way.
        if due is None or window.location.hash != due[2]:
            return
        fragment, kept = due[0], saved(due[1])
        if (fragment, kept) != (due[2].removeprefix("#"), window.history.state):
            window.history.replaceState(kept, "", with_fragment(bare(), fragment))


def kept_progress() -> Progress:
    """What this tab held before it was reloaded."""
    return restored(window.history.state)
