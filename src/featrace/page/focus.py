"""Where the keyboard's focus goes when something opens or closes."""

from pyscript import document
from pyscript.ffi import is_none

from featrace.lab.scene import Scene


def focus(name: str, **options: bool) -> None:
    element = document.getElementById(name)
    if not is_none(element):
        element.focus(**options)


def follow_change(action: str, before: Scene, after: Scene) -> None:
    """Take the focus to whatever has just opened, or back from what has closed."""
    was, now = before.state, after.state
    if action == "chip" and now.chip != was.chip:
        chip = was.chip
        focus("details" if now.chip or not chip else f"{chip.method}-{chip.feature}")
    elif now.sheet != was.sheet and None in (now.sheet, was.sheet):
        focus("do-print-" if now.sheet else "open-share")
    elif action == "race-table":
        focus("next")
