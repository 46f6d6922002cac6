"""The running page: after each change it draws, and keeps the timer and the long work going."""

import asyncio
import sys
from collections.abc import Coroutine
from time import monotonic
from typing import Any

from pyscript import document, window
from pyscript.ffi import is_none

from featrace import messages
from featrace.lab.controller import Controller
from featrace.page.address import Address, kept_progress
from featrace.page.screen import Screen
from featrace.view.html import frame

MOVE_SECONDS = 1.4
SLICE_SECONDS = 0.012
BAR_SECONDS = 0.1  # painting the bar on every frame would slow the work that it shows
PAINT_SECONDS = 0.05  # long work waits this long, so that a click's result is painted first


class App:
    def __init__(self) -> None:
        holder = document.getElementById("built-in")
        self.controller = Controller(
            embed=window.featrace.embed,
            progress=kept_progress(),
            built_in="[]" if is_none(holder) else holder.textContent,
        )
        self.screen, self.address = Screen(), Address()
        self._loaded = {"en"}  # bundles; English needs none
        self._language = "en"
        self._timer: asyncio.TimerHandle | None = None
        self._working = self._fetching = False
        self._tasks: set[asyncio.Task[None]] = set()

    def do(self, action: str, value: str = "") -> None:
        self.controller.do(action, value)
        self.refresh()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)  # the loop keeps only a weak reference
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(asyncio.Task.result)  # so that a fault reaches the console

    def refresh(self) -> None:
        self._keep_time()
        if self._missing():
            if not self._fetching:
                self._fetching = True
                self.spawn(self._fetch_and_refresh())
            return
        language = self.controller.scene.state.lang
        if language != self._language:
            self._language = document.documentElement.lang = language
            messages.speak(language)
        drawn, session = frame.draw(self.controller.scene), self.controller.scene.session
        self.screen.show(drawn)
        self.address.show(self.controller.fragment, session.progress)
        if self.controller.runner.busy and not self._working:
            self._working = True
            self.spawn(self._work())

    async def fetch_missing(self) -> None:
        while missing := self._missing():
            await self.load(missing[0])

    def _missing(self) -> list[str]:
        state = self.controller.scene.state
        wanted = (
            [state.lang, "tables"] if state.tab == "data" or not state.simulated else [state.lang]
        )
        return [bundle for bundle in wanted if bundle not in self._loaded]

    async def load(self, bundle: str) -> None:
        if bundle not in self._loaded:
            await window.featrace.load(bundle)  # if that fails, the loader offers Retry
            sys.path_importer_cache.clear()  # it remembers which files each folder had
            self._loaded.add(bundle)

    async def _fetch_and_refresh(self) -> None:
        await self.fetch_missing()
        self._fetching = False
        self.refresh()

    def _keep_time(self) -> None:
        """One timer while the race runs, and none otherwise."""
        running = self.controller.scene.session.running
        if running and self._timer is None:
            self._timer = asyncio.get_event_loop().call_later(MOVE_SECONDS, self._tick)
        elif not running and self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _tick(self) -> None:
        self._timer = None
        self.do("tick")

    async def _work(self) -> None:
        runner, shown = self.controller.runner, 0.0
        try:
            await asyncio.sleep(PAINT_SECONDS)
            while runner.busy:
                if self.controller.work(SLICE_SECONDS):
                    self.refresh()
                elif monotonic() - shown > BAR_SECONDS:
                    shown = monotonic()
                    for bar in document.querySelectorAll("progress.work"):
                        bar.value = runner.progress
                await asyncio.sleep(0)
        finally:
            self._working = False
