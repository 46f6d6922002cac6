"""The running page: after each change it draws, and keeps the timer and the long work going."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from time import monotonic
from typing import Any

from pyscript import document, window

from featrace import messages
from featrace.lab.controller import Controller
from featrace.page import bundles
from featrace.page.address import Address, kept_progress
from featrace.page.screen import Screen
from featrace.view.html import frame

MOVE_SECONDS = 1.4
SLICE_SECONDS = 0.012
BAR_SECONDS = 0.1  # painting the bar on every frame would slow the work that it shows
PAINT_SECONDS = 0.05  # long work waits this long, so that a click's result is painted first


async def let_the_page_paint(busy_since: float) -> None:
    """A browser runs our next slice before a frame that is due, so after a long one we wait."""
    await asyncio.sleep(
        bundles.FRAME_SECONDS if monotonic() - busy_since > 4 * SLICE_SECONDS else 0
    )


class App:
    def __init__(self) -> None:
        progress = kept_progress()
        self.controller = Controller(
            embed=window.featrace.embed,
            progress=progress,
            built_in=document.getElementById("built-in").textContent,
        )
        self.steps = bundles.Steps(self._give_up)
        self.screen, self.address = Screen(self.steps.take), Address(progress)
        self._drawn = self.controller.scene
        self._language = "en"
        self._timer: asyncio.TimerHandle | None = None
        self._working = False
        self._tasks: set[asyncio.Task[None]] = set()

    def do(self, action: str, value: str = "") -> None:
        self.change(partial(self.controller.do, action, value))

    def open_link(self) -> None:
        self.change(partial(self.controller.open, self.address.read()))

    def change(self, step: Callable[[], None]) -> None:
        """Take a step and draw. Either may have to wait for code that has not arrived."""
        self.steps.take(step, self._draw)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)  # the loop keeps only a weak reference
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(asyncio.Task.result)  # so that a fault reaches the console

    def _draw(self) -> None:
        self._keep_time()
        language = self.controller.scene.state.lang
        bundles.need(language)
        if language != self._language:
            self._language = document.documentElement.lang = language
            messages.speak(language)
        drawn, session = frame.draw(self.controller.scene), self.controller.scene.session
        self.screen.show(drawn)
        self._drawn = self.controller.scene
        self.address.show(self.controller.fragment, session)
        if self.controller.runner.busy and not self._working:
            self._working = True
            self.spawn(self._work())

    def _give_up(self) -> None:
        """What was asked for cannot be fetched, so what is on screen stays, and stands still."""
        self.controller.scene = self._drawn._replace(
            session=self._drawn.session._replace(running=False)
        )
        self.do("cancel")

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
                began = monotonic()
                if self.controller.work(SLICE_SECONDS):
                    await let_the_page_paint(began)
                    began = monotonic()
                    self.steps.take(self._draw)
                elif monotonic() - shown > BAR_SECONDS:
                    shown = monotonic()
                    for bar in document.querySelectorAll("progress.work"):
                        bar.value = runner.progress
                await let_the_page_paint(began)
        except bundles.NotHere as missing:
            self.steps.take(partial(bundles.need, missing.bundle))
            self.change(self.controller.resume)
        finally:
            self._working = False
