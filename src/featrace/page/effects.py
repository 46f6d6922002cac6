"""Controls that act outside the page and leave its state alone: copy, download and print."""

import asyncio

from pyodide.ffi import JsException
from pyscript import document, window
from pyscript.ffi import to_js

from featrace.lab.controller import Controller
from featrace.messages import _
from featrace.page import address
from featrace.view.export import files
from featrace.view.export.script import script
from featrace.view.html.embed_code import embed_code, with_fragment


async def copy(controller: Controller, what: str) -> None:
    if what == "link":
        text = with_fragment(address.bare(), controller.fragment)
    elif what == "embed":
        single_file = window.featrace.singleFile
        text = embed_code(address.bare(), controller.fragment, single_file=single_file)
    elif controller.scene.race:
        text = script(controller.scene.race)
    else:
        return
    box = document.getElementById("copied-text")
    box.value = text
    document.getElementById("copied").hidden = False
    try:
        await window.navigator.clipboard.writeText(text)
        note = _("Copied:")
    except (JsException, AttributeError):  # frames and plain http have no clipboard
        box.select()
        note = _("Copy this:")
    document.getElementById("copied-note").textContent = note


async def download(controller: Controller, kind: str) -> None:
    scene = controller.scene
    if scene.race is None:
        return
    text = "".join(files.export(kind, scene.race, getattr(scene.results, "honest", None)))
    blob = window.Blob.new(to_js([to_js(text.encode(files.encoding(kind)))]))
    anchor = document.createElement("a")
    anchor.href, anchor.download = window.URL.createObjectURL(blob), files.FILE_NAMES[kind]
    anchor.click()
    await asyncio.sleep(30)  # the browser reads the blob in its own time
    window.URL.revokeObjectURL(anchor.href)


async def print_(controller: Controller, value: str) -> None:
    window.print()


EFFECTS = {"copy": copy, "download": download, "print": print_}
