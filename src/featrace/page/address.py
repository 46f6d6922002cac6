"""Keep the address bar in step with the state."""

import asyncio
from collections import deque
from time import monotonic

from pyscript import window

from featrace.view.share import with_fragment

# Browsers refuse, or drop, more than about 100 changes in 10 seconds.
BURST, PERIOD = 60, 10.0


def bare() -> str:
    return str(window.location.href).partition("#")[0]


class Address:
    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=BURST)
        self._later: asyncio.TimerHandle | None = None

    def show(self, fragment: str) -> None:
        if self._later:
            self._later.cancel()
            self._later = None
        if window.location.hash.removeprefix("#") == fragment:
            return
        now = monotonic()
        if (
            len(self._times) == BURST
            and now - self._times[0] < PERIOD
            and now - self._times[-1] < 0.3
        ):
            self._later = asyncio.get_event_loop().call_later(0.3, self.show, fragment)
        else:
            self._times.append(now)
            window.history.replaceState(None, "", with_fragment(bare(), fragment))
