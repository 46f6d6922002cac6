"""The ways in which a user gives a table: choosing, dropping and pasting. And not losing it."""

import asyncio
from functools import partial
from typing import Any

from pyodide.ffi import JsException

from featrace.lab.table_file import TableFile
from featrace.messages import InputError, Message, _
from featrace.page import bundles
from featrace.page.app import App

_latest: object = None  # stands for the last file to be given


async def _take(app: App, name: str, source: Any) -> None:
    """Read a File, or pasted text."""
    global _latest
    _latest = mine = object()
    if not await bundles.load("more"):
        return
    from featrace.data.table import PAGE_LIMITS, check_size

    file: TableFile | InputError
    try:
        check_size(len(source) if isinstance(source, str) else source.size, PAGE_LIMITS)
        file = TableFile(name, source if isinstance(source, str) else await _bytes_of(source))
    except InputError as refusal:
        file = refusal
    await asyncio.sleep(bundles.FRAME_SECONDS)  # copying a file and beginning on it are both slow
    if _latest is mine:  # else the user has given another while this one was loading
        app.change(partial(app.controller.load, file))


async def _bytes_of(file: Any) -> bytes:
    try:
        content: bytes = (await file.arrayBuffer()).to_bytes()
    except JsException:
        raise InputError(
            Message("That could not be read. Choose a file, not a folder, that is still there.")
        ) from None
    return content


def _change(app: App, event: Any) -> None:
    control = event.target
    if control.id == "file" and control.files.length:
        file = control.files.item(0)
        control.value = ""  # so that the same file can be chosen again
        app.spawn(_take(app, file.name, file))
    elif control.id == "paste" and control.value.strip():
        app.spawn(_take(app, _("Pasted cells"), control.value))


def _paste(app: App, event: Any) -> None:
    state = app.controller.scene.state
    if state.tab != "data" or state.sheet or event.target.tagName == "INPUT":
        return
    event.preventDefault()
    text, files = event.clipboardData.getData("text/plain"), event.clipboardData.files
    if "\n" in text.strip() or (text and not files.length):  # cells come with a picture of them
        app.spawn(_take(app, _("Pasted cells"), text))
    elif files.length:
        app.spawn(_take(app, files.item(0).name, files.item(0)))


def _drag(app: App, event: Any) -> None:
    if event.dataTransfer.types.includes("Files"):
        event.preventDefault()


def _drop(app: App, event: Any) -> None:
    if event.dataTransfer.files.length:
        event.preventDefault()
        file = event.dataTransfer.files.item(0)
        app.spawn(_take(app, file.name, file))


def _leave(app: App, event: Any) -> None:
    """The page stores no table, so the browser should ask before one is lost."""
    scene = app.controller.scene
    if scene.session.tables.own or not isinstance(scene.arrival, InputError | None):
        event.preventDefault()
        event.returnValue = True  # Chrome before 119 asks only for this


HANDLERS = {
    "change": _change,
    "paste": _paste,
    "dragover": _drag,
    "drop": _drop,
    "beforeunload": _leave,
}
