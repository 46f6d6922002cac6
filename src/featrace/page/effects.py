"""Controls that act outside the page and leave its state alone: copy, download and print."""

import asyncio
from time import monotonic
from typing import Any, TypeVar
from urllib.parse import quote

from pyodide.ffi import JsException
from pyscript import document, window
from pyscript.ffi import to_js

from featrace.jobs import Job
from featrace.lab import link, saved_file
from featrace.lab.controller import Controller
from featrace.lab.scene import Scene
from featrace.messages import InputError, Message, _
from featrace.page.app import SLICE_SECONDS, App, let_the_page_paint
from featrace.view.downloads import file_for
from featrace.view.html.embed_code import embed_code, with_fragment

T = TypeVar("T")
QUIET_SECONDS = 0.2  # a download that is ready sooner shows no progress
_saving: set[asyncio.Task[Any]] = set()


async def copy(app: App, what: str) -> None:
    state, address = app.controller.scene.state, getattr(window.featrace, "address", "")
    note = ""
    if what == "script":
        scene = await _raced(app.controller)
        if scene.race is None:
            return
        _name, pieces = await _in_slices(file_for(what, scene, scene.race, app.controller.runner))
        text = b"".join(pieces).decode()
        note = _("The script reads the downloaded rows.")
    elif what == "link":
        text = with_fragment(address, app.controller.fragment)
        if not address:
            text = f"#{app.controller.fragment}"
            note = _("This page is not on the web. Once it is, put this at the end of its address.")
    elif address:
        text = embed_code(address, state, single_file=window.featrace.singleFile)
    else:
        scene = app.controller.scene
        name = quote(saved_file.file_name(scene))
        text = embed_code(name, saved_file.opening(scene), single_file=True)
        note = _("This page is not on the web. Save the offline file, and put it beside yours.")
    box = document.getElementById("copied-text")
    box.value = text
    document.getElementById("copied").hidden = False
    copied = await _to_clipboard(text)
    if not copied:
        box.select()
    outcome = _("Copied.") if copied else _("Copy this.")
    document.getElementById("copied-note").textContent = f"{outcome} {note}".strip()


async def copy_answers(app: App, value: str) -> None:
    """A student's summary, as the text that they see."""
    answers, name = document.getElementById("answers"), document.getElementById("student").value
    copied = await _to_clipboard(f"{name}\n\n{answers.innerText}".strip())
    if not copied:
        window.getSelection().selectAllChildren(answers)
    note = _("Copied.") if copied else _("The answers are selected: copy them now.")
    document.getElementById("answers-copied").textContent = note


async def _to_clipboard(text: str) -> bool:
    try:
        await window.navigator.clipboard.writeText(text)
    except (JsException, AttributeError):  # frames and plain http have no clipboard
        return False
    return True


async def download(app: App, kind: str) -> None:
    """Make a file of what is on screen. Without a kind, call off those that are being made."""
    if not kind:
        for task in _saving:
            task.cancel()
        document.getElementById("saving").hidden = True
        return
    making = asyncio.ensure_future(_made(app.controller, kind))
    _saving.add(making)
    await asyncio.wait([making], timeout=QUIET_SECONDS)
    if not making.done():
        _say(_("Making the file"), working=True)
        await asyncio.wait([making])
    _saving.discard(making)
    document.getElementById("saving").hidden = not _saving
    if making.cancelled():
        return
    try:
        name, blob = making.result()
    except InputError as error:
        _say(str(error), working=False)
        return
    anchor = document.createElement("a")
    anchor.href, anchor.download = window.URL.createObjectURL(blob), name
    anchor.click()
    await asyncio.sleep(30)  # the browser reads the blob in its own time
    window.URL.revokeObjectURL(anchor.href)


async def _made(controller: Controller, kind: str) -> tuple[str, Any]:
    scene = await _raced(controller)
    if scene.race is None:
        raise scene.failure or InputError(Message("There is no race on screen to save."))
    if kind == "offline":
        tables = await _in_slices(_blob(await _in_slices(saved_file.carried(scene))))
        try:
            blob = await window.featrace.offlineFile(tables, link.write(saved_file.opening(scene)))
        except JsException:
            raise InputError(
                Message("The offline file could not be fetched. Check the connection.")
            ) from None
        return saved_file.file_name(scene), blob
    name, pieces = await _in_slices(file_for(kind, scene, scene.race, controller.runner))
    return name, await _in_slices(_blob(pieces))


def _blob(pieces: list[bytes]) -> Job[Any]:
    """Each piece is copied out of Python by itself. Joining blobs copies nothing."""
    blobs = []
    for piece in pieces:
        blobs.append(window.Blob.new(to_js([to_js(piece)])))
        yield 1
    return window.Blob.new(to_js(blobs))


async def _raced(controller: Controller) -> Scene:
    """The scene, once its race has been run."""
    while controller.scene.race is None and controller.scene.working:
        await asyncio.sleep(QUIET_SECONDS / 4)
    return controller.scene


async def _in_slices(job: Job[T]) -> T:
    while True:
        began = monotonic()
        try:
            share = next(job)
            while monotonic() - began < SLICE_SECONDS:
                share = next(job)
        except StopIteration as end:
            result: T = end.value
            return result
        document.getElementById("saving-bar").value = share
        await let_the_page_paint(began)


def _say(text: str, *, working: bool) -> None:
    document.getElementById("saving-note").textContent = text
    document.getElementById("saving-bar").hidden = not working
    document.getElementById("saving").hidden = False


async def print_(app: App, value: str) -> None:
    window.print()


EFFECTS = {"copy": copy, "copy-answers": copy_answers, "download": download, "print": print_}
