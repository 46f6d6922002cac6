"""Code that arrives after the page has started: importing it too early raises `NotHere`.

Whoever catches that awaits `load`, and does the same thing again.
"""

import asyncio
import json
import sys
from collections import deque
from collections.abc import Awaitable, Callable
from importlib import import_module
from pathlib import Path

from pyodide.ffi import JsException
from pyscript import window

# The modules of each later bundle. A bundle needs all those before it.
_LATER: dict[str, list[str]] = json.loads(Path(__file__).with_name("bundles.json").read_bytes())
_IN_IDLE_TIME = ("libraries", "more")
_IDLE_SECONDS = 0.3
# Importing one of these libraries all at once would stop the page, so frames come between parts.
_PARTS = {
    "random": ("numpy.random",),
    "tables": ("charset_normalizer",),
    "sheets": (
        *("zipfile", "tempfile", "openpyxl.descriptors", "openpyxl.styles", "openpyxl.cell"),
        *("openpyxl.drawing.text", "openpyxl.workbook", "openpyxl.reader.excel"),
    ),
}
FRAME_SECONDS = 0.02
_loaded = {"en"}  # a language is a bundle too, and English needs none


class NotHere(BaseException):
    """Not an Exception, so that nothing on the way takes it for a fault."""

    def __init__(self, bundle: str) -> None:
        self.bundle = bundle


def need(bundle: str) -> None:
    if bundle not in _loaded:
        raise NotHere(bundle)


async def load(bundle: str) -> bool:
    """False if it could not be fetched, and the reader has chosen not to try again."""
    names = list(_LATER)
    wanted = names[: names.index(bundle) + 1] if bundle in _LATER else [bundle]
    try:
        await window.featrace.load(*wanted)
    except JsException:
        return False
    _note(*wanted)
    for part in (part for name in wanted for part in _PARTS.get(name, ())):
        if part not in sys.modules:
            import_module(part)
            await asyncio.sleep(FRAME_SECONDS)
    return True


async def fetch_in_idle_time() -> None:
    """The rest of our own code. If that fails, its first use will try again, and say so."""
    await asyncio.sleep(_IDLE_SECONDS)
    if await window.featrace.fetchQuietly(*_IN_IDLE_TIME):
        _note(*_IN_IDLE_TIME)


async def patiently(work: Callable[[], Awaitable[None]]) -> None:
    """Do the work, and begin it again whenever it has had to wait for a bundle."""
    while True:
        try:
            return await work()
        except NotHere as missing:
            if not await load(missing.bundle):
                return None


class Steps:
    """Takes steps in order: at once if it can, and else when their bundles have arrived."""

    def __init__(self, give_up: Callable[[], None]) -> None:
        self._waiting: deque[Callable[[], None]] = deque()
        self._give_up = give_up
        self._fetching: asyncio.Task[None] | None = None

    def take(self, *steps: Callable[[], None]) -> None:
        self._waiting.extend(steps)
        while self._waiting and not self._fetching:
            step = self._waiting.popleft()
            try:
                step()
            except NotHere as missing:
                self._waiting.appendleft(step)
                self._fetching = asyncio.ensure_future(self._fetch(missing.bundle))
                self._fetching.add_done_callback(asyncio.Task.result)  # a fault reaches the console

    async def taken(self) -> None:
        while self._fetching:
            await self._fetching

    async def _fetch(self, bundle: str) -> None:
        if not await load(bundle):
            self._waiting.clear()
            self._give_up()
        self._fetching = None
        self.take()


def _note(*bundles: str) -> None:
    _loaded.update(bundles)
    sys.path_importer_cache.clear()  # it remembers which files each folder had


class _Finder:
    """Asked first, so that no module is begun before all that it may import is there."""

    bundle_of = {module: bundle for bundle, modules in _LATER.items() for module in modules}

    def find_spec(self, name: str, *_where: object) -> None:
        if name in self.bundle_of:
            need(self.bundle_of[name])


sys.meta_path.insert(0, _Finder())
