"""The running page: after each change it draws, and keeps the timer and the long work going."""

import asyncio
import sys
from collections.abc import Coroutine
from time import monotonic
from typing import Any

from pyodide.ffi import JsException
from pyscript import document, window

from featrace import messages
from featrace.lab.controller import Controller
from featrace.lab.session import Upload
from featrace.page.address import Address, kept_progress
from featrace.page.screen import Screen
from featrace.view.html import frame

MOVE_SECONDS = 1.4
SLICE_SECONDS = 0.012
BAR_SECONDS = 0.1  # painting the bar on every frame would slow the work that it shows
PAINT_SECONDS = 0.05  # long work waits this long, so that a click's result is painted first


class App:
    def __init__(self) -> None:
        self.controller = Controller(embed=window.featrace.embed, progress=kept_progress())
        self.screen, self.address = Screen(), Address()
        self._loaded = {"en"}  # bundles; English needs none
        self._language = "en"
        self._timer: asyncio.TimerHandle | None = None
        self._working = self._fetching = False
        self._wanted_file: object = None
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
            self.controller.retell()
        drawn, session = frame.draw(self.controller.scene), self.controller.scene.session
        self.screen.show(drawn)
        self.address.show(self.controller.fragment, session.progress)
        if self.controller.runner.busy and not self._working:
            self._working = True
            self.spawn(self._work())

    async def fetch_missing(self) -> None:
        while missing := self._missing():
            await self._load(missing[0])

    async def take(self, name: str, source: Any) -> None:
        """Read a chosen or dropped File, or pasted text."""
        self._wanted_file = mine = object()
        before = self.controller.scene.session.upload
        await self._load("tables")
        from featrace.data.table import PAGE_LIMITS, check_size

        upload: Upload | messages.InputError
        try:
            check_size(len(source) if isinstance(source, str) else source.size, PAGE_LIMITS)
            upload = Upload(name, source if isinstance(source, str) else await _bytes_of(source))
            if upload.content[:2] == b"PK":  # a zip file, as an xlsx is
                await self._load("sheets")
        except messages.InputError as refusal:
            upload = refusal
        # While this one was loading, the user may have chosen another.
        if self._wanted_file is mine and self.controller.scene.session.upload is before:
            self.controller.load(upload)
            self.refresh()

    def _missing(self) -> list[str]:
        state = self.controller.scene.state
        wanted = [state.lang, "tables"] if state.tab == "data" else [state.lang]
        return [bundle for bundle in wanted if bundle not in self._loaded]

    async def _load(self, bundle: str) -> None:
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


async def _bytes_of(file: Any) -> bytes:
    try:
        return bytes((await file.arrayBuffer()).to_bytes())
    except JsException:
        raise messages.InputError(
            messages.Message(
                "That could not be read. Choose a file, not a folder, that is still there."
            )
        ) from None
