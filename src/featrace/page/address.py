"""Keep the address bar in step with the state."""

import asyncio

from pyscript import window

from featrace.view.html.embed_code import with_fragment

# Writing takes milliseconds, so it waits until a click's result is painted. The wait also keeps
# under the 100 changes in 10 seconds past which browsers refuse them.
DELAY_SECONDS = 0.12


def bare() -> str:
    return str(window.location.href).partition("#")[0]


class Address:
    def __init__(self) -> None:
        self._later: asyncio.TimerHandle | None = None

    def show(self, fragment: str) -> None:
        if self._later:
            self._later.cancel()
        now = window.location.hash
        if now.removeprefix("#") != fragment:
            self._later = asyncio.get_event_loop().call_later(DELAY_SECONDS, _write, fragment, now)


def _write(fragment: str, replaced: str) -> None:
    if window.location.hash == replaced:  # else a link was followed, and its event is on the way
        window.history.replaceState(None, "", with_fragment(bare(), fragment))
