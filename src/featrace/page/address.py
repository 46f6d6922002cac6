"""Keep the address bar in step with the state, and a student's progress in the tab's history."""

import asyncio

from pyscript import window

from featrace.lab import student_progress
from featrace.view.html.embed_code import with_fragment

# Writing takes milliseconds, so it waits until a click's result is painted. The wait also keeps
# under the 100 changes in 10 seconds past which browsers refuse them.
DELAY_SECONDS = 0.12


def bare() -> str:
    return str(window.location.href).partition("#")[0]


class Address:
    def __init__(self) -> None:
        self._later: asyncio.TimerHandle | None = None
        self._due: tuple[str, student_progress.Progress, str] | None = None

    def show(self, fragment: str, kept: student_progress.Progress) -> None:
        if self._later:
            self._later.cancel()
        self._due = fragment, kept, window.location.hash
        self._later = asyncio.get_event_loop().call_later(DELAY_SECONDS, self.write)

    def write(self) -> None:
        due, self._due = self._due, None
        # If the address has changed, a link was followed, and its event is on the way.
        if due and window.location.hash == due[2]:
            address = with_fragment(bare(), due[0])
            window.history.replaceState(student_progress.saved(due[1]), "", address)


def kept_progress() -> student_progress.Progress:
    """What this tab held before it was reloaded."""
    return student_progress.restored(window.history.state)
