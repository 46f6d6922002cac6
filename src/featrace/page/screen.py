"""Write a frame to the document, touching only the slots that have changed."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

from markupsafe import Markup
from pyscript import document
from pyscript.ffi import is_none

from featrace.page.focus import focus
from featrace.view.html.frame import Frame
from featrace.view.html.slots import Slot, Slots

_PROPERTIES = ("value", "checked")  # their attributes hold only a control's first state
_IDS = re.compile(' id="([^"]+)"')
_UNKNOWN = Slot()
PICTURE_SECONDS = 0.02  # pictures wait for a frame, so that a click's numbers are painted first


class Screen:
    def __init__(self, take: Callable[[Callable[[], None]], None]) -> None:
        """`take` runs a step that may import code which has not arrived."""
        self._take = take
        self._shapes: dict[str, str] = {}
        self._written: dict[str, tuple[Any, Slot]] = {}
        self._pictures: asyncio.TimerHandle | None = None
        self._latest_pictures: Callable[[], Slots] = dict

    def show(self, frame: Frame) -> None:
        for name, skeleton in frame.skeletons.items():
            if self._shapes.get(name) != skeleton.shape:
                holder = document.getElementById(name)
                if holder.getAttribute("data-shape") != skeleton.shape:  # else the build drew it
                    self._replace(holder, skeleton.draw())
                    holder.setAttribute("data-shape", skeleton.shape)
                    self._shapes.clear()
                    self._written.clear()
                self._shapes[name] = skeleton.shape
        self._fill(frame.slots)
        if self._pictures:
            self._pictures.cancel()
        self._latest_pictures = frame.pictures
        later = asyncio.get_event_loop().call_later
        self._pictures = later(PICTURE_SECONDS, self._take, self._show_pictures)

    def _show_pictures(self) -> None:
        """Of the frame now on screen: others may have been shown while this waited for its code."""
        self._fill(self._latest_pictures())

    def _fill(self, slots: Slots) -> None:
        for name, slot in slots.items():
            element, before = self._written.get(name, (None, _UNKNOWN))
            if slot.attributes != before.attributes or not _same(slot.content, before.content):
                element = element or document.getElementById(name)
                self._write(element, before, slot)
                self._written[name] = element, slot

    def forget(self, name: str) -> None:
        """The user has changed this control, so it no longer shows what was written."""
        if name in self._written:
            element, slot = self._written[name]
            self._written[name] = element, Slot(slot.content)

    def _write(self, element: Any, before: Slot, slot: Slot) -> None:
        content, is_new = slot.content, not _same(slot.content, before.content)
        if content is not None and is_new:
            if not isinstance(content, Markup):
                element.textContent = content
            elif ' id="' in content or ' id="' in (before.content or ""):
                self._replace(element, content)
                for inner in _IDS.findall(before.content or ""):
                    self._written.pop(inner, None)
            elif before is not _UNKNOWN or element.innerHTML != content:
                element.innerHTML = str(content)
        for key, value in slot.attributes.items():
            # A menu forgets its value when its options are replaced.
            if before.attributes.get(key) == value and not (key == "value" and is_new):
                continue
            if key in _PROPERTIES:
                setattr(element, key, value)
            elif value is False:
                element.removeAttribute(key)
            else:
                element.setAttribute(key, "" if value is True else value)

    def _replace(self, element: Any, markup: str) -> None:
        """Replace markup that has controls in it, and put back what was open or focused."""
        active = document.activeElement
        focused = active.id if element.contains(active) else ""
        opened = [one.id for one in element.querySelectorAll("details[open], :popover-open")]
        element.innerHTML = str(markup)
        for one in map(document.getElementById, opened):
            if not is_none(one):
                one.setAttribute("open", "") if one.tagName == "DETAILS" else one.showPopover()
        if focused:
            focus(focused, preventScroll=True)


def _same(one: str | None, other: str | None) -> bool:
    """Text and markup with the same characters compare equal, but do not look the same."""
    return one == other and type(one) is type(other)
